/** A slider and buttons that step through a game, or play it back. */

import { box, html } from "../lib/dom.js";
import { onKeys } from "../lib/keys.js";
import { PACES, button, labelled, select } from "./controls.js";

export class PlaybackControls {
  #play = button("Play", () => this.#setPlaying(this.#timer === 0));
  #timer = 0;
  #pace;
  #slider;
  #last;
  #onStep;

  /**
   * @param {{ last: number, pace: string }} playback The index of its last step, and one of `PACES`.
   * @param {AbortSignal} signal
   * @param {(index: number, isPlaying: boolean) => void} onStep
   */
  constructor({ last, pace }, signal, onStep) {
    const slider = html("input", { type: "range", min: 0, max: last, value: 0 });
    const step = (/** @type {number} */ by) => () => this.go(slider.valueAsNumber + by);
    this.#pace = select(PACES, pace);
    this.#slider = slider;
    this.#last = last;
    this.#onStep = onStep;
    slider.addEventListener("input", step(0));
    onKeys({ arrowleft: step(-1), arrowright: step(1) }, signal);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.element = box(
      "column",
      labelled("Place in the game", slider),
      box(
        "row centred",
        button("Back", step(-1)),
        this.#play,
        button("Forward", step(1)),
        labelled("Pace", this.#pace),
      ),
    );
  }

  /** @param {number} index */
  go(index) {
    this.#slider.valueAsNumber = Math.max(0, Math.min(index, this.#last));
    this.#setPlaying(false);
  }

  play() {
    this.#setPlaying(true);
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    clearTimeout(this.#timer);
    const isAtEnd = () => this.#slider.valueAsNumber === this.#last;
    const advance = () => {
      this.#slider.stepUp();
      this.#setPlaying(!isAtEnd());
    };
    if (isPlaying && isAtEnd()) this.#slider.valueAsNumber = 0;
    this.#timer = isPlaying ? setTimeout(advance, Number(this.#pace.value)) : 0;
    this.#play.textContent = isPlaying ? "Pause" : "Play";
    this.#onStep(this.#slider.valueAsNumber, isPlaying);
  }
}
