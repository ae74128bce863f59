// Sends a line without a reload, so that focus stays put and a screen reader hears the replies.
const log = document.getElementById("log");
const refusal = document.getElementById("refusal");
const form = document.getElementById("say");

const showLatest = () => scrollTo(0, document.documentElement.scrollHeight);

function refuse(text) {
  refusal.textContent = text;
  refusal.hidden = !text;
}

function catchUp(page) {
  refuse(page.querySelector(".error")?.textContent ?? "");
  const replies = page.getElementById("log");
  if (!replies) return refuse(refusal.textContent || "Nothing was sent. Reload the page.");
  log.append(...[...replies.children].slice(log.children.length));
  form.elements.seen.value = log.children.length;
  const controls = document.getElementById("controls");
  const pressed = controls.contains(document.activeElement) && document.activeElement.value;
  controls.replaceWith(page.getElementById("controls"));
  const debrief = document.querySelector("#over a");
  document.getElementById("line").hidden = Boolean(debrief);
  // Undo keeps the focus, so that it can be pressed again.
  const undo = pressed === "undo" && form.querySelector("[value=undo]");
  if (debrief || pressed) (debrief || undo || form.elements.line).focus();
}

async function send(event) {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const { line } = form.elements;
  const sent = body.has("command") ? "" : line.value;
  form.ariaBusy = "true";
  if (sent) line.value = "";
  try {
    const response = await fetch(location.pathname, { method: "POST", body });
    catchUp(new DOMParser().parseFromString(await response.text(), "text/html"));
  } catch {
    refuse("The server did not answer. Check that it is running, and try again.");
  }
  if (!refusal.hidden) line.value ||= sent;
  form.ariaBusy = "false";
  showLatest();
}

// The second click of a double click would land on an answer that has only just appeared.
form.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("#answers, #over")) event.preventDefault();
});
form.addEventListener("submit", send);
showLatest();
