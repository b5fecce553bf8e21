// The second half of a double tap or a double click presses nothing.
//
// The first half has often changed the page, so the second would land on a control that the reader
// never saw. Controls that are meant to be pressed quickly are marked `data-repeats`.

const WITHIN_MS = 450;
const WITHIN_PX = 24;

export function ignoreDoubleTaps() {
  let [isTouch, last] = [false, null];
  addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType !== "mouse"), true);
  const judge = (event) => {
    // A key, or a label passing its click on.
    if (event.detail === 0) return;
    const isSecond = isTouch ? last && isNear(last, event) : event.detail > 1;
    last = event;
    const control = event.target.closest("button, a, dialog:modal");
    const isAction = control && (control === event.target || !control.matches("dialog"));
    if (isSecond && isAction && !control.closest("[data-repeats]")) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", judge, true);
}

/** Phones do not all count taps, as a mouse counts clicks. */
const isNear = (first, second) =>
  second.timeStamp - first.timeStamp < WITHIN_MS &&
  Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY) < WITHIN_PX;
