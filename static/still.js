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
  const open = [...document.querySelectorAll(":is(#moves, #panel) details[id][open]")].map((menu) => menu.id);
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
