/**
 * The player that this browser is. One is made when it is first needed.
 * @import { Options } from "./api.js"
 * @import { GameName } from "./types.js"
 * @typedef {{ insist: (method: string, path: string, options?: Options) => Promise<any> }} Requester
 * @typedef {{ token: string, name: string | null }} Identity
 */

import { isProblem, newKey } from "./api.js";
import { keepToken, recall, remember } from "./memory.js";

/** @returns {string | undefined} */
export function playerToken() {
  return recall("player-token") ?? undefined;
}

/** @returns {string} Empty if the player has none. */
export function playerName() {
  return recall("player") ?? "";
}

/** @returns {Identity[]} Those that this browser has been, and can go back to. */
export function earlierPlayers() {
  return recall("earlier-players") ?? [];
}

/** @param {Identity} player */
export function become({ token, name }) {
  setAside();
  remember(
    "earlier-players",
    earlierPlayers().filter((other) => other.token !== token),
  );
  remember("player-token", token);
  remember("player", name);
}

/** Stops being the player. Nothing can recover a token, so it is kept. */
function setAside() {
  const token = playerToken();
  if (token) remember("earlier-players", [{ token, name: playerName() }, ...earlierPlayers()]);
  remember("player-token", null);
}

/** @param {Requester} notice */
async function signUp(notice) {
  const create = (/** @type {string} */ name) =>
    notice.insist("POST", "players", { body: { name: name || null } });
  const player = await create(playerName()).catch((refusal) => {
    if (!isProblem(refusal, "invalid_request")) throw refusal;
    return create("");
  });
  // Another tab may have been quicker.
  if (!playerToken()) become(player);
}

/**
 * A request with the player's token.
 * @param {Requester} notice
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 */
export async function asPlayer(notice, method, path, options = {}) {
  const attempt = async () => {
    if (!playerToken()) await signUp(notice);
    return notice.insist(method, path, { ...options, token: playerToken() });
  };
  return attempt().catch((refusal) => {
    if (!isProblem(refusal, "wrong_token")) throw refusal;
    // The server has another database, or has let the player expire.
    setAside();
    return attempt();
  });
}

/**
 * The name is remembered only once the server has taken it.
 * @param {Requester} notice
 * @param {string} name Empty for none.
 */
export async function rename(notice, name) {
  const player = await asPlayer(notice, "PATCH", "players/me", {
    body: { name: name.trim() || name || null },
  });
  remember("player", player.name);
}

/**
 * Makes a game that is the player's, and gives its state.
 * @param {Requester} notice
 * @param {`${GameName}/${"games" | "replays"}`} route
 * @param {unknown} body
 */
export async function createGame(notice, route, body) {
  const state = await asPlayer(notice, "POST", route, { body, key: newKey() });
  keepToken(state);
  return state;
}
