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
  const other = "move" in step && alternative(step);
  if (other) {
    field.mark([
      { cells: step.move.cells, kind: "other", label: "✕" },
      { cells: other.cells, kind: "best", label: "✓" },
    ]);
  } else if ("move" in step) field.mark([{ cells: step.move.cells, kind: "best" }]);
  return field.element;
}

/**
 * The move to show beside the one that was played. Most moves of blocks risk nothing, so there it is the bot's.
 * @param {Judged} judged
 */
function alternative({ loss, better, best, cost }) {
  return loss >= LEAST_LOSS ? better : best.cells && cost > 0 && best;
}

/** @param {Judged} judged */
export function headline({ number, loss, blunder, move, points }) {
  const measure = points !== null && !move.cells ? " of the expected score" : "";
  const lost = loss >= LEAST_LOSS ? ` lost ${percent(loss)}${measure}` : "";
  return `Move ${whole(number)}${lost}${blunder ? ", a blunder" : ""}`;
}

/**
 * A line for the move, and one for any alternative.
 * @param {Judged} judged
 */
export function comparison(judged) {
  const { move, loss, target, chance, best_chance, points, best_points } = judged;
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
    return `${name} (${prospect}${ownPoints === null ? "" : `, ${whole(ownPoints)} points to come`})`;
  };
  const other = alternative(judged);
  if (!other) return [`Played: ${line(move, "as outlined", chance, points)}`];
  return [
    `Played: ${line(move, "✕", chance, points)}`,
    `${loss >= LEAST_LOSS ? "Better" : "The bot's choice"}: ${line(other, "✓", best_chance, best_points)}`,
  ];
}
