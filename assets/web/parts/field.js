/**
 * A field of blocks, between its hold and its previews.
 * @import { Cell, FieldPosition, LastPlacement, Rules } from "../lib/types.js"
 * @typedef {{ cells: Cell[], kind: "best" | "other" | "faint" | "hinted", label?: string }} Outline
 */

import { allowsMotion, box, html, put, svg } from "../lib/dom.js";
import { STANDARD, cellsOf, shapeOf } from "../lib/pieces.js";

/** The rows above the field that are drawn, for a piece to spawn in. */
const HEADROOM = 2;
const MOST_PREVIEWS = 5;
const FLASH_MS = 260;

export class Field {
  #stack = svg("g");
  #marks = svg("g");
  #hold = box("rack");
  #previews = box("rack");
  #size = { width: 1, rows: 1 };
  well = svg("svg", { class: "well", role: "img" }, this.#stack, this.#marks);
  element = box("field", this.#hold, this.well, this.#previews);

  /**
   * @param {Rules} rules
   * @param {Pick<FieldPosition, "field" | "piece" | "queue" | "hold"> & { incoming?: number }} position
   * @param {LastPlacement | null} last The move whose cleared rows flash.
   */
  show(rules, { field, piece, queue, hold, incoming = 0 }, last = null) {
    const { width, height } = rules;
    const rows = Math.max(height + HEADROOM, field.length);
    this.#size = { width, rows };
    this.well.setAttribute("viewBox", `0 ${-rows} ${width} ${rows}`);
    this.element.style.setProperty("--shape", String(width / rows));
    this.well.ariaLabel = `Field, with ${piece} to place${incoming ? ` and ${incoming} rows incoming` : ""}: ${field.join(" ") || "empty"}`;
    const lines = [
      ...Array.from({ length: width - 1 }, (_, x) => `M${x + 1} 0V${-height}`),
      ...Array.from({ length: height }, (_, y) => `M0 ${-y - 1}H${width}`),
    ];
    put(
      this.#stack,
      svg("rect", { class: "floor", y: -height, width, height }),
      svg("path", { class: "grid", d: lines.join("") }),
      ...cellsOf(field).map(([x, y]) => square([x, y], field[field.length - 1 - y][x])),
      incoming > 0 && meter(incoming, height),
      ...(allowsMotion() ? (last?.cleared_rows ?? []) : []).map((y) => flash(y, width)),
    );
    this.mark([]);
    put(
      this.#hold,
      rack("Piece", rules, [piece]),
      rules.hold && rack("Hold", rules, hold ? [hold] : []),
    );
    put(this.#previews, queue.length > 0 && rack("Next", rules, queue.slice(0, MOST_PREVIEWS)));
  }

  /**
   * @param {Outline[]} outlines
   * @param {{ cells: Cell[], name: string }} [falling]
   */
  mark(outlines, falling) {
    put(
      this.#marks,
      ...outlines.map(outline),
      ...(falling?.cells.map((cell) => square(cell, falling.name)) ?? []),
    );
  }

  /**
   * @param {MouseEvent} event
   * @returns {Cell}
   */
  cellOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.well.getScreenCTM()?.inverse(),
    );
    const within = (/** @type {number} */ along, /** @type {number} */ count) =>
      Math.max(0, Math.min(Math.floor(along), count - 1));
    return [within(x, this.#size.width), within(-y, this.#size.rows)];
  }
}

/**
 * @param {Cell} cell
 * @param {string} name A piece's, or its first letter.
 */
function square([x, y], name) {
  const names = Object.keys(STANDARD);
  const colour = names.includes(name[0])
    ? names.indexOf(name[0])
    : name.charCodeAt(0) % names.length;
  return svg("rect", {
    class: /^[a-z]/i.test(name) ? `piece-${colour}` : "rubble",
    x: x + 0.04,
    y: -y - 0.96,
    width: 0.92,
    height: 0.92,
    rx: 0.14,
  });
}

/**
 * The rows that wait to rise, as a bar beside the field.
 * @param {number} rows
 * @param {number} most
 */
function meter(rows, most) {
  const height = Math.min(rows, most);
  return svg("rect", { class: "incoming", x: -0.4, y: -height, width: 0.3, height });
}

/**
 * @param {number} y
 * @param {number} width
 */
function flash(y, width) {
  const row = svg("rect", { class: "flash", y: -y - 1, width, height: 1 });
  row.animate({ opacity: [0.8, 0] }, FLASH_MS);
  return row;
}

/** @param {Outline} outline */
function outline({ cells, kind, label }) {
  const lacks = (/** @type {number} */ x, /** @type {number} */ y) =>
    !cells.some((cell) => cell[0] === x && cell[1] === y);
  const edges = cells.flatMap(([x, y]) => [
    lacks(x, y - 1) ? `M${x} ${-y}h1` : "",
    lacks(x, y + 1) ? `M${x} ${-y - 1}h1` : "",
    lacks(x - 1, y) ? `M${x} ${-y}v-1` : "",
    lacks(x + 1, y) ? `M${x + 1} ${-y}v-1` : "",
  ]);
  const [x, y] = cells[Math.floor(cells.length / 2)];
  return svg(
    "g",
    { class: `outline ${kind}` },
    svg("path", { class: "inside", d: cells.map(([x, y]) => `M${x} ${-y}h1v-1h-1z`).join("") }),
    svg("path", { class: "edge", d: edges.join("") }),
    label && svg("text", { x: x + 0.5, y: -y - 0.5 }, label),
  );
}

/**
 * @param {string} title
 * @param {Rules} rules
 * @param {string[]} names
 */
function rack(title, rules, names) {
  const picture = (/** @type {string} */ name) => {
    const { cells, width, height } = shapeOf(rules, name);
    const [across, up] = [Math.max(width, 4), Math.max(height, 2)];
    const viewBox = `${(width - across) / 2} ${-(height + up) / 2} ${across} ${up}`;
    return svg(
      "svg",
      { viewBox, role: "img", "aria-label": name },
      ...cells.map((cell) => square(cell, name)),
    );
  };
  return html(
    "div",
    { role: "group", "aria-label": title },
    html("span", {}, title),
    ...names.map(picture),
  );
}
