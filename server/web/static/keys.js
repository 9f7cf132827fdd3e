// Going through papers from the keyboard.
import { cards, holdOrder, select, setUpCards, toggle, undo } from "./marks.js";
import { allSent } from "./outbox.js";
import { say } from "./toast.js";

const CHANGING_KEYS = ["s", "r", "x", "u"];
const TURN_TIMEOUT_MILLISECONDS = 20000;

let current = null;
let typedAhead = null; // while the page turns, the keys that wait for the new one

// Past the first page of "More like this", the keys move among the similar papers only.
const listed = () => cards().filter((card) => card.closest(".papers"));
const stops = () => (document.querySelector("[rel=prev]") ? listed() : cards());

function isInView(card) {
  const box = card.getBoundingClientRect();
  return box.bottom > 40 && box.top < innerHeight - 40;
}

// A key never acts on a paper that has been scrolled out of sight.
function inHand() {
  return current && isInView(current) ? current : null;
}

function firstInView() {
  return stops().find(isInView) ?? stops()[0];
}

function move(step) {
  const next = inHand() ? stops()[stops().indexOf(current) + step] : firstInView();
  const pager = document.querySelector(step > 0 ? "[rel=next]" : "[rel=prev]");
  if (next) select(next);
  else if (pager) turnPage(pager.href, step);
  else if (step > 0) document.querySelector(".finish button")?.focus();
}

// In place, since keys that are pressed while a new document loads reach neither page.
async function turnPage(address, step) {
  typedAhead = [];
  await allSent();
  const reply = await fetch(address, { signal: AbortSignal.timeout(TURN_TIMEOUT_MILLISECONDS) }).catch(() => null);
  const html = reply?.ok ? await reply.text().catch(() => "") : "";
  const papers = new DOMParser().parseFromString(html, "text/html").querySelector(".papers:has(.paper)");
  const keys = typedAhead;
  typedAhead = null;
  if (!papers) {
    const unused = keys.length ? ` These keys did nothing: ${keys.filter((key) => key.length === 1).join("")}` : "";
    return say(`That page did not load; is bibscout running?${unused}`, { isError: true });
  }
  document.querySelector(".papers").replaceWith(papers);
  setUpCards();
  holdOrder();
  select(listed().at(step > 0 ? 0 : -1));
  keys.forEach(replay);
}

function replay(key) {
  const field = document.activeElement.closest("input, textarea");
  if (typedAhead) typedAhead.push(key);
  else if (key === "Escape") leaveField();
  else if (!field) KEYS[key]?.();
  else {
    field.value = key === "Backspace" ? field.value.slice(0, -1) : field.value + (key === "Enter" ? "\n" : key);
    field.dispatchEvent(new Event("input"));
  }
}

// With no paper in hand it takes the first in view, or else the note's letters would run as keys.
function writeNote() {
  const field = (inHand() ?? firstInView())?.querySelector("textarea");
  if (!field) return;
  field.closest("details")?.setAttribute("open", "");
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

function leaveField() {
  const field = document.activeElement;
  if (field.matches(".paper textarea")) field.closest(".paper").focus({ preventScroll: true });
  else if (field.matches("input, textarea, select")) field.blur();
}

function open() {
  if (inHand()?.querySelector("details")?.toggleAttribute("open")) select(current);
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  s: () => toggle(inHand(), "saved"),
  r: () => toggle(inHand(), "read"),
  x: () => toggle(inHand(), "dismissed"),
  u: undo,
  n: writeNote,
  o: open,
  m: () => inHand()?.querySelector("[data-similar]")?.click(),
  v: () => inHand()?.querySelector("[data-original]")?.click(),
  "/": () => [...document.querySelectorAll("[type=search]")].at(-1).focus(),
  "?": () => document.getElementById("keys").showModal(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog[open]")) return;
  const isTyping = target.closest("input:not([type=checkbox]), textarea, select, .menu[open]");
  if (typedAhead && !isTyping) {
    if (key.length > 1 && !["Escape", "Enter", "Backspace"].includes(key)) return;
    event.preventDefault();
    if (!event.repeat) typedAhead.push(key);
  } else if (key === "Escape") {
    leaveField();
  } else if (!isTyping && KEYS[key]) {
    event.preventDefault();
    if (!(event.repeat && CHANGING_KEYS.includes(key))) KEYS[key]();
  }
});

// The history entry remembers the paper in hand, for Back and for a reload.
document.addEventListener("focusin", (event) => {
  const card = event.target.closest(".paper[data-paper]");
  if (!card || card === current) return;
  current?.classList.remove("current");
  (current = card).classList.add("current");
});
// Changing the entry of a form's answer would make Back ask for the empty form instead.
if (!("posted" in document.body.dataset)) {
  addEventListener("beforeunload", () => history.replaceState({ card: current?.id }, ""));
  document.addEventListener("click", () => history.replaceState({ card: current?.id }, ""));
}

const helpButton = document.querySelector("[data-show-keys]");
helpButton.hidden = false;
helpButton.addEventListener("click", KEYS["?"]);

const start = document.getElementById(history.state?.card) ?? (!location.hash && stops()[0]?.closest(".alone"));
if (start && document.activeElement === document.body) start.focus({ preventScroll: true });
