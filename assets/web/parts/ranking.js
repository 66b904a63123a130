/**
 * A bot's moves, best first, each with a bar for its worth.
 * @import { Answer } from "../lib/types.js"
 */

import { box, html, whole } from "../lib/dom.js";
import { table, tableRow } from "./controls.js";

/** @type {Record<string, string>} */
const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };

/** @param {string} direction */
export function slideInWords(direction) {
  return `${ARROWS[direction]} ${direction}`;
}

/**
 * @template {{ value: number }} Ranked
 * @param {Answer<Ranked>} answer
 * @param {(move: Ranked, place: number) => import("../lib/dom.js").Child} describe
 * @param {number} most
 */
export function ranking(
  { moves, bot, unit, depth, nodes, elapsed_ms },
  describe,
  most = moves.length,
) {
  if (moves.length === 0) return html("p", {}, "No move is legal: the game is over.");
  const shown = moves.slice(0, most);
  const [best, least] = [moves[0].value, shown[shown.length - 1].value];
  const row = (/** @type {Ranked} */ move, /** @type {number} */ place) => {
    const bar = box("bar");
    bar.style.width = `${best === least ? 100 : 8 + (92 * (move.value - least)) / (best - least)}%`;
    return tableRow(describe(move, place), worth(move.value), bar);
  };
  const count =
    shown.length < moves.length ? `The best ${shown.length} of ${moves.length} moves. ` : "";
  const search = `The ${bot} bot looked ${depth} deep at ${whole(nodes)} positions, in ${elapsed_ms.toFixed(1)}\u00a0ms.`;
  return box(
    "ranking",
    table(["Move", `Worth (${unit.replace("_", " ")})`, "Compared"], shown.map(row)),
    html("p", { class: "quiet" }, count, search),
  );
}

/**
 * A bot's value, which may be of any size.
 * @param {number} number
 */
function worth(number) {
  return Math.abs(number) >= 1000 ? whole(number) : number.toFixed(Math.abs(number) < 10 ? 4 : 1);
}
