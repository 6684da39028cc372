// The second tap of a double tap can land on the next page, which its player has not seen yet.
// It is not deferred, since a page can be tapped as soon as it is drawn.
{
  const [MILLISECONDS, PIXELS] = [650, 48];
  let before = JSON.parse(sessionStorage.lastTap ?? "null"); // on the page before this one

  addEventListener("click", (event) => {
    if (!event.detail) return; // by the keyboard, or a script
    const tap = { at: performance.timeOrigin + event.timeStamp, x: event.clientX, y: event.clientY };
    tap.submits = Boolean(event.target.closest("form :is(button, [type=submit])"));
    const isTheSecond = before && Math.abs(tap.at - before.at) < MILLISECONDS && Math.hypot(tap.x - before.x, tap.y - before.y) < PIXELS;
    if (isTheSecond && (tap.submits || before.submits)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      sessionStorage.lastTap = JSON.stringify(tap);
    }
  }, true);
  // The composer loads no page, but what is under the finger changes all the same.
  for (const type of ["sending", "posted"]) addEventListener(type, () => (before = JSON.parse(sessionStorage.lastTap ?? "null")));
  addEventListener("input", ({ isTrusted }) => isTrusted && (before = null), true);
}
