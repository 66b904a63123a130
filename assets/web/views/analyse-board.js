/**
 * Edits a 2048 board, as text or from a palette of tiles.
 * @import { Answer, BoardView, RankedSlide } from "../lib/types.js"
 */

import { box, html } from "../lib/dom.js";
import { Board } from "../parts/board.js";
import { button, labelled, select } from "../parts/controls.js";
import { ranking, slideInWords } from "../parts/ranking.js";
import { FORMATS, Picture } from "./analyse-editor.js";

const TILES = Array.from({ length: 17 }, (_, power) => 2 << power);
/** Boards of up to this many cells are solved, and are too small for 2048. */
const SMALL_CELLS = 9;
const LARGEST_TARGET = 2 ** 40;
/** More than the search can spend before it is cancelled. */
const NODES = 1e12;

/**
 * @param {() => void} onEdit
 * @returns {import("./analyse-editor.js").Editor}
 */
export function boardEditor(onEdit) {
  const drawing = new Board();
  const picture = new Picture(drawing.element);
  const board = html(
    "textarea",
    { rows: 4, spellcheck: "false" },
    "512,256,64,8\n4,32,16,2\n0,4,2,0\n0,0,2,0",
  );
  const format = select(FORMATS);
  const odds = html("input", {
    type: "number",
    min: 0,
    max: 1,
    step: "any",
    placeholder: "0.1",
    "data-json": true,
  });
  const target = select([["", "The next big tile"], ...TILES.slice(2).map(String)]);
  target.dataset.json = "";
  let [tiles, isLocked, brush] = [Array.from({ length: 4 }, () => [0, 0, 0, 0]), true, 2];

  function write() {
    [board.value, format.value] = [tiles.map((row) => row.join(",")).join("\n"), ""];
    draw(tiles);
    onEdit();
  }

  /** @param {number[][]} own */
  function draw(own) {
    [tiles, isLocked] = [own, false];
    drawing.show(tiles);
    picture.setReadable(true);
  }

  drawing.element.addEventListener("click", (event) => {
    if (isLocked) return;
    const { row, col } = drawing.placeOf(event, tiles);
    tiles[row][col] = tiles[row][col] === brush ? 0 : brush;
    write();
  });
  const emptied = () => tiles.map((row) => row.map(() => 0));
  const clear = button("Clear", () => {
    tiles = emptied();
    write();
  });
  return {
    picture: box(
      "screen edited",
      picture.element,
      palette((tile) => (brush = tile)),
    ),
    inputs: { board, format, four_probability: odds },
    goals: { target },
    controls: [
      labelled("Board", board),
      box("row", labelled("Written as", format), labelled("Chance of a 4", odds), clear),
      html(
        "p",
        { class: "quiet" },
        "Paste rows, JSON or a saved game. Or pick a tile under the board, and tap cells to set it.",
      ),
    ],
    lock: () => (isLocked = true),
    blank() {
      drawing.show(emptied());
      picture.setReadable(false);
      isLocked = true;
    },
    draw: (/** @type {BoardView} */ view) => draw(view.board),
    search(/** @type {BoardView} */ view) {
      const cells = view.board.flat();
      const least = cells.length <= SMALL_CELLS ? 2 ** cells.length : 2048;
      const target = Math.max(least, 2 * Math.max(...cells));
      return { nodes: NODES, target: target <= LARGEST_TARGET ? target : undefined };
    },
    list(/** @type {BoardView} */ view, /** @type {Answer<RankedSlide>} */ answer) {
      if (!view.board.flat().some(Boolean))
        return html("p", {}, "Pick a tile under the board, and tap a cell.");
      return ranking(answer, ({ move }) => slideInWords(move));
    },
  };
}

/** @param {(tile: number) => void} onPick */
function palette(onPick) {
  const buttons = [0, ...TILES].map((tile) => {
    const own = button(tile ? String(tile) : "Empty", () => {
      for (const other of buttons) other.ariaPressed = String(other === own);
      onPick(tile);
    });
    own.ariaPressed = String(tile === 2);
    return own;
  });
  return html("div", { class: "palette", role: "group", "aria-label": "Tile to set" }, ...buttons);
}
