/**
 * Steps through a reviewed game, or plays it back.
 * @import { Judged, Review, Standing, State } from "../lib/types.js"
 */

import { linkToAnalyse } from "../lib/address.js";
import { box, html, put, whole } from "../lib/dom.js";
import { keyHelp, showFigures } from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";
import { PlaybackControls } from "../parts/playback-controls.js";
import { comparison, headline, picture } from "./review-move.js";

export class Playback {
  #screen = box("screen");
  #figures = html("dl");
  #verdict = html("div", { class: "verdict" });
  #analyse = html("a", { class: "button" }, "Analyse");
  #controls;
  #state;
  /** @type {(Standing | Judged)[]} */
  #steps;

  /**
   * @param {State} state
   * @param {Review} review
   * @param {AbortSignal} signal
   * @param {(index: number, isResting: boolean) => void} onStep The last index is that of the game's end.
   */
  constructor(state, { moves, end }, signal, onStep) {
    this.#state = state;
    this.#steps = [...moves, end];
    const playback = { last: moves.length, pace: "150" };
    this.#controls = new PlaybackControls(playback, signal, (index, isPlaying) => {
      this.#verdict.ariaLive = isPlaying ? "off" : "polite";
      this.#draw(this.#steps[index]);
      onStep(index, !isPlaying);
    });
    this.element = html(
      "section",
      { class: "column playback", "aria-label": "Playback" },
      this.#figures,
      this.#screen,
      this.#verdict,
      this.#controls.element,
      box("row centred", this.#analyse, copyLink()),
      keyHelp("[←] [→] step through the game."),
    );
  }

  /** @param {number} index */
  go(index) {
    this.#controls.go(index);
  }

  /** @param {Standing | Judged} step */
  #draw(step) {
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
