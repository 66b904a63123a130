/**
 * Names rules by their preset and their changes to it.
 * @typedef {Record<string, import("../lib/types.js").Rules>} Presets
 */

export const DEFAULT_PRESET = "modern";

/**
 * Rules as they are written: a preset's name, or changes to one in JSON.
 * @param {string} text
 * @param {Presets} presets
 * @returns {any} The changes, or null if the text is neither.
 */
export function changesIn(text, presets) {
  if (Object.hasOwn(presets, text.toLowerCase())) return { preset: text };
  try {
    const changes = JSON.parse(text);
    return isObject(changes) ? changes : null;
  } catch {
    return null;
  }
}

/** @param {{ preset?: unknown }} changes */
export function presetOf({ preset }) {
  return String(preset ?? DEFAULT_PRESET).toLowerCase();
}

/**
 * Such as "modern with scoring.combo 1000, width 8". Neither the layout of the text nor a key that
 * is set as its preset has it makes any difference.
 * @param {string} text
 * @param {Presets} presets
 */
export function nameOf(text, presets) {
  const changes = changesIn(text, presets);
  if (!changes) return "unfinished rules";
  const preset = presetOf(changes);
  const base = new Map(leaves(presets[preset] ?? {}));
  const differences = leaves(changes)
    .filter(([key, words]) => key !== "preset" && words !== base.get(key))
    .map((difference) => difference.join(" "))
    .sort();
  return differences.length > 0 ? `${preset} with ${differences.join(", ")}` : preset;
}

/**
 * The value of one key.
 * @param {unknown} value
 * @returns {string}
 */
export function inWords(value) {
  if (Array.isArray(value)) return `[${value.map(inWords).join(" ")}]`;
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/**
 * @param {object} rules
 * @returns {[string, string][]} Each dotted key, with its value in words.
 */
function leaves(rules, prefix = "") {
  return Object.entries(rules).flatMap(([key, value]) =>
    isObject(value) ? leaves(value, `${prefix}${key}.`) : [[prefix + key, inWords(value)]],
  );
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
