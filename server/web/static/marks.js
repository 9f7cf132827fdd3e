// Marks, notes and undo, without leaving the page. The forms work without this script.
import { drafts, dropDraft, Note } from "./notes.js";
import { send } from "./outbox.js";
import { announce, say } from "./toast.js";

const DONE = { saved: "Saved", read: "Marked read", dismissed: "Not for me", "": "Unmarked" };
const DRAFT_IS_KEPT = "This browser keeps your note, and sends it when you next open bibscout.";
const UNDO_KEY = `undo ${document.body.dataset.library}`;
const UNDO_STEPS = 50;
const MOST_NAMED = 100; // papers in one address; a longer page asks for all the marks

// For each card: the state that the server last confirmed, its unanswered requests, and its note.
const records = new WeakMap();
const undoing = new Set(); // the keys of steps whose undo is not yet confirmed
let changeCount = 0;

export const cards = () => [...document.querySelectorAll(".paper[data-paper]")];
const formOf = (card) => card.querySelector(".marks");

export function select(card) {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function show(card, state) {
  for (const [counted, step] of [[card.dataset.state, -1], [state, 1]]) {
    for (const tally of document.querySelectorAll(`[data-tally~="${counted || "unmarked"}"]`)) {
      tally.textContent = (Number(tally.textContent.replaceAll(",", "")) + step).toLocaleString("en");
    }
  }
  for (const button of card.querySelectorAll("[data-mark]")) {
    const { mark, label, pressedLabel } = button.dataset;
    // Taking back "read" leaves a saved paper saved.
    if (mark === "read" && state !== "read") button.dataset.off = state === "saved" ? state : "";
    button.setAttribute("aria-pressed", mark === state);
    if (label) button.textContent = mark === state ? pressedLabel : label;
  }
  card.dataset.state = state;
}

// From here on, a reload or the back button brings the same order.
export function holdOrder() {
  const address = document.querySelector(".papers")?.dataset.address;
  if (address) history.replaceState(history.state, "", address);
}

function offerRanking() {
  holdOrder();
  document.getElementById("rank-again")?.classList.remove("waiting");
}

// The card shows as pending until its last request is answered, and then shows what is stored.
function sendFor(card, changes, { stored, failed }) {
  const record = records.get(card);
  const progress = card.querySelector(".progress");
  const finish = () => {
    if ((record.pending -= 1)) return;
    card.removeAttribute("aria-busy");
    progress.textContent = record.hasFailed ? "Not stored" : "";
    show(card, record.state);
  };
  changeCount += 1;
  record.pending += 1;
  record.hasFailed = false;
  card.setAttribute("aria-busy", "true");
  progress.textContent = "Not stored yet…";
  offerRanking();
  send(formOf(card).action, changes, {
    stored: (answer) => {
      if (answer) {
        record.state = answer.state;
        // A plan shows a paper twice if it has a talk and a poster.
        for (const twin of cards().filter((other) => other !== card && other.dataset.paper === card.dataset.paper)) {
          show(twin, (records.get(twin).state = answer.state));
        }
        stored(answer);
      }
      finish();
    },
    failed: () => {
      record.hasFailed = true;
      finish();
      return failed();
    },
  });
}

// The tab keeps the steps, so that a mark can be undone on a later page.
function undoSteps() {
  return JSON.parse(sessionStorage.getItem(UNDO_KEY) ?? "[]");
}

function setUndoSteps(steps) {
  sessionStorage.setItem(UNDO_KEY, JSON.stringify(steps.slice(-UNDO_STEPS)));
}

function addUndoStep(card, { isNote = false } = {}) {
  const [key, title] = [Math.random(), card.querySelector("[id^=title-]").innerText];
  const step = { key, id: card.id, address: formOf(card).action, title, state: card.dataset.state, isNote };
  setUndoSteps([...undoSteps(), step]);
  return key;
}

function dropUndoStep(key) {
  setUndoSteps(undoSteps().filter((step) => step.key !== key));
}

export function toggle(card, pressed) {
  const button = card?.querySelector(`[data-mark=${pressed}]`);
  if (!button) return;
  const state = card.dataset.state === pressed ? (button.dataset.off ?? "") : pressed;
  const key = addUndoStep(card);
  show(card, state);
  sendFor(card, () => ({ state }), { stored: () => announce(`${DONE[state]}.`), failed: () => dropUndoStep(key) });
}

// A step stays until its undo is stored, so that after a failure the next undo tries it again.
// Undoing a note takes back only the save that it caused, since typing is never thrown away.
export function undo() {
  const undoDone = document.querySelector("[data-undo] button");
  if (undoDone && !changeCount) return undoDone.click();
  const step = cards().length && undoSteps().findLast(({ key }) => !undoing.has(key));
  if (!step) return;
  undoing.add(step.key);
  // The paper's later steps go too, even if their undo fails: trying one again would bring a mark back.
  const undone = undoSteps().filter(({ key, address }) => undoing.has(key) && address === step.address);
  const card = document.getElementById(step.id);
  const handlers = {
    stored: () => {
      for (const { key } of undone) dropUndoStep(key);
      if (step.isNote) say(`${step.state ? "" : "No longer saved. "}Your note stays; press n to edit it.`);
      else (card ? announce : say)(`Undone: ${step.title}`);
    },
    failed: () => void undoing.delete(step.key),
  };
  const changes = () => ({ state: step.state });
  if (!card) {
    offerRanking();
    return send(step.address, changes, handlers);
  }
  select(card);
  show(card, step.state);
  sendFor(card, changes, handlers);
}

// After `isMarked`, the note goes with a mark that was just pressed, and must not save the paper.
function keepNote(card, { isMarked = false } = {}) {
  const record = records.get(card);
  const { note } = record;
  if (!note?.isEdited || record.queuedNote === note.fields.note) return;
  record.queuedNote = note.fields.note;
  const key = isMarked ? null : addUndoStep(card, { isNote: true });
  if (!isMarked && !card.dataset.state && note.fields.note.trim()) show(card, "saved");
  const mark = isMarked ? { state: card.dataset.state } : {};
  let sent;
  sendFor(card, () => (note.isEdited ? { ...(sent = note.fields), ...mark } : null), {
    stored: (answer) => {
      record.queuedNote = null;
      note.settle(sent.note, answer.note);
      showNote(card, answer.note);
      card.querySelector(".note-status").textContent = "Kept";
      if (answer.warning) say(answer.warning, { isError: true });
      else announce("Your note is kept.");
    },
    failed: () => {
      record.queuedNote = null;
      dropUndoStep(key);
      card.querySelector(".note-status").textContent = "Not stored";
      return DRAFT_IS_KEPT;
    },
  });
}

function showNote(card, note) {
  const shown = card.querySelector("[data-note]");
  if (shown) shown.textContent = note;
}

// After Back, or work in another tab, the page may show marks and notes that have changed.
async function refresh() {
  const shown = cards();
  if (!shown.length) return;
  const named = shown.length <= MOST_NAMED ? shown : [];
  const query = new URLSearchParams(named.map((card) => ["paper", card.dataset.paper]));
  const changesBefore = changeCount;
  const idle = shown.filter((card) => !records.get(card).pending);
  const reply = await fetch(`${document.body.dataset.library}/marks?${query}`, { cache: "no-store" }).catch(() => null);
  if (!reply?.ok) return;
  const stored = await reply.json();
  if (changeCount !== changesBefore) return refresh(); // the answer may be older than that change
  for (const card of idle) {
    const [record, { state, note }] = [records.get(card), stored[card.dataset.paper] ?? { state: "", note: "" }];
    if (state !== record.state) offerRanking();
    show(card, (record.state = state));
    record.note?.refresh(note);
    showNote(card, note);
  }
}

function setUp(card) {
  const form = formOf(card);
  const field = form.elements.note;
  records.set(card, { state: card.dataset.state, pending: 0, note: field && new Note(form) });
  keepNote(card); // a draft from an earlier visit
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const pressed = event.submitter.dataset.mark;
    if (pressed) toggle(card, pressed);
    keepNote(card, { isMarked: Boolean(pressed) });
  });
  // A note saves its paper, which a click on Save that follows at once would then take back.
  card.addEventListener("mousedown", (event) => {
    if (document.activeElement === field && event.target.closest("[data-mark]")) event.preventDefault();
  });
  field?.addEventListener("input", () => (card.querySelector(".note-status").textContent = ""));
  field?.addEventListener("blur", (event) => event.relatedTarget?.dataset.mark || keepNote(card));
}

export function setUpCards() {
  for (const card of cards()) if (!records.has(card)) setUp(card);
}

function sendDraftsOfOtherPapers() {
  const shown = cards().map(formOf).filter((form) => form.elements.note);
  for (const [address, fields] of drafts()) {
    if (shown.some((form) => form.action === address)) continue;
    send(address, () => fields, {
      stored: () => {
        dropDraft(address, fields);
        say("A note that you typed earlier is now in your reading list.");
      },
      failed: () => `It is your note “${fields.note.slice(0, 60)}”, which this browser still keeps.`,
    });
  }
}

setUpCards();
sendDraftsOfOtherPapers();

// A paper may be marked on its own page, and must still be in its place after Back.
document.addEventListener("click", (event) => event.target.closest(".papers") && holdOrder());
addEventListener("pagehide", () => cards().forEach((card) => keepNote(card)));
addEventListener("focus", refresh);
addEventListener("pageshow", (event) => {
  if (event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") refresh();
});
