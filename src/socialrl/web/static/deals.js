// This script only adds conveniences. Every deal page works without it.
const waiting = Object.assign(document.createElement("p"), { className: "waiting", role: "status" });
const SENDING_MS = 3000;
document.body.append(waiting);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-wait]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) waiting.textContent = link.dataset.wait;
});

// A double click would save a new deal twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if ("download" in form.dataset) return;
  if (form.ariaBusy === "true") return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => { form.ariaBusy = "false"; }, SENDING_MS);
  waiting.textContent = form.dataset.wait ?? "";
});
addEventListener("pageshow", () => { waiting.textContent = ""; });

// The server refuses too large an upload unread, which would lose the form's other answers.
document.addEventListener("change", ({ target }) => {
  const most = Number(target.form?.dataset.mostBytes);
  if (!target.files || !most) return;
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  const cause = `This is larger than the limit of ${most / 2 ** 20} MiB. Export fewer years or fewer calendars.`;
  target.setCustomValidity(size > most ? cause : "");
  target.reportValidity();
});

// Each side's offer starts from its own last one, but what was typed stays.
const offer = document.getElementById("offer");
offer?.addEventListener("change", ({ target }) => {
  if (target.name !== "by") return;
  const starts = JSON.parse(offer.dataset.starts);
  const before = starts[target.value === "me" ? "them" : "me"];
  for (const [name, value] of Object.entries(starts[target.value])) {
    const field = offer.elements.namedItem(name);
    if (field.value === before[name]) field.value = value;
  }
});

// A question about a figure stands above the form, so its alert comes before any field.
document.querySelector(".error:has(~ .doubt), [aria-invalid]:not(fieldset), .error[tabindex]:not(:has(~ * [aria-invalid]))")?.focus();
