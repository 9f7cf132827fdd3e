// Marking without leaving the page, undo, and the keys. The forms work without this script.
"use strict";

const DONE = { saved: "Saved", read: "Marked as read", dismissed: "Dismissed", "": "Unmarked" };
const TOAST_MILLISECONDS = 8000;

const cards = [...document.querySelectorAll(".paper[id]")];
const toast = document.getElementById("toast");
const UNDO_KEY = `undo ${document.getElementById("to-library")?.pathname}`;
const UNDO_STEPS = 50;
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

function toggle(card, pressed) {
  if (!card) return;
  const { id, dataset } = card;
  const [address, title] = [card.querySelector(".marks").action, card.querySelector("h1, h2").innerText];
  const state = dataset.state === pressed ? "" : pressed;
  changeUndoable((steps) => steps.push({ id, address, title, state: dataset.state }));
  mark(card, state, () => say(`${DONE[state]}.`, { undo: true }));
}

function undo() {
  const step = cards.length && changeUndoable((steps) => steps.pop());
  if (!step) return;
  const card = document.getElementById(step.id);
  const done = () => say(`Undone: ${step.title}`);
  if (!card) return send(step.address, { state: step.state }).then(done, () => {});
  select(card);
  mark(card, step.state, done);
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
  n: () => inHand() && writeNote(current),
  o: () => inHand()?.querySelector(".abstract details")?.toggleAttribute("open"),
  m: () => inHand()?.querySelector("[data-similar]")?.click(),
  v: () => inHand()?.querySelector("[data-original]")?.click(),
  "/": search,
  "?": () => document.getElementById("keys").showModal(),
};

function writeNote(card) {
  const note = card.querySelector(".note");
  if (!note) return location.assign(`${card.querySelector("h2 a").href}#note`);
  note.open = true;
  note.querySelector("textarea").focus();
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
  card.addEventListener("focusin", () => {
    current?.classList.remove("current");
    (current = card).classList.add("current");
  });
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
  if (location.hash === "#note" && cards.length) writeNote(cards[0]);
  if (!location.hash) document.querySelector(".paper:has(h1)")?.focus({ preventScroll: true });
}
