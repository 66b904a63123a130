/**
 * Edits rules as changes to a preset. The JSON is the rules; the controls are a view of its commonest keys.
 * @import { Rules } from "../lib/types.js"
 */

import { box, html } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { STANDARD } from "../lib/pieces.js";
import { PRESETS, card, labelled, select } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";

const FIRST = { preset: "research", height: 10 };

/** @param {object} changes */
function written(changes) {
  const lines = Object.entries(changes).map(
    ([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  return `{\n${lines.join(",\n")}\n}`;
}

/**
 * @param {AbortSignal} signal
 * @returns {{ element: HTMLElement, rules: () => string }} The server reads the text, and names any fault in it.
 */
export function rulesEditor(signal) {
  const notice = new Notice(signal);
  const json = html(
    "textarea",
    { rows: 6, spellcheck: "false" },
    recall("rules") ?? written(FIRST),
  );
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
  /** @type {Record<string, Rules>} */
  let presets = {};

  /** @returns {any} */
  function changes() {
    try {
      return Object(JSON.parse(json.value));
    } catch {
      return null;
    }
  }

  function showInControls() {
    remember("rules", json.value);
    const own = changes();
    notice.say(own ? "" : "the rules are not JSON yet");
    const base = presets[own?.preset ?? "modern"];
    if (!own || !base) return;
    const [rules, scoring] = [
      { ...base, ...own },
      { ...base.scoring, ...own.scoring },
    ];
    [preset.value, width.value, height.value] = [own.preset ?? "modern", rules.width, rules.height];
    [perPiece.value, rowPoints.value] = [scoring.per_piece, [scoring.rows].flat().join(", ")];
    for (const piece of pieces) piece.checked = [rules.pieces].flat().includes(piece.value);
  }

  /**
   * @param {HTMLElement} control
   * @param {(own: any) => object} change
   */
  function onChange(control, change) {
    control.addEventListener("change", () => {
      const own = changes();
      // Text that is half typed is not thrown away, unless a preset is chosen to start afresh.
      if (own || control === preset) json.value = written(change(own));
      showInControls();
    });
  }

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
  onChange(preset, () => ({ preset: preset.value }));
  onChange(width, (own) => ({ ...own, width: width.valueAsNumber }));
  onChange(height, (own) => ({ ...own, height: height.valueAsNumber }));
  onChange(rowPoints, (own) => ({ ...own, scoring: { ...own.scoring, rows: numbers() } }));
  onChange(perPiece, (own) => ({
    ...own,
    scoring: { ...own.scoring, per_piece: perPiece.valueAsNumber },
  }));
  onChange(boxes, (own) => ({ ...own, pieces: [...chosenPieces(), ...customPieces(own)] }));
  json.addEventListener("input", showInControls);
  const controls = box(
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
  controls.inert = true;
  notice.attempt(async () => {
    ({ presets } = await notice.insist("GET", "blocks/rules"));
    showInControls();
    controls.inert = false;
  });

  const example = html("code", {}, '{"name": "V", "shape": ["#.", "##"]}');
  const more = box(
    "column",
    labelled("As JSON", json),
    html(
      "p",
      { class: "quiet" },
      "Any rule can be set here. A piece of your own is ",
      example,
      ".",
    ),
  );
  return {
    element: card("Rules", box("pair", controls, more), notice.element),
    rules: () => json.value,
  };
}
