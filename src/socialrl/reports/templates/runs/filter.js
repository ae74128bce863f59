// Shows only the first matches: a browser lays out thousands of rows slowly.
const list = document.getElementById("episodes");
const filters = document.getElementById("filters");
const more = document.getElementById("more");
const episodes = [...list.children];
const step = Number(list.dataset.step);
const texts = new Map();
let room = step;

function textOf(episode) {
  if (!texts.has(episode)) texts.set(episode, episode.textContent.replace(/\s+/g, " ").toLowerCase());
  return texts.get(episode);
}

function fits(episode, [name, value]) {
  if (name !== "fault") return episode.dataset[name] === value;
  const faults = episode.dataset.faults;
  return value === "any fault" ? faults !== "" : faults.split(",").includes(value);
}

function update() {
  const menus = [...filters.querySelectorAll("select")].filter((menu) => menu.value);
  const choices = menus.map((menu) => [menu.name, menu.value]);
  const words = filters.querySelector("input").value.trim().replace(/\s+/g, " ").toLowerCase();
  let matches = 0;
  for (const episode of episodes) {
    const wanted =
      choices.every((choice) => fits(episode, choice)) && (!words || textOf(episode).includes(words));
    if (wanted) matches += 1;
    const hidden = !wanted || matches > room;
    if (episode.hidden !== hidden) episode.hidden = hidden;
  }
  const [shown, total] = [Math.min(matches, room), matches].map((n) => n.toLocaleString("en"));
  document.getElementById("count").textContent = matches ? `Showing ${shown} of ${total}.` : "No episode matches.";
  more.hidden = matches <= room;
}

filters.addEventListener("input", () => {
  room = step;
  update();
});
more.addEventListener("click", () => {
  room += 4 * step;
  update();
});
update();
