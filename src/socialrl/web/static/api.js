// Sends an example on the API's page, and shows the answer as text.
for (const form of document.querySelectorAll("form.try")) {
  const status = form.querySelector("[role=status]");
  const answer = form.querySelector("pre");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    status.textContent = "Working…";
    try {
      const response = await fetch(form.action, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: form.elements.body.value,
      });
      answer.textContent = JSON.stringify(await response.json(), null, 2);
      answer.hidden = false;
      status.textContent = `${response.status} ${response.statusText}`;
    } catch {
      status.textContent = "The server did not answer.";
    }
  });
}
