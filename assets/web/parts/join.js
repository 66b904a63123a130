/**
 * The way into a challenge. Joining takes a seat and uses up the attempt that counts, so it waits for a click.
 * @import { Challenge, GameName } from "../lib/types.js"
 */

import { html } from "../lib/dom.js";
import { createGame, playerName, playerToken, rename } from "../lib/player.js";
import { form, labelled } from "./controls.js";

/**
 * Reads a challenge, with the player's own entry if they have one.
 * @param {import("./notice.js").Notice} notice
 * @param {GameName} game
 * @param {string} name Its id or `daily`, and any filter.
 * @returns {Promise<Challenge>}
 */
export function readChallenge(notice, game, name) {
  return notice.insist("GET", `${game}/challenges/${name}`, { token: playerToken() });
}

/**
 * Gives nothing if the player cannot play in it.
 * @param {GameName} game
 * @param {Challenge} challenge
 * @param {import("./notice.js").Notice} notice
 * @param {(id: string) => void} onJoined Is given the player's game.
 */
export function joinForm(game, { id, own, joinable }, notice, onJoined) {
  if (!own && !joinable) return null;
  const name = html("input", { maxlength: 64, autocomplete: "nickname", value: playerName() });
  const join = () =>
    notice.attempt(async () => {
      if (!own && name.value !== playerName()) await rename(notice, name.value);
      onJoined((await createGame(notice, `${game}/games`, { challenge: id })).id);
    });
  const words = !own ? "Play" : own.over ? "Practise" : "Go on with your game";
  return form(
    join,
    !own && labelled("Your name", name),
    html("button", { class: "primary" }, words),
  );
}
