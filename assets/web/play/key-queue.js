/** Keeps the keys that are pressed while the next piece is on its way, and plays them on that piece. */

import { SLOW_MS } from "../parts/notice.js";

export class KeyQueue {
  /** @type {(() => void)[]} */
  #actions = [];
  #waitingSince = 0;
  #isReady;

  /** @param {() => boolean} isReady Whether a key can be played now. */
  constructor(isReady) {
    this.#isReady = isReady;
  }

  /** @param {() => void} action */
  press(action) {
    if (this.#actions.length === 0) this.#waitingSince = performance.now();
    this.#actions.push(action);
    this.flush();
  }

  flush() {
    // Keys that were pressed at a server that had hung would be played blind.
    if (performance.now() - this.#waitingSince > SLOW_MS) this.clear();
    while (this.#actions.length > 0 && this.#isReady()) {
      this.#waitingSince = performance.now();
      this.#actions.shift()?.();
    }
  }

  clear() {
    this.#actions = [];
  }
}
