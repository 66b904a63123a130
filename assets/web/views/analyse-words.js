/**
 * A placement in words.
 * @import { Placement } from "../lib/types.js"
 */

import { QUARTERS } from "../lib/pieces.js";

const TURNS = ["", "turned right", "turned over", "turned left"];

/**
 * A piece's turns and its lower left corner tell any two placements apart.
 * @param {Placement} placement
 */
export function inWords({ piece, cells, lines, attack, spin, use_hold, inputs }) {
  const [column, row] = [0, 1].map((axis) => 1 + Math.min(...cells.map((cell) => cell[axis])));
  const quarters = inputs.reduce((sum, input) => sum + (QUARTERS[input] ?? 0), 0);
  const parts = [
    `${use_hold ? "Hold, then " : ""}${piece} at column ${column}, row ${row}`,
    TURNS[quarters % 4],
    spin !== "none" && "spin",
    lines > 0 && `clears ${lines}`,
    attack > 0 && `sends ${attack}`,
  ];
  return parts.filter(Boolean).join(", ");
}
