/**
 * How a piece moves under the keys. The server takes only the final placement, and checks that it
 * can be reached, so this follows `docs/reference/blocks-rules.md`.
 *
 * @import { Cell, Rules } from "./types.js"
 */

import { kicksOf } from "./kicks.js";

/** @type {Record<string, string[]>} */
export const STANDARD = {
  I: ["####"],
  O: ["##", "##"],
  T: [".#.", "###"],
  S: [".##", "##."],
  Z: ["##.", ".##"],
  J: ["#..", "###"],
  L: ["..#", "###"],
};

const ROOM_ABOVE = 20;
/** A spin is full if it took this try of a quarter turn, whatever its corners. */
const LAST_KICK = 4;
/** @type {Record<string, number>} */
export const QUARTERS = { cw: 1, half: 2, ccw: 3 };

/**
 * The filled cells of some rows, top first.
 * @param {string[]} rows
 * @returns {Cell[]}
 */
export function cellsOf(rows) {
  return rows.flatMap((row, index) =>
    [...row].flatMap((mark, x) =>
      mark === "." ? [] : [/** @type {Cell} */ ([x, rows.length - 1 - index])],
    ),
  );
}

/**
 * As it spawns, against the axes.
 * @param {Rules} rules
 * @param {string} name
 */
export function shapeOf(rules, name) {
  const custom = rules.pieces.find((piece) => typeof piece === "object" && piece.name === name);
  const cells = cellsOf(typeof custom === "object" ? custom.shape : (STANDARD[name] ?? []));
  const [left, bottom] = [Math.min(...cells.map(([x]) => x)), Math.min(...cells.map(([, y]) => y))];
  const [width, height] = [
    Math.max(...cells.map(([x]) => x)) + 1 - left,
    Math.max(...cells.map(([, y]) => y)) + 1 - bottom,
  ];
  return { cells: shifted(cells, -left, -bottom), width, height };
}

/**
 * @param {Cell[]} cells
 * @param {number} dx
 * @param {number} dy
 * @returns {Cell[]}
 */
function shifted(cells, dx, dy) {
  return cells.map(([x, y]) => [x + dx, y + dy]);
}

/** A piece in play. It turns within a square, whose lower left corner is at `#x` and `#y`. */
export class Mover {
  #facing = 0;
  #inSquare;
  #side;
  #x;
  #y;
  #isI;
  /** @type {{ byLastKick: boolean } | null} The last action, if it was a turn. */
  #lastTurn = null;

  /**
   * @param {Rules} rules
   * @param {string[]} field
   * @param {string} name
   */
  constructor(rules, field, name) {
    const { cells, width, height } = shapeOf(rules, name);
    this.rules = rules;
    this.field = field;
    this.name = name;
    this.#side = Math.max(width, height);
    const [left, bottom] = [
      Math.floor((this.#side - width) / 2),
      Math.ceil((this.#side - height) / 2),
    ];
    this.#inSquare = shifted(cells, left, bottom);
    this.#x = Math.floor((rules.width - width) / 2) - left;
    // A piece that is dropped starts above everything, wherever the rules would spawn another.
    const lowest =
      rules.movement === "drop"
        ? Math.max(field.length + bottom, rules.height - 1)
        : rules.height - 1;
    this.#y = lowest - bottom;
    this.#isI = name === "I" && width === 4 && height === 1;
  }

  get cells() {
    return shifted(this.#inSquare, this.#x, this.#y);
  }

  /** Where it would land. */
  get landing() {
    let cells = this.cells;
    while (this.#fits(shifted(cells, 0, -1))) cells = shifted(cells, 0, -1);
    return cells;
  }

  /** The spin that it would earn if it were dropped now. */
  get spin() {
    if (this.rules.movement === "drop" || !this.#lastTurn || !this.isResting) return "none";
    if (this.name !== "T" || !this.rules.pieces.includes("T"))
      return this.#isImmobile ? (this.rules.all_spin ?? "none") : "none";
    // Clockwise from the upper left, so that the two beside its point start at its facing.
    /** @type {Cell[]} */
    const corners = [
      [0, 2],
      [2, 2],
      [2, 0],
      [0, 0],
    ];
    const filled = shifted(corners, this.#x, this.#y).map((corner) => !this.#fits([corner]));
    if (filled.filter(Boolean).length < 3) return "none";
    const isFull =
      (filled[this.#facing] && filled[(this.#facing + 1) % 4]) || this.#lastTurn.byLastKick;
    return isFull ? "full" : "mini";
  }

  get #isImmobile() {
    const canGo = (/** @type {number} */ dx, /** @type {number} */ dy) =>
      this.#fits(shifted(this.cells, dx, dy));
    return !canGo(-1, 0) && !canGo(1, 0) && !canGo(0, 1);
  }

  get isResting() {
    return !this.#fits(shifted(this.cells, 0, -1));
  }

  /**
   * Makes one of a placement's `inputs`, and gives whether it could. A drop does not lock it.
   * @param {string} input
   */
  press(input) {
    if (input === "half" && !this.rules.half_turn) return false;
    if (input in QUARTERS) return this.#turn(QUARTERS[input]);
    if (input === "left" || input === "right") return this.#shift(input === "left" ? -1 : 1, 0);
    const rows = input === "drop" ? this.cells[0][1] - this.landing[0][1] : 1;
    return rows > 0 && this.#shift(0, -rows);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #shift(dx, dy) {
    const hasMoved = this.#become(this.#inSquare, dx, dy);
    if (hasMoved) this.#lastTurn = null;
    return hasMoved;
  }

  /** @param {number} quarters Clockwise. */
  #turn(quarters) {
    const [last, to] = [this.#side - 1, (this.#facing + quarters) % 4];
    let turned = this.#inSquare;
    for (let done = 0; done < quarters; done += 1) turned = turned.map(([x, y]) => [y, last - x]);
    const kicks = kicksOf(this.rules, this.name, this.#isI, this.#facing, to);
    const kick = [[0, 0], ...kicks].findIndex(([dx, dy]) => this.#become(turned, dx, dy));
    if (kick < 0) return false;
    [this.#facing, this.#lastTurn] = [to, { byLastKick: kick === LAST_KICK && quarters !== 2 }];
    return true;
  }

  /**
   * @param {Cell[]} inSquare
   * @param {number} dx
   * @param {number} dy
   */
  #become(inSquare, dx, dy) {
    if (!this.#fits(shifted(inSquare, this.#x + dx, this.#y + dy))) return false;
    [this.#inSquare, this.#x, this.#y] = [inSquare, this.#x + dx, this.#y + dy];
    return true;
  }

  /** @param {Cell[]} cells */
  #fits(cells) {
    const { field, rules } = this;
    return cells.every(([x, y]) => {
      const isInside = x >= 0 && x < rules.width && y >= 0 && y < rules.height + ROOM_ABOVE;
      const above = field.slice(0, Math.max(field.length - y, 0));
      const inTheWay = rules.movement === "drop" ? above : above.slice(-1);
      return isInside && inTheWay.every((row) => row[x] === ".");
    });
  }
}
