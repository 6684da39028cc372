// A live page changes above and inside the composer. Nothing may move or vanish under a finger.

let isPressed = false;
let afterThePress = [];
let touchedId; // in the composer, if that is where the last press was

function whenNotPressed(change) {
  if (isPressed) afterThePress.push(change);
  else change();
}

document.addEventListener("pointerdown", ({ target }) => {
  isPressed = true;
  touchedId = target.closest("#composer") && (target.closest("label")?.control ?? target.closest("[id]")).id;
});
for (const type of ["pointerup", "pointercancel", "contextmenu", "change"]) {
  // The click comes after the finger has lifted.
  document.addEventListener(type, () => setTimeout(() => {
    isPressed = false;
    afterThePress.splice(0).forEach((change) => change());
  }, 60));
}

function whatMustStay() {
  const isOnScreen = (element) => element?.offsetParent && element.getBoundingClientRect().top < innerHeight;
  const composer = document.getElementById("composer");
  const typedIn = document.activeElement.matches("textarea, .typed") && document.activeElement;
  const inUse = [typedIn, document.getElementById(touchedId)].find(isOnScreen);
  return inUse || (composer?.getBoundingClientRect().top < innerHeight / 2 ? composer : null);
}

// Returns what puts it back where it was, once the page has changed.
function notePlace() {
  const anchor = whatMustStay();
  const top = anchor?.getBoundingClientRect().top;
  const open = [...document.querySelectorAll("#moves details[open]")].map((drawer) => drawer.id);
  return () => {
    open.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
    const refreshed = anchor && document.getElementById(anchor.id);
    if (refreshed?.offsetParent) scrollBy(0, refreshed.getBoundingClientRect().top - top);
  };
}

function holdingStill(change) {
  const putBack = notePlace();
  change();
  putBack();
}

// The composer's moves are refreshed by the server, whose answer can be overtaken on a slow link.
let putBack;
let changes = 0;
let asked;
const picks = () => [...document.querySelectorAll(".pick")].map((pick) => pick.checked ?? pick.value).join();
const typed = () => [...document.querySelectorAll(".typed")].map((field) => field.value).join();
const refresh = () => htmx.trigger(document.body, "thread:changed");

// Once the form is sent it stays as it is, or a second tap would send it as a different one.
let isSent = false;
document.addEventListener("submit", ({ defaultPrevented }) => (isSent = !defaultPrevented));
for (const type of ["input", "pageshow"]) addEventListener(type, () => isSent && ((isSent = false), refresh()));

document.body.addEventListener("thread:changed", () => changes++);
document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target.id === "moves") asked = { changes, picks: picks(), typed: typed() };
  // A preview whose place has been refreshed meanwhile has nowhere to go, and its events go unheard.
  detail.target.addEventListener("htmx:beforeSwap", (event) => (event.detail.shouldSwap &&= event.target.isConnected), { once: true });
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isSent) return void (detail.shouldSwap = false);
  const isOvertaken = detail.target.id === "moves" && (isPressed || picks() !== asked.picks);
  if (detail.shouldSwap && isOvertaken) {
    detail.shouldSwap = false;
    return whenNotPressed(refresh);
  }
  putBack = notePlace();
});
document.addEventListener("htmx:afterSettle", ({ target }) => {
  putBack?.();
  if (target.id === "moves" && (changes !== asked.changes || typed() !== asked.typed)) refresh();
});
document.addEventListener("htmx:afterRequest", () => setTimeout(() => (putBack = undefined)));

// Until the server's preview comes, the button must not name the move that was picked before.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "choice") return;
  document.querySelector("#play .with-script").textContent = target.dataset.button;
  document.querySelector("#outcome .slip")?.classList.add("outdated");
});
