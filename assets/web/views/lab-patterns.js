/**
 * A bred player's patterns, as pictures.
 * @typedef {{ rows: string[], weight: number }} Pattern
 */

import { html, svg } from "../lib/dom.js";

/** @param {Pattern} pattern */
export function drawing({ rows, weight }) {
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
  return html(
    "li",
    { class: weight < 0 ? "disliked" : "liked" },
    picture,
    weight < 0 ? `−${-weight}` : `+${weight}`,
  );
}

/**
 * @param {string} file A player's, which the server has written or accepted.
 * @returns {Pattern[]}
 */
export function patternsIn(file) {
  return [...file.matchAll(/^\s*([+-]?\d+)\s+(\S+)\s*$/gm)].map(([, weight, rows]) => ({
    rows: rows.split("/"),
    weight: Number(weight),
  }));
}
