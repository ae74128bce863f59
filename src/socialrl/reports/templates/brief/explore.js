// Lets the reader inspect the map and open the tree. The brief reads and prints without it.
"use strict";

function exploreMap(map) {
  const spots = JSON.parse(map.dataset.spots);
  const [plot, cursor, slider, terms, verdict] = [".plot", ".cursor", "input", ".readout b", ".readout span"]
    .map((selector) => map.querySelector(selector));
  if (!spots.length) return;

  function show(index) {
    const spot = spots[index];
    slider.value = index;
    cursor.style.left = `${100 * spot.x}%`;
    cursor.style.top = `${100 * spot.y}%`;
    terms.textContent = spot.name ? `${spot.name}: ${spot.terms}` : spot.terms;
    verdict.textContent = spot.verdict;
    slider.setAttribute("aria-valuetext", `${terms.textContent}. ${spot.verdict}`);
  }

  function showNearest(event) {
    const box = plot.getBoundingClientRect();
    // A marked package is drawn larger, so it is hit from further away.
    const distances = spots.map((spot) => Math.hypot(
      box.left + spot.x * box.width - event.clientX,
      box.top + spot.y * box.height - event.clientY,
    ) - (spot.name ? 4 : 0));
    show(distances.indexOf(Math.min(...distances)));
  }

  spots.forEach((spot, index) => {
    if (!spot.name) return;
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: spot.name });
    button.addEventListener("click", () => show(index));
    map.querySelector(".marked").append(button);
  });
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  plot.addEventListener("pointermove", showNearest);
  plot.addEventListener("pointerdown", showNearest);
  show(Math.max(0, spots.findIndex((spot) => spot.first)));
  cursor.hidden = map.querySelector(".explorer").hidden = false;
}

function exploreTree(buttons) {
  const branches = document.querySelectorAll(".tree details");
  buttons.hidden = !branches.length;
  buttons.addEventListener("click", ({ target }) => {
    if (target.value) branches.forEach((branch) => { branch.open = target.value === "open"; });
  });
}

document.querySelectorAll(".map").forEach(exploreMap);
document.querySelectorAll(".branches").forEach(exploreTree);
