/**
 * A game of either kind as it goes on: its figures, and its board or field.
 * @import { FieldState, GameName, State } from "../lib/types.js"
 */

import { linkToAnalyse } from "../lib/address.js";
import { allowsMotion, box, html, setText, whole } from "../lib/dom.js";
import { Board } from "./board.js";
import { showFigures } from "./controls.js";
import { descend } from "./descent.js";
import { Field } from "./field.js";

/** Moves that come closer together than this are not animated. */
const CALM_MS = 60;
/** A piece comes down in this share of the time between moves, and no slower than this. */
const DESCENT_SHARE = 0.8;
const SLOWEST_DESCENT_MS = 600;

export class Screen {
  board = new Board();
  field = new Field();
  /** For the view to place. */
  analyse = html("a", { class: "button" }, "Analyse");
  #figures = html("dl");
  #banner = html("p", { class: "banner", role: "status" });
  /** @type {{ state?: State, time: number }} */
  #shown = { time: 0 };
  #stopDescent = () => {};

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
    const [before, sinceMs] = [this.#shown.state, performance.now() - this.#shown.time];
    const isNext =
      id === before?.id && seq === before.seq + 1 && move_count === before.move_count + 1;
    const isAnimated = isNext && sinceMs > CALM_MS;
    this.#shown = { state, time: performance.now() };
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
        ...(state.rules.attack ? { Attack: whole(state.attack) } : { Level: whole(state.level) }),
      });
      this.#showField(state, isAnimated && "field" in before ? before : null, sinceMs);
    }
    this.analyse.href = linkToAnalyse(state, state.rules);
    const hasWon = (/** @type {State} */ own) => "won" in own && own.won;
    const hasJustWon = before?.id === id && hasWon(state) && !hasWon(before) && !state.bot;
    this.announce(over ? "Game over" : hasJustWon ? "You made it! Play on." : "");
  }

  /**
   * @param {FieldState} state
   * @param {FieldState | null} before The state that it follows, if the move is to be animated.
   * @param {number} sinceMs
   */
  #showField(state, before, sinceMs) {
    this.#stopDescent();
    const land = () => this.field.show(state.rules, state, before && state.last);
    if (!before || !state.last || !state.bot || !allowsMotion()) return land();
    const ms = Math.min(DESCENT_SHARE * sinceMs, SLOWEST_DESCENT_MS);
    this.field.show(before.rules, before);
    this.#stopDescent = descend(this.field, before, state.last, ms, land);
  }

  /** @param {string} text Shown over the game; empty for nothing. */
  announce(text) {
    setText(this.#banner, text);
  }
}

/** @param {{ player: string | null, bot?: string | null, stopped_bot?: string }} game */
export function whoPlays({ player, bot, stopped_bot }) {
  const machine = bot ? `${bot} bot` : stopped_bot && `${stopped_bot} bot, stopped`;
  if (machine) return player ? `${player} (${machine})` : machine;
  return player || "Anonymous";
}
