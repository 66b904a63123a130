/**
 * Edits a field of blocks, as text or by painting.
 * @import { Answer, Cell, FieldView, Placement } from "../lib/types.js"
 */

import { request } from "../lib/api.js";
import { box, html } from "../lib/dom.js";
import { PRESETS, button, labelled, select } from "../parts/controls.js";
import { Field } from "../parts/field.js";
import { ranking } from "../parts/ranking.js";
import { PerfectClears } from "./analyse-clears.js";
import { Picture, valuesOf } from "./analyse-editor.js";
import { inWords } from "./analyse-words.js";

const MOST_PLACEMENTS = 8;
const NODES = 2_000_000;

/**
 * @param {() => void} onEdit
 * @param {import("../parts/notice.js").Notice} notice
 * @returns {import("./analyse-editor.js").Editor}
 */
export function fieldEditor(onEdit, notice) {
  const drawing = new Field();
  const picture = new Picture(drawing.element);
  const field = html(
    "textarea",
    { rows: 4, spellcheck: "false" },
    "##........\n#...######\n##.#######",
  );
  const text = (/** @type {string} */ value, /** @type {number} */ size) =>
    html("input", { value, size, autocapitalize: "characters" });
  const count = () => html("input", { type: "number", min: 0, "data-json": true });
  const [piece, queue, hold, level, combo, incoming, page] = [
    text("T", 3),
    text("IOSZL", 8),
    text("", 3),
    count(),
    count(),
    count(),
    count(),
  ];
  const rules = html("input", {
    list: "presets",
    placeholder: "modern",
    size: 9,
    autocapitalize: "none",
  });
  const backToBack = select([
    ["", "No"],
    ["true", "Yes"],
  ]);
  backToBack.dataset.json = "";
  /** @type {FieldView | null} */
  let shown = null;
  let isLocked = true;

  // A game's link has its rules in full, where a preset's name is easier to read.
  notice.attempt(async () => {
    const { presets } = await notice.insist("GET", "blocks/rules");
    rules.value =
      PRESETS.find((name) => JSON.stringify(presets[name]) === rules.value) ?? rules.value;
  });
  onStroke(drawing, (first) => {
    const view = shown;
    if (isLocked || !view) return null;
    const mark = (view.field.at(-1 - first[1])?.[first[0]] ?? ".") === "." ? "#" : ".";
    return (cell) => {
      if (isLocked) return;
      const own = shown ?? view;
      own.field = painted(own, cell, mark);
      [field.value, page.value] = [own.field.join("\n"), ""];
      drawing.show(own.rules, own);
      onEdit();
    };
  });
  /** A fumen that names its pieces brings them along, in place of those that were there. */
  async function takePieces() {
    if (!field.value.includes("115")) return;
    const body = valuesOf({ field, page, rules });
    const view = await request("POST", "blocks/position", { body }).catch(() => null);
    if (!view || body.field !== field.value.trim()) return;
    piece.value = view.piece;
    if (view.queue.length > 0) [queue.value, hold.value] = [view.queue.join(""), view.hold ?? ""];
    onEdit();
  }
  for (const input of [field, page]) input.addEventListener("input", takePieces);
  const clear = button("Clear", () => {
    field.value = page.value = "";
    onEdit();
  });
  const scoring = box(
    "row",
    labelled("Level", level),
    labelled("Combo", combo),
    labelled("Back to back", backToBack),
    labelled("Incoming", incoming),
    labelled("Fumen page", page),
  );
  return {
    picture: box("screen edited pinned", picture.element),
    inputs: {
      field,
      piece,
      queue,
      hold,
      rules,
      level,
      combo,
      back_to_back: backToBack,
      incoming,
      page,
    },
    extra: new PerfectClears(),
    goals: {},
    controls: [
      labelled("Field", field),
      box(
        "row",
        labelled("Piece", piece),
        labelled("Next", queue),
        labelled("Hold", hold),
        labelled("Rules", rules),
        clear,
      ),
      html("details", {}, html("summary", {}, "More"), scoring),
      html("datalist", { id: "presets" }, ...PRESETS.map((value) => html("option", { value }))),
      html(
        "p",
        { class: "quiet" },
        "Paste rows or a fumen, or drag over the field to fill or empty its cells.",
      ),
    ],
    lock: () => (isLocked = true),
    blank() {
      if (shown)
        drawing.show(shown.rules, { field: [], piece: shown.piece, queue: [], hold: null });
      picture.setReadable(false);
      isLocked = true;
    },
    draw(/** @type {FieldView} */ view) {
      [shown, isLocked] = [view, false];
      drawing.show(view.rules, view);
      picture.setReadable(true);
    },
    search: () => ({ nodes: NODES }),
    list: (_view, answer) => placements(answer, drawing),
  };
}

/**
 * Follows a pointer that is pressed on a field, through every cell on its way.
 * @param {Field} drawing
 * @param {(first: Cell) => ((cell: Cell) => void) | null} begin Gives what to do to each cell.
 */
function onStroke(drawing, begin) {
  /** @type {{ last: Cell, paint: (cell: Cell) => void } | null} */
  let stroke = null;
  drawing.well.addEventListener("pointerdown", (event) => {
    const last = drawing.cellOf(event);
    const paint = event.button === 0 && begin(last);
    if (!paint) return;
    stroke = { last, paint };
    drawing.well.setPointerCapture(event.pointerId);
    paint(last);
  });
  drawing.well.addEventListener("pointermove", (event) => {
    if (!stroke) return;
    const [[x, y], to] = [stroke.last, drawing.cellOf(event)];
    const [dx, dy] = [to[0] - x, to[1] - y];
    const steps = Math.max(Math.abs(dx), Math.abs(dy));
    for (let step = 1; step <= steps; step += 1) {
      stroke.paint([x + Math.round((dx * step) / steps), y + Math.round((dy * step) / steps)]);
    }
    stroke.last = to;
  });
  for (const name of ["pointerup", "pointercancel"])
    drawing.well.addEventListener(name, () => (stroke = null));
}

/**
 * The field's rows with one cell changed, unless that would fill a row, which no game can have.
 * @param {FieldView} view
 * @param {Cell} cell
 * @param {string} mark
 */
function painted({ field, rules }, [x, y], mark) {
  const [rows, empty] = [[...field], ".".repeat(rules.width)];
  while (rows.length <= y) rows.unshift(empty);
  const row = rows[rows.length - 1 - y];
  rows[rows.length - 1 - y] = row.slice(0, x) + mark + row.slice(x + 1);
  if (!rows[rows.length - 1 - y].includes(".")) return field;
  while (rows[0] === empty) rows.shift();
  return rows;
}

/**
 * @param {Answer<Placement>} answer
 * @param {Field} drawing Outlines the one that is chosen.
 */
function placements(answer, drawing) {
  /** @param {Placement} move @param {number} place */
  const describe = (move, place) => {
    const kind = place ? "other" : "best";
    const choose = () => drawing.mark([{ cells: move.cells, kind, label: String(place + 1) }]);
    if (place === 0) choose();
    return button(`${place + 1}. ${inWords(move)}`, choose, {
      class: "plain",
      onfocus: choose,
      onpointerenter: choose,
    });
  };
  return ranking(answer, describe, MOST_PLACEMENTS);
}
