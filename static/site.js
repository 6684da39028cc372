// Conveniences only: every page works without them.

const UNITS = [["year", 365 * 86400], ["month", 30 * 86400], ["day", 86400], ["hour", 3600]];
const distance = new Intl.RelativeTimeFormat("en");
const clock = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit",
  timeZoneName: "short", timeZone: document.documentElement.dataset.zone || undefined,
});

// The twin of the `when` filter, which cannot know the browser's zone or keep counting.
function showTimes() {
  for (const time of document.querySelectorAll("time:has(small)")) {
    const moment = new Date(time.dateTime);
    const seconds = (moment - Date.now()) / 1000;
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) > 3 * size) ?? ["minute", 60];
    const span = Math.abs(seconds) < 60 ? 0 : Math.round(seconds / size);
    time.firstElementChild.textContent = clock.format(moment);
    time.lastElementChild.textContent = `(${span ? distance.format(span, unit) : "now"})`;
  }
}

function wrapSelection(textarea, tag) {
  const { selectionStart: start, selectionEnd: end } = textarea;
  textarea.setRangeText(`[${tag}]${textarea.value.slice(start, end)}[/${tag}]`, start, end);
  textarea.setSelectionRange(start + tag.length + 2, end + tag.length + 2);
  textarea.focus();
  textarea.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  const tool = target.closest("[data-tag]");
  if (tool) wrapSelection(tool.closest(".field").querySelector("textarea"), tool.dataset.tag);
});
document.addEventListener("click", (event) => {
  const suggestion = event.target.closest("[data-fill]");
  if (!suggestion) return;
  event.preventDefault();
  document.getElementById(suggestion.dataset.fill).value = suggestion.textContent;
});
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const box = document.getElementById(button.dataset.copy);
  box.select(); // all that can be done where the page is not served securely
  await navigator.clipboard?.writeText(box.value);
  if (navigator.clipboard) button.textContent = "Copied";
});
document.addEventListener("htmx:afterSettle", showTimes);
document.addEventListener("htmx:afterSettle", () => {
  const count = Number(document.getElementById("inbox-count")?.dataset.count);
  document.title = (count ? `(${count}) ` : "") + document.title.replace(/^\(\d+\) /, "");
});
setInterval(showTimes, 20_000);
showTimes();
