// The screen changes between the two taps of a double tap, so the second can land on anything.

/** The longest that a double tap takes, and longer than it takes to stop a finger that is on its way. */
export const DOUBLE_TAP_MS = 600;
const FINGER_PX = 28;

/** Swallows a press of a control marked `data-commits` that comes soon after another press at the same spot. */
export function guardAgainstDoubleTaps(): void {
  // A key's press has no spot, so any two in a row count as the same.
  let last: MouseEvent | undefined;
  const onClick = (press: MouseEvent): void => {
    const isSoon = last !== undefined && press.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
    const isNear = last !== undefined && Math.hypot(press.clientX - last.clientX, press.clientY - last.clientY) < FINGER_PX;
    const commits = press.target instanceof Element && press.target.closest("[data-commits]") !== null;
    if (isSoon && isNear && commits) press.stopPropagation();
    else last = press;
  };
  const onKey = (key: KeyboardEvent): void => {
    if (key.key === "Tab") last = undefined;
    if (key.key === "Enter" && key.repeat) key.preventDefault();
  };
  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", onKey, true);
}
