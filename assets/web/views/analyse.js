/**
 * A position that can be edited or pasted, with its moves ranked. The server reads it, so every
 * form that the API takes works here.
 *
 * @import { Answer, BoardView, FieldView, Placement, RankedSlide } from "../lib/types.js"
 *
 * @typedef {object} Editor
 * @property {HTMLElement} picture
 * @property {Record<string, HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>} inputs By their fields' names.
 * @property {HTMLElement[]} controls
 * @property {(view: any, answer: any) => HTMLElement} show Draws the position, and gives the ranking.
 */

import { gameIn, linkTo, showInAddress } from "../lib/address.js";
import { sleep } from "../lib/api.js";
import { box, html, put } from "../lib/dom.js";
import { Board } from "../parts/board.js";
import { PRESETS, button, card, labelled, listBots, select } from "../parts/controls.js";
import { Field } from "../parts/field.js";
import { Notice } from "../parts/notice.js";
import { ranking, slideInWords } from "../parts/ranking.js";
import { analyseFrame } from "./analyse-frame.js";

const TYPING_PAUSE_MS = 250;
const MOST_PLACEMENTS = 8;
const LARGEST_TILE = 131072;

/** @type {import("../lib/types.js").View} */
export function analyse(fields, signal) {
  const [game, notice, moves] = [gameIn(fields), new Notice(signal), box("column")];
  const editor = (game === "2048" ? boardEditor : fieldEditor)(() => update(0));
  const bot = select([fields.get("bot") ?? "auto"]);
  const inputs = Object.entries(editor.inputs);
  if (inputs.some(([name]) => fields.has(name))) {
    for (const [name, input] of inputs) input.value = fields.get(name) ?? "";
  }
  let latest = new AbortController();

  /** @param {number} delayMs */
  function update(delayMs) {
    latest.abort();
    latest = new AbortController();
    const own = AbortSignal.any([signal, latest.signal]);
    notice.attempt(async () => {
      await sleep(delayMs, own);
      const given = inputs
        .map(([name, { value }]) => [name, value.trim()])
        .filter(([, value]) => value);
      const body = Object.fromEntries(given);
      showInAddress(
        linkTo("analyse", { game, ...body, bot: bot.value === "auto" ? "" : bot.value }),
      );
      moves.classList.add("stale");
      const view = await notice.insist("POST", `${game}/position`, { body, signal: own });
      const answer = await notice.insist("POST", `${game}/best-move`, {
        body: { ...body, bot: bot.value },
        signal: own,
      });
      put(moves, editor.show(view, answer));
      moves.classList.remove("stale");
    });
  }

  const settings = card("Position", ...editor.controls, notice.element);
  settings.addEventListener("input", () => update(TYPING_PAUSE_MS));
  bot.addEventListener("change", () => update(0));
  notice.attempt(() => listBots(bot, game, notice, bot.value));
  update(0);
  const beside = box("column", settings, card("Moves", box("row", labelled("Bot", bot)), moves));
  return analyseFrame(
    game === "2048" ? "2048 position" : "Blocks position",
    box("split", editor.picture, beside),
  );
}

/**
 * @param {() => void} onEdit
 * @returns {Editor}
 */
function boardEditor(onEdit) {
  const picture = new Board();
  const board = html(
    "textarea",
    { rows: 4, spellcheck: "false" },
    "512,256,64,8\n4,32,16,2\n0,4,2,0\n0,0,2,0",
  );
  const format = select([
    ["", "Tile values"],
    ["exponents", "Exponents"],
    ["hex", "Hex"],
    ["bitboard", "Bitboard"],
  ]);
  /** @type {number[][]} */
  let shown = [];

  /** @param {number[][]} tiles */
  function write(tiles) {
    [shown, board.value, format.value] = [tiles, tiles.map((row) => row.join(",")).join("\n"), ""];
    onEdit();
  }

  picture.element.addEventListener("click", (event) => {
    if (shown.length === 0) return;
    const { row, col } = picture.placeOf(event, shown);
    const tile = shown[row][col];
    shown[row][col] = event.shiftKey || tile >= LARGEST_TILE ? 0 : 2 * tile || 2;
    write(shown);
  });
  const clear = button(
    "Clear",
    () => shown.length && write(shown.map((row, y) => row.map((_, x) => (x + y ? 0 : 2)))),
  );
  return {
    picture: box("screen edited", picture.element),
    inputs: { board, format },
    controls: [
      labelled("Board", board),
      box("row", labelled("Written as", format), clear),
      html(
        "p",
        { class: "quiet" },
        "Paste rows, JSON or a saved game. Tap a cell to double it; with Shift, to empty it.",
      ),
    ],
    show(/** @type {BoardView} */ view, /** @type {Answer<RankedSlide>} */ answer) {
      picture.show((shown = view.board));
      return ranking(answer, ({ move }) => slideInWords(move));
    },
  };
}

/**
 * @param {() => void} onEdit
 * @returns {Editor}
 */
function fieldEditor(onEdit) {
  const picture = new Field();
  const field = html(
    "textarea",
    { rows: 4, spellcheck: "false" },
    "##........\n#...######\n##.#######",
  );
  const text = (/** @type {string} */ value, /** @type {number} */ size) =>
    html("input", { value, size, autocapitalize: "characters" });
  const [piece, queue, hold] = [text("T", 3), text("IOSZL", 8), text("", 3)];
  const rules = html("input", {
    list: "presets",
    placeholder: "modern",
    size: 9,
    autocapitalize: "none",
  });
  /** @type {FieldView | null} */
  let shown = null;

  picture.well.addEventListener("click", (event) => {
    if (!shown) return;
    const [x, y] = picture.cellOf(event);
    const [rows, empty] = [shown.field, ".".repeat(shown.rules.width)];
    while (rows.length <= y) rows.unshift(empty);
    const row = rows[rows.length - 1 - y];
    rows[rows.length - 1 - y] = row.slice(0, x) + (row[x] === "." ? "#" : ".") + row.slice(x + 1);
    while (rows[0] === empty) rows.shift();
    field.value = rows.join("\n");
    onEdit();
  });
  return {
    picture: box("screen edited", picture.element),
    inputs: { field, piece, queue, hold, rules },
    controls: [
      labelled("Field", field),
      box(
        "row",
        labelled("Piece", piece),
        labelled("Next", queue),
        labelled("Hold", hold),
        labelled("Rules", rules),
      ),
      html("datalist", { id: "presets" }, ...PRESETS.map((value) => html("option", { value }))),
      html("p", { class: "quiet" }, "Paste rows or a fumen, or tap a cell to fill or empty it."),
    ],
    show(/** @type {FieldView} */ view, /** @type {Answer<Placement>} */ answer) {
      /** @param {number} place */
      const outline = (place) =>
        picture.mark([
          {
            cells: answer.moves[place].cells,
            kind: place ? "other" : "best",
            label: String(place + 1),
          },
        ]);
      picture.show(view.rules, (shown = view));
      if (answer.moves.length) outline(0);
      const describe = (/** @type {Placement} */ move, /** @type {number} */ place) => {
        const onpoint = () => outline(place);
        return button(`${place + 1}. ${inWords(move)}`, onpoint, {
          class: "plain",
          onfocus: onpoint,
          onpointerenter: onpoint,
        });
      };
      return ranking(answer, describe, MOST_PLACEMENTS);
    },
  };
}

/** @param {Placement} placement */
function inWords({ piece, cells, lines, spin, use_hold }) {
  const feats = [spin !== "none" && "spin", lines > 0 && `clears ${lines}`].filter(Boolean);
  return [`${use_hold ? "Hold, then " : ""}${piece} at column ${cells[0][0] + 1}`, ...feats].join(
    ", ",
  );
}
