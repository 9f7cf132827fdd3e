// Sends changes one after another, so that the server ends as the page does.
import { closeToast, say } from "./toast.js";

const FIRST_TIMEOUT_MILLISECONDS = 5000;
const GRACE_MILLISECONDS = 1500;

let queue = Promise.resolve();
let pending = 0;

// A request that timed out may still be stored, so it is repeated until it has an answer.
async function post(address, changes, timeout = FIRST_TIMEOUT_MILLISECONDS) {
  const body = new URLSearchParams({ csrf_token: document.body.dataset.csrf, ...changes });
  const signal = AbortSignal.timeout(timeout);
  const keepalive = body.toString().length < 30000; // it lets a request outlast the page
  const options = { method: "POST", body, headers: { Accept: "application/json" }, keepalive, signal };
  const reply = await fetch(address, options).catch(() => null);
  const answer = await reply?.json().catch(() => null);
  if (reply?.ok && answer) return answer;
  if (!signal.aborted) throw new Error(answer?.error?.message ?? "bibscout did not answer; is it running?");
  const waiting = pending === 1 ? "1 change is" : `${pending} changes are`;
  say(`bibscout is not answering, so ${waiting} not stored yet. Keep this page open.`, { isError: true });
  return post(address, changes, 2 * timeout).finally(closeToast);
}

// `changes` is called when the request's turn comes, and may return null if nothing is left to send.
// `stored` or `failed` runs before the next request starts. `failed` may return a word of advice.
export function send(address, changes, { stored, failed }) {
  pending += 1;
  queue = queue
    .then(() => {
      const fields = changes();
      return fields && post(address, fields);
    })
    .finally(() => (pending -= 1))
    .then(stored, (error) => say(`That was not stored. ${error.message} ${failed?.() ?? ""}`, { isError: true }))
    .catch(reportError);
}

export async function allSent() {
  while (pending) await queue;
}

// Waits briefly, so that leaving straight after a change needs no warning.
function afterSending(leave) {
  Promise.race([allSent(), new Promise((resolve) => setTimeout(resolve, GRACE_MILLISECONDS))]).then(leave);
}

addEventListener("beforeunload", (event) => {
  if (pending) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!pending || !link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  afterSending(() => location.assign(link.href));
});

// An export, Done or a search must agree with the page, so every other form waits for the marks.
const waitingForms = new Set();
document.addEventListener(
  "submit",
  async (event) => {
    const { target: form, submitter } = event;
    if (!pending || form.matches(".marks, [method=dialog]")) return;
    event.preventDefault();
    event.stopPropagation();
    if (waitingForms.has(form)) return;
    waitingForms.add(form);
    await allSent();
    waitingForms.delete(form);
    form.requestSubmit(submitter);
  },
  { capture: true },
);
