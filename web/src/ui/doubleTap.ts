// The second tap of a double tap must not reach whatever the first one uncovered.
const WITHIN_MS = 450;
const WITHIN_PX = 24;

let last: { event: MouseEvent; control: Element | null } | null = null;
let isTouch = false;

addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);

addEventListener(
  "click",
  (event) => {
    // A key, or a label that passes its click on, has no count.
    if (!event.detail || !event.isTrusted) return;
    const control = (event.target as Element).closest("button, a, label, summary");
    const isSecond =
      last &&
      (isTouch || event.detail > 1) &&
      event.timeStamp - last.event.timeStamp < WITHIN_MS &&
      Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY) < WITHIN_PX;
    if (isSecond && control !== last?.control) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { event, control };
  },
  true,
);
