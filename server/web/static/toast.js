// Messages to the user. A button shows its own state, so most are only for screen readers.
const TOAST_MILLISECONDS = 6000;

const toast = document.getElementById("toast");
let timer;

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function closeToast() {
  toast.hidden = true;
}

// An error stays until it is closed.
export function say(text, { isError = false } = {}) {
  announce(text);
  toast.firstElementChild.textContent = text;
  toast.classList.toggle("error", isError);
  toast.hidden = false;
  clearTimeout(timer);
  if (!isError) timer = setTimeout(closeToast, TOAST_MILLISECONDS);
}

toast.lastElementChild.addEventListener("click", closeToast);
