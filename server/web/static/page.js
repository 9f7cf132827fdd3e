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
  const input = form.elements.file;
  const take = (files) => {
    input.files = files;
    form.requestSubmit();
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
    if (form.contains(event.target)) take(event.dataTransfer.files);
    else if (!event.target.closest("form.upload")) input.files = event.dataTransfer.files;
  });
  document.addEventListener("paste", (event) => {
    if (event.target.closest("input[type=text], textarea")) return;
    const box = document.getElementById("pasted");
    if (event.clipboardData.files.length) input.files = event.clipboardData.files;
    else if (box && (box.value = event.clipboardData.getData("text"))) {
      event.preventDefault();
      box.closest("details").open = true;
      box.form.querySelector("button").focus();
    }
  });
  form.addEventListener("submit", (event) => {
    const limit = form.dataset.maxMib;
    if ([...input.files].reduce((sum, file) => sum + file.size, 0) <= limit * 2 ** 20) return;
    event.preventDefault();
    const remedy = "export one collection, or export without notes and files.";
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

// While the catalogue is loaded and indexed, show its progress; then swap the sample for the real papers.
async function followCatalog() {
  const shown = document.getElementById("catalog-status");
  if (!shown || !("busy" in shown.dataset)) return;
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  const html = await (await fetch(document.querySelector(".brand").href)).text();
  const latest = new DOMParser().parseFromString(html, "text/html").getElementById(shown.id);
  const begun = [...document.querySelectorAll("[type=file], textarea, #topics")].some((one) => one.value);
  if (shown.dataset.sample === "true" && latest.dataset.sample === "false" && !begun) return location.reload();
  shown.replaceWith(latest);
  followCatalog();
}
followCatalog();
