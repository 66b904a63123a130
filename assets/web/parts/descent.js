/**
 * Shows a piece on its way down, by the keys that the server says place it.
 * @import { LastPlacement, Rules } from "../lib/types.js"
 */

import { Mover } from "../lib/pieces.js";

/**
 * @param {import("./field.js").Field} picture It shows the field from before the move.
 * @param {{ rules: Rules, field: string[] }} before
 * @param {LastPlacement} last
 * @param {number} ms How long it takes.
 * @param {() => void} onLanded
 * @returns {() => void} Stops it where it is.
 */
export function descend(picture, { rules, field }, { piece, inputs, cells }, ms, onLanded) {
  const mover = new Mover(rules, field, piece);
  const path = [mover.cells];
  for (const input of inputs.slice(0, -1)) {
    mover.press(input);
    path.push(mover.cells);
  }
  while (mover.press("down")) path.push(mover.cells);

  const start = performance.now();
  let frame = 0;
  function draw() {
    const step = path[Math.floor(((performance.now() - start) / ms) * path.length)];
    if (!step) return onLanded();
    picture.mark([{ cells, kind: "best" }], { cells: step, name: piece });
    frame = requestAnimationFrame(draw);
  }
  draw();
  return () => cancelAnimationFrame(frame);
}
