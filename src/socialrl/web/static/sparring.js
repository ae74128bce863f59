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
  const over = page.getElementById("over");
  if (over) {
    form.replaceWith(over);
    over.querySelector("a").focus();
  } else {
    const answers = document.getElementById("answers");
    if (answers.contains(document.activeElement)) form.elements.line.focus();
    answers.replaceWith(page.getElementById("answers"));
  }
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

form?.addEventListener("submit", send);
showLatest();
