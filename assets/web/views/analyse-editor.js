/**
 * What the editors of the two games have in common.
 *
 * @typedef {Record<string, HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>} Inputs By their fields' names.
 *
 * @typedef {object} Editor
 * @property {HTMLElement} picture
 * @property {Inputs} inputs Those that describe the position.
 * @property {Inputs} goals Those that say what to play for.
 * @property {HTMLElement[]} controls
 * @property {{ element: HTMLElement, clear: () => void, show: (view: any, query: object, signal: AbortSignal) => Promise<void> }} [extra] More findings.
 * @property {() => void} lock The text has changed, so the picture may not be edited until it is drawn again.
 * @property {() => void} blank The text cannot be read.
 * @property {(view: any) => void} draw
 * @property {(view: any) => object} search The fields that a query has unless the user says otherwise.
 * @property {(view: any, answer: any) => HTMLElement} list Gives the ranking.
 */

import { box, html } from "../lib/dom.js";

/** @type {[string, string][]} */
export const FORMATS = [
  ["", "Tile values"],
  ["exponents", "Exponents"],
  ["hex", "Hex"],
  ["bitboard", "Bitboard"],
];

/**
 * The fields of a request. An empty input is left out, and one with `data-json` is not text.
 * @param {Inputs} inputs
 */
export function valuesOf(inputs) {
  const given = Object.entries(inputs).filter(([, { value }]) => value.trim());
  const typed = (/** @type {string} */ text) => text === "true" || Number(text);
  return Object.fromEntries(
    given.map(([name, { value, dataset }]) => [
      name,
      "json" in dataset ? typed(value) : value.trim(),
    ]),
  );
}

/**
 * The API names fields where the page has labelled controls.
 * @param {string} detail
 * @param {Inputs} inputs
 */
export function inPageWords(detail, inputs) {
  const label = (/** @type {string} */ name) => inputs[name]?.ariaLabel ?? name;
  const choose = (/** @type {string} */ format) =>
    `choose “${new Map(FORMATS).get(format)}” under “${label("format")}”`;
  return detail
    .replace(/^missing field `(\w+)`.*/, (_, name) => `fill in “${label(name)}”`)
    .replace(/^(\w+):/, (_, name) => `${label(name)}:`)
    .replace(/(?:set|use|give|try) `?format`?=(\w+)`?/g, (_, format) => choose(format))
    .replace("leave `format` out", choose(""))
    .replace(/give `rows` and `cols`, or |, and other shapes need `rows` and `cols`/, "")
    .replace(/`([^`]*)`/g, (_, name) => `“${label(name)}”`);
}

/** A picture that gives way to a message while the text cannot be read. */
export class Picture {
  #banner = html("p", { class: "banner" });

  /** @param {HTMLElement} drawing */
  constructor(drawing) {
    this.element = box("stage", drawing, this.#banner);
  }

  /** @param {boolean} isReadable */
  setReadable(isReadable) {
    this.element.classList.toggle("unreadable", !isReadable);
    this.#banner.textContent = isReadable ? "" : "The text cannot be read";
  }
}
