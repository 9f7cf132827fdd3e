// Marks, notes and undo, without leaving the page. The forms work without this script.
import { say, toast } from "./toast.js";

const DONE = { saved: "Saved", read: "Marked as read", dismissed: "Dismissed", "": "Unmarked" };
const UNDO_KEY = `undo ${document.getElementById("to-library")?.pathname}`;
const UNDO_STEPS = 50;

export const cards = [...document.querySelectorAll(".paper[id]")];
export let requests = Promise.resolve(); // one after another, so the server ends as the page does

function send(address, changes) {
  const token = document.querySelector("[name=csrf_token]")?.value;
  const body = new URLSearchParams({ csrf_token: token, ...changes });
  const sent = requests.then(async () => {
    const headers = { Accept: "application/json" };
    const keepalive = body.toString().length < 30000; // it lets a request outlast the page
    const reply = await fetch(address, { method: "POST", body, headers, keepalive }).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    if (reply?.ok && answer) return answer;
    throw new Error(answer?.error?.message ?? "bibscout did not answer; is it running?");
  });
  requests = sent.catch((error) => say(`That was not stored. ${error.message}`, { lasting: true }));
  return sent;
}

// Kept by the tab, so that a mark can be undone after the page has turned.
function changeUndoable(change) {
  const steps = JSON.parse(sessionStorage.getItem(UNDO_KEY) ?? "[]");
  const result = change(steps);
  sessionStorage.setItem(UNDO_KEY, JSON.stringify(steps.slice(-UNDO_STEPS)));
  return result;
}

function show(card, state) {
  for (const [counted, step] of [[card.dataset.state, -1], [state, 1]]) {
    const tally = document.querySelector(`[data-tally="${counted}"]`);
    if (tally) tally.textContent = (Number(tally.textContent.replaceAll(",", "")) + step).toLocaleString("en");
  }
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

function mark(card, state, done) {
  card.dataset.stored ??= card.dataset.state;
  show(card, state);
  holdOrder();
  send(card.querySelector(".marks").action, { state }).then(
    () => {
      card.dataset.stored = state;
      done();
    },
    () => show(card, card.dataset.stored),
  );
}

export function toggle(card, pressed) {
  if (!card) return;
  const { id, dataset } = card;
  const [address, title] = [card.querySelector(".marks").action, card.querySelector("h1, h2").innerText];
  const state = dataset.state === pressed ? "" : pressed;
  changeUndoable((steps) => steps.push({ id, address, title, state: dataset.state }));
  mark(card, state, () => say(`${DONE[state]}.`, { undo: true }));
}

export function undo() {
  const step = cards.length && changeUndoable((steps) => steps.pop());
  if (!step) return;
  const card = document.getElementById(step.id);
  const done = () => say(`Undone: ${step.title}`);
  if (!card) return send(step.address, { state: step.state }).then(done, () => {});
  select(card);
  mark(card, step.state, done);
}

export function select(card) {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function keepNote(card, changes = {}) {
  const field = card.querySelector("textarea");
  if (!field || field.value === field.defaultValue) return;
  const stored = field.defaultValue;
  field.defaultValue = field.value;
  send(card.querySelector(".marks").action, { note: field.value, ...changes }).then(
    ({ state }) => {
      if ("state" in changes) return;
      show(card, (card.dataset.stored = state));
      say("Your note is kept.");
    },
    () => (field.defaultValue = stored),
  );
}

for (const card of cards) {
  const form = card.querySelector(".marks");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const pressed = event.submitter.dataset.mark;
    if (pressed) toggle(card, pressed);
    keepNote(card, pressed ? { state: card.dataset.state } : {});
  });
  // A note saves its paper, which a click on Save that follows at once would then take back.
  form.addEventListener("mousedown", (event) => {
    if (document.activeElement === form.elements.note) event.preventDefault();
  });
  card.querySelector("textarea")?.addEventListener("blur", (event) => {
    if (!event.relatedTarget?.dataset.mark) keepNote(card);
  });
}
addEventListener("pagehide", () => cards.forEach((card) => keepNote(card)));
toast.lastElementChild.addEventListener("click", undo);
