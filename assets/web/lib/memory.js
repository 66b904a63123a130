/** What outlives a reload. A browser may refuse storage, and the page then only forgets. */

/**
 * @param {string} name
 * @returns {any} What was remembered, or else null.
 */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`tilewright.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`tilewright.${name}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
