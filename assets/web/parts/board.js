/**
 * A 2048 board. The server lists each tile that moved, so the animation knows no rule.
 * @import { LastSlide, Place } from "../lib/types.js"
 */

import { allowsMotion, html, put } from "../lib/dom.js";

const SLIDE_MS = 90;
const POP_MS = 110;

export class Board {
  element = html("div", { class: "board", role: "img" });

  /**
   * @param {number[][]} board
   * @param {LastSlide | null} last The move to animate.
   */
  show(board, last = null) {
    const [rows, cols] = [board.length, board[0].length];
    this.element.style.setProperty("--rows", String(rows));
    this.element.style.setProperty("--cols", String(cols));
    this.element.ariaLabel = `Board: ${board.map((row) => row.join(" ")).join(", ")}`;
    const each = (/** @type {(value: number, place: Place) => HTMLElement} */ make) =>
      board.flatMap((values, row) => values.map((value, col) => make(value, { row, col })));
    const tiles = each(tile);
    put(
      this.element,
      ...each((_, place) => tile(0, place)),
      ...tiles.filter((own) => own.textContent),
    );
    if (last && allowsMotion()) this.#animate(last, ({ row, col }) => tiles[row * cols + col]);
  }

  /**
   * @param {LastSlide} last
   * @param {(place: Place) => HTMLElement} tileAt
   */
  #animate({ slides, spawn }, tileAt) {
    const afterSlide = /** @type {const} */ ({
      duration: POP_MS,
      delay: SLIDE_MS,
      fill: "backwards",
    });
    for (const { from, to, value, merged } of slides) {
      const mover = merged ? tile(value, to) : tileAt(to);
      const translate = [`${100 * (from.col - to.col)}% ${100 * (from.row - to.row)}%`, "0 0"];
      const slide = mover.animate({ translate }, { duration: SLIDE_MS, easing: "ease-out" });
      if (!merged) continue;
      // The two halves show until they meet. One that stood still is in no slide.
      const isAlone =
        slides.filter((other) => other.to.row === to.row && other.to.col === to.col).length === 1;
      const halves = isAlone ? [tile(value, to), mover] : [mover];
      tileAt(to).before(...halves);
      slide.onfinish = () => halves.forEach((half) => half.remove());
      tileAt(to).animate(
        { opacity: [0, 1, 1], scale: [1, 1.14, 1], offset: [0, 0.01, 1] },
        afterSlide,
      );
    }
    tileAt(spawn).animate({ scale: [0, 1] }, afterSlide);
  }

  /**
   * @param {MouseEvent} event
   * @param {number[][]} board
   * @returns {Place}
   */
  placeOf({ clientX, clientY }, board) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const index = (/** @type {number} */ share, /** @type {number} */ count) =>
      Math.max(0, Math.min(Math.floor(share * count), count - 1));
    return {
      row: index((clientY - top) / height, board.length),
      col: index((clientX - left) / width, board[0].length),
    };
  }
}

/**
 * @param {number} value 0 is an empty cell.
 * @param {Place} place
 */
function tile(value, { row, col }) {
  const text = value ? String(value) : "";
  const element = html("div", { class: value ? "tile" : "hollow" }, text);
  element.style.gridArea = `${row + 1} / ${col + 1}`;
  if (value) {
    element.style.setProperty("--power", String(Math.log2(value)));
    element.style.setProperty("--digits", String(text.length));
  }
  return element;
}
