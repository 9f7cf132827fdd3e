// Conveniences only: every page works without this script.
"use strict";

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

for (const form of document.querySelectorAll("form.upload")) {
  const input = form.elements.file;
  const status = form.querySelector(".upload-status");

  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dragging");
  });
  form.addEventListener("dragleave", () => form.classList.remove("dragging"));
  form.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("dragging");
    input.files = event.dataTransfer.files;
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const tooLarge = bytes > form.dataset.maxMib * 2 ** 20;
    if (tooLarge) event.preventDefault();
    status.classList.toggle("danger", tooLarge);
    status.textContent = tooLarge
      ? `The upload is larger than the limit of ${form.dataset.maxMib} MiB; ` +
        "export one collection, or export without notes and files."
      : "Reading and ranking…";
  });
  window.addEventListener("pageshow", () => (status.textContent = ""));
}

// While the catalogue downloads, show its progress; then swap the sample for the real papers.
async function followCatalog() {
  const shown = document.getElementById("catalog-status");
  if (shown?.dataset.sample !== "true" || !("busy" in shown.dataset)) return;
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  const html = await (await fetch("/")).text();
  const latest = new DOMParser().parseFromString(html, "text/html").getElementById(shown.id);
  const fileChosen = [...document.querySelectorAll("[type=file]")].some((one) => one.files.length);
  if (latest.dataset.sample === "false" && !fileChosen) return location.reload();
  shown.replaceWith(latest);
  followCatalog();
}
followCatalog();
