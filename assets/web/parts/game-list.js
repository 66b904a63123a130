/**
 * The newest games of both kinds.
 * @import { State } from "../lib/types.js"
 */

import { linkTo } from "../lib/address.js";
import { html, whole } from "../lib/dom.js";
import { GAMES, table, tableRow } from "./controls.js";
import { whoPlays } from "./screen.js";

const MOST = 6;

/**
 * @param {"moving" | "over"} status
 * @param {string} view Where each game's link leads.
 * @param {import("./notice.js").Notice} notice
 */
export async function gameList(status, view, notice) {
  const lists = GAMES.map(async ([game, title]) => {
    /** @type {{ games: State[] }} */
    const { games } = await notice.insist("GET", `${game}/games?status=${status}&limit=${MOST}`);
    return games.map((state) =>
      tableRow(
        html("a", { href: linkTo(view, { game, id: state.id }) }, whoPlays(state)),
        title,
        whole(state.score),
        whole(state.move_count),
      ),
    );
  });
  const rows = (await Promise.all(lists)).flat();
  return rows.length
    ? table(["Player", "Game", "Score", "Moves"], rows)
    : html("p", { class: "quiet" }, "There are none just now.");
}
