/** What outlives a reload. A browser may refuse storage, and the page then remembers only while it is open. */

import { ROOT } from "./api.js";

/** Another site may embed the games of several servers, and must keep their tokens apart. */
const PREFIX = ROOT.origin === location.origin ? "tilewright." : `tilewright.${ROOT}.`;
/** @type {Map<string, unknown>} */
const unstored = new Map();

/**
 * @param {string} name
 * @returns {any} What was remembered, or else null.
 */
export function recall(name) {
  if (unstored.has(name)) return unstored.get(name);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value Null forgets it.
 */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

/**
 * Whether the browser refused to store what was last remembered under that name.
 * @param {string} name
 */
export function isUnstored(name) {
  return unstored.has(name);
}

/**
 * Keeps a game's token, by which this browser can play it.
 * @param {{ id: string, token: string }} game
 */
export function keepToken({ id, token }) {
  remember(`token.${id}`, token);
}

/**
 * @param {string} id A game's.
 * @returns {string | undefined}
 */
export function tokenOf(id) {
  return recall(`token.${id}`) ?? undefined;
}
