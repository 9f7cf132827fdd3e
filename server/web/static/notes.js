// A paper's note. Its draft stays in the browser until the server has it, so it outlasts the tab.
const PREFIX = "draft ";

// The address that each of this library's drafts goes to, with its fields.
export function drafts() {
  const library = new URL(document.body.dataset.library, location).href;
  return Object.entries(localStorage)
    .filter(([key]) => key.startsWith(`${PREFIX}${library}/`))
    .map(([key, fields]) => [key.slice(PREFIX.length), JSON.parse(fields)]);
}

// Unless more has been typed since `sent`.
export function dropDraft(address, sent) {
  if (localStorage.getItem(PREFIX + address) === JSON.stringify(sent)) localStorage.removeItem(PREFIX + address);
}

export class Note {
  #field;
  #previous; // the stored text that the draft was typed over
  #key;

  constructor(form) {
    this.#field = form.elements.note;
    this.#previous = this.#field.defaultValue;
    this.#key = PREFIX + form.action;
    this.#field.addEventListener("input", () => this.#keepDraft());

    const draft = JSON.parse(localStorage.getItem(this.#key));
    if (draft && !this.isEdited && draft.note !== this.#previous) {
      [this.#field.value, this.#previous] = [draft.note, draft.previous_note];
      this.#field.closest("details")?.setAttribute("open", "");
    }
    this.#keepDraft();
  }

  get isEdited() {
    return this.#field.value !== this.#previous;
  }

  get fields() {
    return { note: this.#field.value, previous_note: this.#previous };
  }

  // The server holds `stored` after it was sent `sent`. What was typed since then stays.
  settle(sent, stored) {
    if (this.#field.value === sent) {
      if (stored !== sent) this.#field.value = stored;
      this.#previous = stored;
    } else {
      this.#previous = stored.trim() ? sent : stored;
    }
    this.#keepDraft();
  }

  refresh(stored) {
    if (!this.isEdited && stored !== this.#previous) this.#field.value = this.#previous = stored;
  }

  #keepDraft() {
    if (this.isEdited) localStorage.setItem(this.#key, JSON.stringify(this.fields));
    else localStorage.removeItem(this.#key);
  }
}
