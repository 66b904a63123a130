/**
 * One move of a review, in a picture and in words.
 * @import { Judged, Standing, State } from "../lib/types.js"
 */

import { percent, whole } from "../lib/dom.js";
import { Board } from "../parts/board.js";
import { Field } from "../parts/field.js";
import { slideInWords } from "../parts/ranking.js";

/** A smaller loss is within the error of a chance. */
export const LEAST_LOSS = 0.01;

/**
 * The position and, in blocks, outlines of the move and of any better one.
 * @param {State} state
 * @param {Standing | Judged} step
 */
export function picture(state, step) {
  if ("board" in state) {
    const board = new Board();
    board.show(step.position.board);
    return board.element;
  }
  const field = new Field();
  field.show(state.rules, step.position);
  if ("move" in step && step.loss >= LEAST_LOSS) {
    field.mark([
      { cells: step.move.cells, kind: "other", label: "✕" },
      { cells: step.better.cells, kind: "best", label: "✓" },
    ]);
  } else if ("move" in step) field.mark([{ cells: step.move.cells, kind: "best" }]);
  return field.element;
}

/** @param {Judged} judged */
export function headline({ number, loss, blunder }) {
  const lost = loss >= LEAST_LOSS ? ` lost ${percent(loss)}` : "";
  return `Move ${whole(number)}${lost}${blunder ? ", a blunder" : ""}`;
}

/**
 * A line for the move and, if it was a mistake, one for the better move.
 * @param {Judged} judged
 */
export function comparison({
  move,
  better,
  loss,
  target,
  chance,
  best_chance,
  points,
  best_points,
}) {
  /**
   * @param {any} own
   * @param {string} mark
   * @param {number} ownChance
   * @param {number | null} ownPoints
   */
  const line = (own, mark, ownChance, ownPoints) => {
    const name = own.cells ? `${own.use_hold ? "hold, then " : ""}${mark}` : slideInWords(own);
    const prospect = own.cells
      ? `${percent(1 - ownChance)} risk of topping out`
      : `${percent(ownChance)} chance of ${target ?? "surviving"}`;
    return `${name}: ${prospect}${ownPoints === null ? "" : `, ${whole(ownPoints)} points to come`}`;
  };
  if (loss < LEAST_LOSS) return [`Played ${line(move, "as outlined", chance, points)}`];
  return [
    `Played ${line(move, "✕", chance, points)}`,
    `Better ${line(better, "✓", best_chance, best_points)}`,
  ];
}
