/** Keys and swipes for the games. */

/**
 * Keys that a focused control needs are left to it.
 * @param {Record<string, (event: KeyboardEvent) => void>} actions By the key's name in lower case.
 * @param {AbortSignal} signal
 */
export function onKeys(actions, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const action = actions[event.key.toLowerCase()];
    const takers =
      event.key === " " ? "input, select, textarea, button, summary" : "input, select, textarea";
    const isTaken = event.target instanceof Element && event.target.matches(takers);
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  };
  document.addEventListener("keydown", listener, { signal });
}

const SHORTEST_SWIPE = 24;

/**
 * @param {HTMLElement} element
 * @param {(direction: string) => void} action
 */
export function onSwipe(element, action) {
  /** @type {PointerEvent | null} */
  let start = null;
  element.addEventListener("pointerdown", (event) => {
    start = event;
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("lostpointercapture", () => (start = null));
  element.addEventListener("pointermove", (event) => {
    if (start?.pointerId !== event.pointerId) return;
    const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(dx, dy) < SHORTEST_SWIPE) return;
    start = null;
    if (Math.abs(dx) > Math.abs(dy)) action(dx > 0 ? "right" : "left");
    else action(dy > 0 ? "down" : "up");
  });
}
