/** Keys and swipes for the games. */

/** A list or a button that was clicked has the focus too, but its user is not steering it by keys. */
let isPointing = false;
addEventListener("pointerdown", () => (isPointing = true), { capture: true });
addEventListener("keydown", ({ key }) => (isPointing &&= key !== "Tab"), { capture: true });

/** @param {KeyboardEvent} event */
function isForControl({ key, target }) {
  const steered = key === " " ? ", select, button, summary" : ", select";
  return target instanceof Element && target.matches(`input, textarea${isPointing ? "" : steered}`);
}

/**
 * Keys that a focused control needs are left to it.
 * @param {Record<string, (event: KeyboardEvent) => void>} actions By the key's name in lower case.
 * @param {AbortSignal} signal
 * @param {EventTarget} scope Where the focus must be.
 */
export function onKeys(actions, signal, scope = document) {
  /** @param {Event} event */
  const listener = (event) => {
    if (!(event instanceof KeyboardEvent) || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actions[event.key.toLowerCase()];
    if (!action || isForControl(event)) return;
    event.preventDefault();
    action(event);
  };
  scope.addEventListener("keydown", listener, { signal });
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
