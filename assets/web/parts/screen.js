/**
 * A game of either kind as it goes on: its figures, and its board or field.
 * @import { GameName, State } from "../lib/types.js"
 */

import { linkToAnalyse } from "../lib/address.js";
import { box, html, whole } from "../lib/dom.js";
import { Board } from "./board.js";
import { showFigures } from "./controls.js";
import { Field } from "./field.js";

/** Moves that come closer together than this are not animated. */
const CALM_MS = 60;

export class Screen {
  board = new Board();
  field = new Field();
  /** For the view to place. */
  analyse = html("a", { class: "button" }, "Analyse");
  #figures = html("dl");
  #banner = html("p", { class: "banner", role: "status" });
  #shown = { id: "", seq: 0, move_count: 0, time: 0, won: false };

  /** @param {GameName} game */
  constructor(game) {
    this.stage = box(
      "stage",
      game === "2048" ? this.board.element : this.field.element,
      this.#banner,
    );
    this.element = box("screen", this.#figures, this.stage);
  }

  /** @param {State} state */
  show(state) {
    const { id, seq, move_count, score, over } = state;
    const [before, time] = [this.#shown, performance.now()];
    const isNext =
      id === before.id && seq === before.seq + 1 && move_count === before.move_count + 1;
    const isAnimated = isNext && time - before.time > CALM_MS;
    this.#shown = { id, seq, move_count, time, won: "won" in state && state.won };
    if ("board" in state) {
      showFigures(this.#figures, {
        Score: whole(score),
        Moves: whole(move_count),
        "Top tile": whole(Math.max(...state.board.flat())),
      });
      this.board.show(state.board, isAnimated ? state.last : null);
    } else {
      showFigures(this.#figures, {
        Score: whole(score),
        Pieces: whole(move_count),
        Rows: whole(state.lines),
      });
      this.field.show(state.rules, state, isAnimated ? state.last : null);
    }
    this.analyse.href = linkToAnalyse(state, state.rules);
    const hasJustWon = this.#shown.won && before.id === id && !before.won && !state.bot;
    this.announce(over ? "Game over" : hasJustWon ? "You made it! Play on." : "");
  }

  /** @param {string} text Shown over the game; empty for nothing. */
  announce(text) {
    if (this.#banner.textContent !== text) this.#banner.textContent = text;
  }
}

/** @param {{ player: string | null, bot?: string | null }} game */
export function whoPlays({ player, bot }) {
  if (bot) return player ? `${player} (${bot} bot)` : `${bot} bot`;
  return player || "Anonymous";
}
