/**
 * The shifts that a blocked turn tries, as `docs/reference/blocks-rules.md` has them.
 * @import { Cell, Rules } from "./types.js"
 */

/** Those of a clockwise turn, or a half turn, from north, east, south and west. */
// prettier-ignore
const TABLES = /** @type {Record<string, Cell[][]>} */ ({
  srs: [
    [[-2, 0], [1, 0], [-2, -1], [1, 2]],
    [[-1, 0], [2, 0], [-1, 2], [2, -1]],
    [[2, 0], [-1, 0], [2, 1], [-1, -2]],
    [[1, 0], [-2, 0], [1, -2], [-2, 1]],
  ],
  srs_plus: [
    [[1, 0], [-2, 0], [-2, -1], [1, 2]],
    [[-1, 0], [2, 0], [-1, 2], [2, -1]],
    [[2, 0], [-1, 0], [2, 1], [-1, -2]],
    [[1, 0], [-2, 0], [1, -2], [-2, 1]],
  ],
  other: [
    [[-1, 0], [-1, 1], [0, -2], [-1, -2]],
    [[1, 0], [1, -1], [0, 2], [1, 2]],
    [[1, 0], [1, 1], [0, -2], [1, -2]],
    [[-1, 0], [-1, -1], [0, 2], [-1, 2]],
  ],
  half: [
    [[0, 1], [1, 1], [-1, 1], [1, 0], [-1, 0]],
    [[1, 0], [1, 2], [1, 1], [0, 2], [0, 1]],
    [[0, -1], [-1, -1], [1, -1], [-1, 0], [1, 0]],
    [[-1, 0], [-1, 2], [-1, 1], [0, 2], [0, 1]],
  ],
});

/**
 * @param {Rules} rules
 * @param {string} name The piece's.
 * @param {boolean} isI
 * @param {number} from A facing, counted clockwise from north.
 * @param {number} to
 * @returns {Cell[]}
 */
export function kicksOf({ movement, kicks }, name, isI, from, to) {
  if (movement === "no_kicks") return [];
  const turn = "NESW"[from] + "NESW"[to];
  const own = kicks?.own[name]?.[turn] ?? kicks?.own["*"]?.[turn];
  if (own) return own;
  const table = TABLES[isI ? (kicks?.i ?? "srs") : "other"];
  if (to === (from + 1) % 4) return table[from];
  if (to === (from + 2) % 4) {
    const count = { none: 0, short: 1 }[kicks?.half_turn ?? ""] ?? (isI ? 1 : Infinity);
    return TABLES.half[from].slice(0, count);
  }
  return table === TABLES.srs
    ? table[to].map(([dx, dy]) => [-dx, -dy])
    : table[(4 - from) % 4].map(([dx, dy]) => [-dx, dy]);
}
