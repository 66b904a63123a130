/**
 * The perfect clears of a position, to step through. It shows only when there are some.
 * @import { FieldView, Placement } from "../lib/types.js"
 * @typedef {{ moves: (Placement & { field: string[] })[], fumen: string | null }} Solution
 */

import { Problem, request } from "../lib/api.js";
import { box, html, put, setText } from "../lib/dom.js";
import { card, labelled, select } from "../parts/controls.js";
import { Field } from "../parts/field.js";
import { inWords } from "./analyse-words.js";

const NODES = 1_000_000;

export class PerfectClears {
  element = box("column");

  clear() {
    put(this.element);
  }

  /**
   * @param {FieldView} view
   * @param {object} query The fields that it was read from.
   * @param {AbortSignal} signal
   */
  async show(view, query, signal) {
    if (view.incoming > 0) return;
    const options = { body: { ...query, nodes: NODES }, signal };
    try {
      /** @type {{ solutions: Solution[] }} */
      const { solutions } = await request("POST", "blocks/perfect-clear", options);
      if (solutions.length > 0) put(this.element, stepper(view, solutions));
    } catch (refusal) {
      // The ranking stands, even if it has used up the visitor's quota.
      if (!(refusal instanceof Problem)) throw refusal;
      const words = `Perfect clears were not looked for: ${refusal.message}`;
      put(this.element, html("p", { class: "quiet" }, words));
    }
  }
}

/**
 * @param {FieldView} view
 * @param {Solution[]} solutions
 */
function stepper(view, solutions) {
  const [drawing, words] = [new Field(), html("p", { role: "status" })];
  const choice = select(
    solutions.map(({ moves }, place) => [
      String(place),
      `${place + 1}: ${moves.map(({ piece }) => piece).join(" ")}`,
    ]),
    "0",
  );
  const step = html("input", { type: "range", min: 1, value: 1 });
  const fumen = html("input", { readonly: true, onfocus: () => fumen.select() });

  function draw() {
    const solution = solutions[Number(choice.value)];
    const { moves } = solution;
    step.max = String(moves.length);
    const number = Number(step.value);
    const [move, field] = [moves[number - 1], moves[number - 2]?.field ?? view.field];
    const height = moves.reduce((sum, { lines }) => sum + lines, 0);
    drawing.show(
      { ...view.rules, height, hold: false },
      { field, piece: move.piece, queue: [], hold: null },
    );
    drawing.mark([], { cells: move.cells, name: move.piece });
    setText(words, `${number} of ${moves.length}. ${inWords(move)}`);
    fumen.value = solution.fumen ?? "";
  }
  for (const input of [choice, step]) input.addEventListener("input", draw);
  draw();
  const controls = box(
    "row",
    labelled("Solution", choice),
    labelled("Move", step),
    solutions[0].fumen && labelled("Fumen", fumen),
  );
  return card("Perfect clears", box("solution", drawing.element), words, controls);
}
