/**
 * Controls for the commonest keys of some rules.
 * @import { Presets } from "./lab-rule-names.js"
 */

import { box, html } from "../lib/dom.js";
import { STANDARD } from "../lib/pieces.js";
import { PRESETS, labelled, select } from "../parts/controls.js";
import { presetOf } from "./lab-rule-names.js";

/**
 * @param {Presets} presets
 * @param {(preset: string) => void} onPreset
 * @param {(edit: (changes: any) => object) => void} onEdit Is given a function from the changes so far to the new ones.
 */
export function ruleControls(presets, onPreset, onEdit) {
  const number = (/** @type {number} */ min, /** @type {number} */ max) =>
    html("input", { type: "number", min, max });
  const [preset, width, height, perPiece] = [
    select(PRESETS),
    number(4, 16),
    number(4, 40),
    number(0, 1e9),
  ];
  const rowPoints = html("input", { size: 16 });
  const pieces = Object.keys(STANDARD).map((value) => html("input", { type: "checkbox", value }));

  /** @param {any} changes */
  function show(changes) {
    const base = presets[presetOf(changes)];
    if (!base) return;
    const [rules, scoring] = [
      { ...base, ...changes },
      { ...base.scoring, ...changes.scoring },
    ];
    [preset.value, width.value, height.value] = [presetOf(changes), rules.width, rules.height];
    [perPiece.value, rowPoints.value] = [scoring.per_piece, [scoring.rows].flat().join(", ")];
    for (const piece of pieces) piece.checked = [rules.pieces].flat().includes(piece.value);
  }

  /**
   * @param {HTMLElement} control
   * @param {(own: any) => object} edit
   */
  const onInput = (control, edit) => control.addEventListener("input", () => onEdit(edit));
  const numbers = () =>
    rowPoints.value
      .split(/[ ,]+/)
      .filter(Boolean)
      .map((word) => (isNaN(Number(word)) ? word : Number(word)));
  const customPieces = (/** @type {any} */ own) =>
    [own.pieces ?? []].flat().filter((piece) => typeof piece === "object");
  const chosenPieces = () => pieces.filter(({ checked }) => checked).map(({ value }) => value);
  const boxes = html(
    "fieldset",
    {},
    html("legend", {}, "Pieces"),
    ...pieces.map((piece) => html("label", {}, piece, piece.value)),
  );
  preset.addEventListener("change", () => onPreset(preset.value));
  onInput(width, (own) => ({ ...own, width: width.valueAsNumber }));
  onInput(height, (own) => ({ ...own, height: height.valueAsNumber }));
  onInput(rowPoints, (own) => ({ ...own, scoring: { ...own.scoring, rows: numbers() } }));
  onInput(perPiece, (own) => ({
    ...own,
    scoring: { ...own.scoring, per_piece: perPiece.valueAsNumber },
  }));
  onInput(boxes, (own) => ({ ...own, pieces: [...chosenPieces(), ...customPieces(own)] }));
  const element = box(
    "column",
    box(
      "row",
      labelled("Start from", preset),
      labelled("Width", width),
      labelled("Height", height),
    ),
    boxes,
    box(
      "row",
      labelled("Points for 1, 2, 3 and 4 rows", rowPoints),
      labelled("For any piece", perPiece),
    ),
  );
  return { element, show };
}
