// Conveniences only: every page works without them.

// Each unit, its seconds, and how many of it before it is used.
const UNITS = [["year", 365 * 86400, 2], ["month", 30 * 86400, 2], ["day", 86400, 3], ["hour", 3600, 1]];
const distance = new Intl.RelativeTimeFormat("en");
const CLOCK = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
let clock = new Intl.DateTimeFormat("en-GB", CLOCK);
try {
  clock = new Intl.DateTimeFormat("en-GB", { ...CLOCK, timeZone: document.documentElement.dataset.zone });
} catch {
  // No zone is chosen, or this browser does not know it, so its own is used.
}

// The twin of the `when` filter, which cannot know the browser's zone or keep counting.
function showTimes() {
  for (const time of document.querySelectorAll("time:has(small)")) {
    const moment = new Date(time.dateTime);
    const seconds = (moment - Date.now()) / 1000;
    const [unit, size] = UNITS.find(([, size, least]) => Math.abs(seconds) > least * size) ?? ["minute", 60];
    const span = Math.abs(seconds) < 60 ? 0 : Math.round(seconds / size);
    time.firstElementChild.textContent = clock.format(moment);
    time.lastElementChild.textContent = `(${span ? distance.format(span, unit) : "now"})`;
  }
}

document.querySelector("[data-print]")?.addEventListener("click", () => print());

document.addEventListener("click", (event) => {
  const suggestion = event.target.closest("[data-fill]");
  if (!suggestion) return;
  event.preventDefault();
  const box = document.getElementById(suggestion.dataset.fill);
  const named = box.value.split(",").map((name) => name.trim()).filter(Boolean);
  const isNamed = named.some((name) => name.toLowerCase() === suggestion.textContent.toLowerCase());
  if (!isNamed) box.value = [...named, suggestion.textContent].join(", ");
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-takes]");
  const field = link && document.getElementById(link.dataset.takes);
  if (field?.value) link.search = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(link.search)), [field.name]: field.value });
});
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const box = document.getElementById(button.dataset.copy);
  box.select(); // all that can be done where the page is not served securely
  await navigator.clipboard?.writeText(box.value);
  if (navigator.clipboard) button.textContent = "Copied";
});

// A switch that is reached by Back and pressed again is meant again, so its token is renewed.
addEventListener("pageshow", () => {
  for (const token of document.querySelectorAll("form[data-switch] [name=once]")) token.value += Date.now();
});

// A browser cannot point at a faulty field that is folded away, and would only do nothing.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
document.addEventListener("change", ({ target }) => {
  const most = Number(target.dataset.mostBytes);
  if (!most) return;
  target.setCustomValidity(target.files[0]?.size > most ? `A picture is at most ${most / 2 ** 20} MB.` : "");
  target.reportValidity();
});

const OFFLINE = "The site cannot be reached just now. What you wrote is kept: try again when you are back online.";
const REFUSED = "Your sign-in has run out or changed. What you wrote is kept: reload this page to go on.";

function showTrouble(after, words) {
  document.getElementById("trouble")?.remove();
  if (words) after.after(Object.assign(document.createElement("p"), { id: "trouble", className: "notice error", role: "alert", textContent: words }));
}
document.addEventListener("htmx:afterRequest", ({ detail: { successful, requestConfig, target, xhr } }) => {
  if (requestConfig.verb !== "post") return;
  showTrouble(target, !successful && (xhr.status === 403 ? REFUSED : OFFLINE));
});
document.addEventListener("submit", (event) => {
  if (navigator.onLine || event.target.dataset.warned || event.target.id === "composer") return;
  event.target.dataset.warned = "once"; // a site on this very machine needs no network
  event.preventDefault();
  showTrouble(event.submitter?.parentElement ?? event.target, OFFLINE);
});

document.addEventListener("htmx:afterSettle", showTimes);
document.addEventListener("htmx:afterSettle", () => {
  const count = Number(document.getElementById("inbox-count")?.dataset.count);
  document.title = (count ? `(${count}) ` : "") + document.title.replace(/^\(\d+\) /, "");
});
setInterval(showTimes, 20_000);
showTimes();

// As an app on a phone

const { worker, reader } = document.currentScript.dataset;
// After the page has loaded, so that a first visit does not wait for it.
addEventListener("load", () => navigator.serviceWorker?.register(worker).catch(() => {}));

function showBadge() {
  navigator.setAppBadge?.(Number(document.getElementById("inbox-count")?.dataset.count ?? 0)).catch(() => {});
}
document.addEventListener("htmx:afterSettle", showBadge);
showBadge();

function showConnection() {
  document.getElementById("offline")?.remove();
  const textContent = "You are offline, so this page may be out of date. What you write is kept.";
  if (!navigator.onLine) document.querySelector(".masthead")?.after(Object.assign(document.createElement("p"), { id: "offline", className: "notice", role: "status", textContent }));
}
for (const change of ["online", "offline", "pageshow"]) addEventListener(change, showConnection);

// The offline page shows this player's drafts, and nobody's once they have signed out.
if (reader) localStorage.reader = reader;
else localStorage.removeItem("reader");
