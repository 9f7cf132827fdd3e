// Marking without leaving the page, undo, and the keys. The forms work without this script.
"use strict";

const DONE = { saved: "Saved", read: "Marked as read", dismissed: "Dismissed", "": "Unmarked" };
const TOAST_MILLISECONDS = 8000;

const cards = [...document.querySelectorAll(".paper[id]")];
const toast = document.getElementById("toast");
const undoable = [];
let current = null;
let toastTimer;
let requests = Promise.resolve(); // one after another, so the server ends as the page does

function say(text, { undo = false, lasting = false } = {}) {
  toast.firstElementChild.textContent = document.getElementById("announcer").textContent = text;
  toast.lastElementChild.hidden = !undo;
  toast.hidden = false;
  clearTimeout(toastTimer);
  if (!lasting) toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MILLISECONDS);
}

function send(form, changes) {
  const body = new URLSearchParams({ csrf_token: form.elements.csrf_token.value, ...changes });
  const sent = requests.then(async () => {
    const options = { method: "POST", body, headers: { Accept: "application/json" } };
    const reply = await fetch(form.action, options).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    if (reply?.ok && answer) return answer;
    throw new Error(answer?.error?.message ?? "bibscout did not answer; is it running?");
  });
  requests = sent.catch((error) => say(`That was not stored. ${error.message}`, { lasting: true }));
  return sent;
}

function show(card, state) {
  card.dataset.state = state;
  for (const button of card.querySelectorAll("[data-mark]")) {
    button.setAttribute("aria-pressed", button.dataset.mark === state);
  }
}

// From the first mark on, a reload or the back button brings the same order.
function holdOrder() {
  const address = document.querySelector(".papers")?.dataset.address;
  if (address) history.replaceState(null, "", address);
  document.getElementById("rank-again")?.classList.remove("waiting");
}

function mark(card, state, { isUndo = false } = {}) {
  const before = card.dataset.state;
  card.dataset.stored ??= before;
  if (!isUndo) undoable.push([card, before]);
  show(card, state);
  holdOrder();
  send(card.querySelector(".marks"), { state }).then(
    () => {
      card.dataset.stored = state;
      say(isUndo ? "Undone." : `${DONE[state]}.`, { undo: undoable.length > 0 });
    },
    () => show(card, card.dataset.stored),
  );
}

function toggle(card, state) {
  if (card) mark(card, card.dataset.state === state ? "" : state);
}

function undo() {
  const [card, state] = undoable.pop() ?? [];
  if (!card) return;
  select(card);
  mark(card, state, { isUndo: true });
}

function select(card) {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function isInView(card) {
  const box = card.getBoundingClientRect();
  return box.bottom > 40 && box.top < innerHeight - 40;
}

// A key never acts on a paper that has been scrolled out of sight.
function inHand() {
  return current && isInView(current) ? current : null;
}

function move(step) {
  const next = inHand() ? cards[cards.indexOf(current) + step] : (cards.find(isInView) ?? cards[0]);
  const pager = document.querySelector(step > 0 ? "[rel=next]" : "[rel=prev]");
  if (next) select(next);
  else if (pager) requests.then(() => location.assign(`${pager.href}#${step > 0 ? "first" : "last"}`));
}

function search() {
  const box = document.querySelector("[type=search]");
  if (box) box.focus();
  else document.getElementById("to-search").click();
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  s: () => toggle(inHand(), "saved"),
  r: () => toggle(inHand(), "read"),
  x: () => toggle(inHand(), "dismissed"),
  u: undo,
  o: () => inHand()?.querySelector(".abstract details")?.toggleAttribute("open"),
  m: () => inHand()?.querySelector("[data-similar]")?.click(),
  v: () => inHand()?.querySelector("[data-original]")?.click(),
  "/": search,
  "?": () => document.getElementById("keys").showModal(),
};

function keepNote(card, form) {
  const field = form.elements.note;
  const note = field.value;
  if (note === field.defaultValue) return;
  const stored = field.defaultValue;
  field.defaultValue = note;
  send(form, { note }).then(
    ({ state }) => {
      show(card, (card.dataset.stored = state));
      say("Your note is kept.");
    },
    () => (field.defaultValue = stored),
  );
}

for (const card of cards) {
  card.addEventListener("focusin", () => {
    current?.classList.remove("current");
    (current = card).classList.add("current");
  });
  card.querySelector(".marks").addEventListener("submit", (event) => {
    event.preventDefault();
    toggle(card, event.submitter.dataset.mark);
  });
  const noteForm = card.querySelector(".note form");
  noteForm?.addEventListener("change", () => keepNote(card, noteForm));
  noteForm?.addEventListener("submit", (event) => {
    event.preventDefault();
    keepNote(card, noteForm);
  });
}

for (const link of document.querySelectorAll("[data-copy-bibtex]")) {
  if (!navigator.clipboard) break; // the link then downloads the entry
  const button = document.createElement("button");
  Object.assign(button, { type: "button", className: "link", textContent: "Copy BibTeX" });
  button.addEventListener("click", () => {
    // Safari lets only the click itself write, so it is handed the text as a promise.
    const entry = fetch(link.href).then(async (reply) => {
      if (!reply.ok) throw new Error(reply.statusText);
      return new Blob([await reply.text()], { type: "text/plain" });
    });
    navigator.clipboard.write([new ClipboardItem({ "text/plain": entry })]).then(
      () => say("BibTeX copied."),
      () => location.assign(link.href),
    );
  });
  link.replaceWith(button);
}

if (document.getElementById("keys")) {
  const helpButton = document.querySelector("[data-show-keys]");
  helpButton.hidden = false;
  helpButton.addEventListener("click", KEYS["?"]);
  toast.lastElementChild.addEventListener("click", undo);
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input, textarea, select, dialog[open]");
    if (event.key === "Escape" && !event.target.closest("dialog")) event.target.blur();
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  const start = { "#first": cards[0], "#last": cards.at(-1) }[location.hash];
  if (start) select(start);
  if (!location.hash) document.querySelector(".paper:has(h1)")?.focus({ preventScroll: true });
}
