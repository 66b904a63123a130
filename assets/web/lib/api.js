/** Requests to the server that this page came from. */

/** The server's address. It is not the document's in a game that another site embeds. */
export const ROOT = new URL("../../", import.meta.url);

/** The server's refusal, or with the code `unreachable` its absence. */
export class Problem extends Error {
  /**
   * @param {string} code
   * @param {string} detail
   * @param {any} [game] The game as it stands, if it is about one.
   */
  constructor(code, detail, game) {
    super(detail);
    this.code = code;
    this.game = game;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export function isProblem(error, ...codes) {
  return error instanceof Problem && codes.includes(error.code);
}

/**
 * For `catch`: something that the server no longer has is null.
 * @param {unknown} error
 */
export function unlessGone(error) {
  if (isProblem(error, "not_found")) return null;
  throw error;
}

/**
 * @typedef {object} Options
 * @property {unknown} [body] A `Blob` is sent as it is, and anything else as JSON.
 * @property {string} [token]
 * @property {string} [key] An `Idempotency-Key`.
 * @property {string} [apiKey]
 * @property {boolean} [isText] The answer is a file of text, and not JSON.
 * @property {boolean} [keepalive] It outlives the page.
 * @property {AbortSignal} [signal]
 * @property {number} [timeoutMs] After this long with no answer, the server counts as unreachable.
 */

/**
 * @param {string} method
 * @param {string} path Below `/v1/`.
 * @param {Options} options
 * @returns {Promise<any>} The answer's JSON, whose shape the route decides.
 */
export async function request(method, path, options = {}) {
  const { body, token, key, apiKey, isText, signal, keepalive, timeoutMs } = options;
  const ends = [signal ?? [], timeoutMs ? AbortSignal.timeout(timeoutMs) : []].flat();
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (apiKey) headers.set("X-API-Key", apiKey.replace(/[^!-~]/g, ""));
  if (key) headers.set("Idempotency-Key", key);
  let response, answer;
  try {
    response = await fetch(new URL(`v1/${path}`, ROOT), {
      method,
      headers,
      signal: AbortSignal.any(ends),
      keepalive,
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    if (isText && response.ok) return await response.text();
    answer = response.status === 204 ? null : await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new Problem("unreachable", "the server cannot be reached");
  }
  if (!response.ok) throw new Problem(answer.code, answer.detail, answer.game);
  return answer;
}

/** `crypto.randomUUID` is only for pages on HTTPS or localhost. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(6)).join("-");
}

/**
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export async function sleep(ms, signal) {
  await new Promise((wake) => setTimeout(wake, ms));
  signal.throwIfAborted();
}
