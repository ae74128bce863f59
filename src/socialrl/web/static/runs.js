// Filters the list of runs, and counts those that are ticked.
const form = document.getElementById("choice");

function update() {
  const words = form.elements.search.value.toLowerCase().split(/\s+/);
  const rows = [...form.querySelectorAll("li")];
  for (const row of rows) {
    const about = row.querySelector(".about").textContent.toLowerCase();
    row.hidden = !row.querySelector(":checked") && !words.every((word) => about.includes(word));
  }
  const ticked = form.querySelectorAll(":checked").length;
  const most = Number(form.dataset.most);
  form.querySelector("button").disabled = ticked === 0 || ticked > most;
  document.getElementById("status").textContent = rows.every((row) => row.hidden)
    ? "No run matches."
    : `${ticked} ticked${ticked > most ? `: the most is ${most}` : ""}`;
}

if (form) {
  form.addEventListener("input", update);
  addEventListener("pageshow", update); // the browser restores the ticks on going back
  update();
}
