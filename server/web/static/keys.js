// Triage from the keyboard.
import { cards, requests, select, toggle, undo } from "./marks.js";

let current = null;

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

function writeNote(card) {
  const note = card.querySelector(".note");
  if (!note) return location.assign(`${card.querySelector("h2 a").href}#note`);
  note.open = true;
  note.querySelector("textarea").focus();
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

for (const card of cards) {
  card.addEventListener("focusin", () => {
    current?.classList.remove("current");
    (current = card).classList.add("current");
  });
}

const helpButton = document.querySelector("[data-show-keys]");
helpButton.hidden = false;
helpButton.addEventListener("click", KEYS["?"]);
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
