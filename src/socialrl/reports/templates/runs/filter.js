// Shows only the first matches: a browser lays out thousands of rows slowly.
const list = document.getElementById("episodes");
const filters = document.getElementById("filters");
const count = document.getElementById("count");
const more = document.getElementById("more");
const episodes = [...list.children];
const step = Number(list.dataset.step);
const ESCAPES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'", "&nbsp;": " " };
const texts = new Map();
let room = step;
let latestUpdate = 0;

const simplified = (text) => text.trim().replace(/\s+/g, " ").toLowerCase();

// Every word from a user or a model was escaped before it was packed.
async function markupOf(log) {
  if (!log.dataset.packed) return log.innerHTML;
  const letters = atob(log.dataset.packed);
  const bytes = new Uint8Array(letters.length).map((_, n) => letters.charCodeAt(n));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
}

async function unfold({ target: episode }) {
  const log = episode.querySelector(".log");
  if (!log.hasChildNodes()) log.innerHTML = await markupOf(log);
}

// What was said and done. Tools' results are most of the bulk, and would match nearly anything.
async function textOf(episode) {
  if (!texts.has(episode)) {
    const log = (await markupOf(episode.querySelector(".log")))
      .replace(/<samp class="tool">[^<]*|<[^>]*>/g, " ")
      .replace(/&#?\w+;/g, (code) => ESCAPES[code]);
    texts.set(episode, simplified(`${episode.firstElementChild.textContent} ${log}`));
  }
  return texts.get(episode);
}

function fits(episode, { name, value }) {
  if (name !== "fault") return episode.dataset[name] === value;
  const faults = episode.dataset.faults;
  return value === "any fault" ? faults !== "" : faults.split(",").includes(value);
}

async function update() {
  const thisUpdate = ++latestUpdate;
  const menus = [...filters.querySelectorAll("select")].filter((menu) => menu.value);
  const words = simplified(filters.querySelector("input").value);
  const matches = [];
  count.textContent = "Searching…";
  for (const episode of episodes) {
    if (!menus.every((menu) => fits(episode, menu))) continue;
    if (!words || (await textOf(episode)).includes(words)) matches.push(episode);
    if (thisUpdate !== latestUpdate) return;
  }
  const shown = new Set(matches.slice(0, room));
  for (const episode of episodes) episode.toggleAttribute("hidden", !shown.has(episode));
  const [some, all] = [shown.size, matches.length].map((n) => n.toLocaleString("en"));
  count.textContent = matches.length ? `Showing ${some} of ${all}.` : "No episode matches.";
  more.hidden = matches.length <= room;
}

list.addEventListener("toggle", unfold, { capture: true });
filters.addEventListener("input", () => {
  room = step;
  update();
});
more.addEventListener("click", () => {
  room += 4 * step;
  update();
});
update();
