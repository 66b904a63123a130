/**
 * @typedef {{ id: string, player: string | null, score: number, move_count: number }} Leader
 * @typedef {{ preset: string, players: string, bot: string | null, games: Leader[] }} Table
 */

import { linkTo } from "../lib/address.js";
import { box, html, put, whole } from "../lib/dom.js";
import { GAMES, card, table, tableRow } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";
import { whoPlays } from "../parts/screen.js";
import { analyseFrame } from "./analyse-frame.js";

/** @type {import("../lib/types.js").View} */
export function view(_fields, signal) {
  const [notice, place] = [new Notice(signal), box("pair")];
  notice.attempt(async () => {
    const cards = GAMES.map(async ([game, title]) => {
      /** @type {{ tables: Table[] }} */
      const { tables } = await notice.insist("GET", `${game}/leaderboard`);
      return tables.map((own) => leaderboard(game, title, own));
    });
    const all = (await Promise.all(cards)).flat();
    put(place, ...all, all.length === 0 && html("p", {}, "No ranked game has finished yet."));
  });
  const rule =
    "A game is ranked if it had a standard start, and no undo, hint or change of hands. Pick one to review it.";
  return analyseFrame("Leaderboards", html("p", { class: "quiet" }, rule), notice.element, place);
}

/**
 * @param {string} game
 * @param {string} title
 * @param {Table} leaders
 */
function leaderboard(game, title, { preset, players, bot, games }) {
  const row = (
    /** @type {Leader} */ { id, player, score, move_count },
    /** @type {number} */ place,
  ) =>
    tableRow(
      String(place + 1),
      html("a", { href: linkTo("review", { game, id }) }, whoPlays({ player, bot })),
      whole(score),
      whole(move_count),
    );
  return card(
    `${title}, ${preset}: ${bot ? `${bot} bot` : players}`,
    table(["#", "Player", "Score", "Moves"], games.map(row)),
  );
}
