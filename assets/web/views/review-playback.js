/**
 * Steps through a reviewed game, or plays it back.
 * @import { Judged, Review, Standing, State } from "../lib/types.js"
 */

import { linkToAnalyse } from "../lib/address.js";
import { box, html, put, whole } from "../lib/dom.js";
import { onKeys } from "../lib/keys.js";
import { PACES, button, keyHelp, labelled, select, showFigures } from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";
import { comparison, headline, picture } from "./review-move.js";

export class Playback {
  #screen = box("screen");
  #figures = html("dl");
  #verdict = html("div", { class: "verdict" });
  #analyse = html("a", { class: "button" }, "Analyse");
  #pace = select(PACES, "150");
  #play = button("Play", () => this.#setPlaying(this.#timer === 0));
  #timer = 0;
  #slider;
  #state;
  /** @type {(Standing | Judged)[]} */
  #steps;
  #onStep;

  /**
   * @param {State} state
   * @param {Review} review
   * @param {AbortSignal} signal
   * @param {(index: number, isResting: boolean) => void} onStep The last index is that of the game's end.
   */
  constructor(state, { moves, end }, signal, onStep) {
    this.#state = state;
    this.#steps = [...moves, end];
    this.#onStep = onStep;
    const slider = html("input", { type: "range", min: 0, max: moves.length, value: 0 });
    const step = (/** @type {number} */ by) => () => this.go(slider.valueAsNumber + by);
    this.#slider = slider;
    slider.addEventListener("input", step(0));
    onKeys({ arrowleft: step(-1), arrowright: step(1) }, signal);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.element = html(
      "section",
      { class: "column playback", "aria-label": "Playback" },
      this.#figures,
      this.#screen,
      this.#verdict,
      labelled("Place in the game", slider),
      box(
        "row centred",
        button("Back", step(-1)),
        this.#play,
        button("Forward", step(1)),
        labelled("Pace", this.#pace),
      ),
      box("row centred", this.#analyse, copyLink()),
      keyHelp("[←] [→] step through the game."),
    );
  }

  /** @param {number} index */
  go(index) {
    this.#slider.valueAsNumber = Math.max(0, Math.min(index, this.#steps.length - 1));
    this.#setPlaying(false);
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    clearTimeout(this.#timer);
    const isAtEnd = () => this.#slider.valueAsNumber === this.#steps.length - 1;
    const advance = () => {
      this.#slider.stepUp();
      this.#setPlaying(!isAtEnd());
    };
    if (isPlaying && isAtEnd()) this.#slider.valueAsNumber = 0;
    this.#timer = isPlaying ? setTimeout(advance, Number(this.#pace.value)) : 0;
    this.#play.textContent = isPlaying ? "Pause" : "Play";
    this.#verdict.ariaLive = isPlaying ? "off" : "polite";
    this.#draw();
    this.#onStep(this.#slider.valueAsNumber, !isPlaying);
  }

  #draw() {
    const step = this.#steps[this.#slider.valueAsNumber];
    const isMove = "move" in step;
    showFigures(this.#figures, {
      Move: isMove ? whole(step.number) : "End",
      Score: whole(step.score),
    });
    put(this.#screen, picture(this.#state, step));
    put(
      this.#verdict,
      html(
        "strong",
        { class: isMove && step.blunder && "blunder" },
        isMove ? headline(step) : "The last position",
      ),
      ...(isMove ? comparison(step) : []).map((line) => html("p", {}, line)),
    );
    this.#analyse.href = linkToAnalyse(step.position, this.#state.rules);
  }
}
