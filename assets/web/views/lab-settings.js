/** The choices of the Lab's forms, which a reload keeps. */

import { recall, remember } from "../lib/memory.js";
import { select } from "../parts/controls.js";

/** @type {[string, string][]} */
export const DURATIONS = [
  ["10", "10 seconds"],
  ["60", "A minute"],
  ["300", "Five minutes"],
];

/**
 * @param {string} name Under which the choice is remembered.
 * @param {(string | [string, string])[]} options
 * @param {string} [byDefault] The first option, if left out.
 */
export function setting(name, options, byDefault) {
  const element = select(options, recall(`lab.${name}`) ?? byDefault);
  element.addEventListener("change", () => remember(`lab.${name}`, element.value));
  return element;
}
