// The line that says what has just happened.
const TOAST_MILLISECONDS = 8000;

export const toast = document.getElementById("toast");
let toastTimer;

export function say(text, { undo = false, lasting = false } = {}) {
  toast.firstElementChild.textContent = document.getElementById("announcer").textContent = text;
  toast.lastElementChild.hidden = !undo;
  toast.hidden = false;
  clearTimeout(toastTimer);
  if (!lasting) toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MILLISECONDS);
}
