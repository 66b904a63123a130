/**
 * A bred player's weights, as pictures.
 * @typedef {{ rows: string[], weight: number }} Pattern
 * @typedef {{ patterns: Pattern[], height_weight?: number }} Weights
 */

import { html, svg } from "../lib/dom.js";

/** @param {Weights} weights */
export function drawings({ patterns, height_weight }) {
  const arrow = svg("path", { class: "empty", d: "M2 3.6V.4M.9 1.5 2 .4l1.1 1.1" });
  const height = svg("svg", { viewBox: "0 0 4 4", role: "img", "aria-label": "Height" }, arrow);
  return [...(height_weight ? [weighted(height, height_weight)] : []), ...patterns.map(drawing)];
}

/** @param {Pattern} pattern */
function drawing({ rows, weight }) {
  const cells = rows.flatMap((row, y) =>
    [...row].map(
      (mark, x) =>
        mark !== "?" &&
        svg("rect", {
          class: mark === "#" ? "filled" : "empty",
          x: x + 0.1,
          y: y + 0.1,
          width: 0.8,
          height: 0.8,
          rx: 0.12,
        }),
    ),
  );
  const viewBox = `${rows[0].length / 2 - 2} ${rows.length / 2 - 2} 4 4`;
  const picture = svg("svg", { viewBox, role: "img", "aria-label": rows.join(" / ") }, ...cells);
  return weighted(picture, weight);
}

/**
 * @param {SVGElement} picture
 * @param {number} weight
 */
function weighted(picture, weight) {
  return html(
    "li",
    { class: weight < 0 ? "disliked" : "liked" },
    picture,
    weight < 0 ? `−${-weight}` : `+${weight}`,
  );
}

/**
 * @param {string} file A player's, which the server has written or accepted.
 * @returns {Weights}
 */
export function weightsIn(file) {
  const patterns = [...file.matchAll(/^\s*([+-]?\d+)\s+([#.?/]+)\s*$/gm)].map(
    ([, weight, rows]) => ({
      rows: rows.split("/"),
      weight: Number(weight),
    }),
  );
  return { patterns, height_weight: Number(/^\s*([+-]?\d+)\s+height\s*$/im.exec(file)?.[1] ?? 0) };
}
