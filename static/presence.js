// Tells a campaign's members that this one is here or writing, and shows the same of them.
{
  const [HERE_MS, WRITING_MS] = [20_000, 4_000]; // board/live/presence.py waits a little longer
  const line = document.getElementById("presence");
  const form = document.querySelector("form#composer");
  let writingSaidAt = 0;
  let typedAt = 0;

  const isWriting = () => !document.hidden && Date.now() - typedAt < WRITING_MS && form.elements.text.value.trim() && !form.querySelector("[name=whisper]:checked");

  async function report() {
    const body = new URLSearchParams({ once: "presence", csrfmiddlewaretoken: document.querySelector("[name=csrfmiddlewaretoken]").value });
    writingSaidAt = isWriting() ? Date.now() : 0;
    if (writingSaidAt) body.set("writing", "1");
    const reply = await fetch(line.dataset.url, { method: "POST", body, headers: { "HX-Request": "true" } }).catch(() => null);
    line.textContent = reply?.ok ? await reply.text() : "";
  }

  const reportIfSeen = () => document.hidden || report();
  form?.addEventListener("input", ({ target, isTrusted }) => {
    if (target.name === "text" && isTrusted) typedAt = Date.now();
    if (isWriting() ? Date.now() - writingSaidAt > WRITING_MS : writingSaidAt) report();
  });
  form?.addEventListener("posted", () => writingSaidAt && report());
  root.addEventListener("presence", ({ detail }) => (line.textContent = detail));
  root.addEventListener("polled", report);
  document.addEventListener("visibilitychange", reportIfSeen);
  setInterval(reportIfSeen, HERE_MS);
  reportIfSeen();
}
