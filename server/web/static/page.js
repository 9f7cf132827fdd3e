// Conveniences only: every page works without this script.
import { announce } from "./toast.js";

const POLL_MILLISECONDS = 1500;

for (const button of document.querySelectorAll("[data-copy]")) {
  const field = document.getElementById(button.dataset.copy);
  button.hidden = !navigator.clipboard;
  field.addEventListener("focus", () => field.select());
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// Without a clipboard, the link downloads the entry.
document.addEventListener(
  "click",
  (event) => {
    const link = event.target.closest("[data-copy-bibtex]");
    if (!link || !navigator.clipboard) return;
    event.preventDefault();
    event.stopPropagation();
    // Safari lets only the click itself write, so it is handed the text as a promise.
    const entry = fetch(link.href).then(async (reply) => {
      if (!reply.ok) throw new Error(reply.statusText);
      return new Blob([await reply.text()], { type: "text/plain" });
    });
    navigator.clipboard.write([new ClipboardItem({ "text/plain": entry })]).then(
      () => announce((link.textContent = "BibTeX copied")),
      () => location.assign(link.href),
    );
  },
  { capture: true },
);

// The second half of a double click would take a mark back, or press a button of the next page.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form) event.preventDefault();
});

// A menu closes on Escape, and on a click elsewhere.
document.addEventListener("click", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(event.target)) menu.open = false;
});
document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

for (const field of document.querySelectorAll(".menu [data-first-field]")) {
  const menu = field.closest(".menu");
  // At once, as the toggle event would come after the first letters.
  menu.firstElementChild.addEventListener("click", (event) => {
    event.preventDefault();
    if ((menu.open = !menu.open)) field.focus();
  });
}

for (const field of document.querySelectorAll("[data-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

function report(form, text, { isBusy }) {
  form.querySelector(".form-status")?.remove();
  const line = document.createElement("p");
  line.className = isBusy ? "form-status" : "form-status danger";
  line.setAttribute("role", "status");
  if (isBusy) line.append(Object.assign(document.createElement("progress"), { ariaLabel: text }));
  line.append(text);
  form.append(line);
}

for (const form of document.querySelectorAll("form.upload")) {
  const { file: input, text: box } = form.elements;
  // Files that come one by one add up.
  const addFiles = (files) => {
    const all = new DataTransfer();
    const byName = new Map([...input.files, ...files].map((file) => [file.name, file]));
    for (const file of byName.values()) all.items.add(file);
    input.files = all.files;
    form.querySelector("button").focus();
  };

  // The whole page takes a drop: a near miss would make the browser open the file instead.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    form.classList.remove("dragging");
    if (form.contains(event.target) || !event.target.closest("form.upload")) addFiles(event.dataTransfer.files);
  });
  document.addEventListener("paste", (event) => {
    const isInField = event.target.closest("input:not([type=file]), textarea");
    if (event.clipboardData.files.length && !event.clipboardData.types.includes("text/html")) {
      if (isInField && event.target !== box) return;
      event.preventDefault();
      addFiles(event.clipboardData.files);
    } else if (!isInField) {
      box?.focus(); // the text then lands there
    }
  });
  box?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit(form.querySelector("button"));
  });
  form.addEventListener("submit", (event) => {
    const limit = form.dataset.maxMib;
    if ([...input.files].reduce((sum, file) => sum + file.size, 0) <= limit * 2 ** 20) return;
    event.preventDefault();
    const remedy = "send fewer files, or export without notes and files.";
    report(form, `The upload is larger than the limit of ${limit} MiB; ${remedy}`, { isBusy: false });
  });
}

for (const form of document.querySelectorAll("form[data-busy]")) {
  form.addEventListener("submit", (event) => {
    if (form.querySelector("progress")) event.preventDefault(); // a second click
    if (!event.defaultPrevented) report(form, form.dataset.busy, { isBusy: true });
  });
  // Back may bring the page as it was left, with its progress bar.
  addEventListener("pageshow", (event) => event.persisted && form.querySelector(".form-status")?.remove());
}

// A form that looks papers up says how far it has come.
for (const form of document.querySelectorAll("form[data-progress]")) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "progress", value: key }));
  setInterval(async () => {
    const bar = form.querySelector("progress");
    if (!bar) return;
    const state = await fetch(`${form.dataset.progress}?key=${key}`).then((reply) => reply.json()).catch(() => ({}));
    bar.nextSibling.textContent = state.text ? `${state.text}…` : form.dataset.busy;
  }, POLL_MILLISECONDS);
}

// While something loads, its `data-live` parts are taken from the page that `data-poll` names.
async function poll() {
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  const address = document.querySelector("[data-poll]")?.dataset.poll;
  if (address === undefined) return;
  const html = await fetch(address || location.href).then((reply) => reply.text()).catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  const hasRealPapers = document.querySelector("[data-sample=true]") && page.querySelector("[data-sample=false]");
  const isTyping = document.activeElement.matches("input, textarea");
  if (hasRealPapers && document.body.dataset.library) {
    if (!isTyping) return location.reload();
  } else {
    for (const shown of document.querySelectorAll("[data-live]")) {
      const latest = page.getElementById(shown.id);
      if (latest && !latest.isEqualNode(shown)) shown.replaceWith(latest);
    }
  }
  poll();
}
poll();
