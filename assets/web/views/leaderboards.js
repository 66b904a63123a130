/**
 * @typedef {{ id: string, player: string | null, score: number, move_count: number }} Leader
 * @typedef {{ preset: string, players: string, bot: string | null, games: Leader[] }} Table
 */

import { gameIn, goTo, idIn, linkTo } from "../lib/address.js";
import { box, html, put, whole } from "../lib/dom.js";
import { GAMES, card, labelled, select, table, tableRow } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";
import { whoPlays } from "../parts/screen.js";
import { analyseFrame } from "./analyse-frame.js";

/** @type {[string, string][]} */
const PERIODS = [
  ["day", "Today"],
  ["week", "This week"],
  ["month", "This month"],
  ["all", "All time"],
];

/**
 * A game that the address names is marked, and its kind comes first.
 * @type {import("../lib/types.js").View}
 */
export function view(fields, signal) {
  const [notice, place, marked] = [new Notice(signal), box("pair"), idIn(fields, "id")];
  const period = select(PERIODS, fields.get("period") ?? (marked ? "day" : "all"));
  period.addEventListener("change", () => {
    goTo(linkTo("leaderboards", { ...Object.fromEntries(fields), period: period.value }));
  });
  notice.attempt(async () => {
    const games = gameIn(fields) === "blocks" ? GAMES.toReversed() : GAMES;
    const cards = games.map(async ([game, title]) => {
      /** @type {{ tables: Table[] }} */
      const { tables } = await notice.insist("GET", `${game}/leaderboard?period=${period.value}`);
      return tables.map((own) => leaderboard(game, title, own, marked));
    });
    const all = (await Promise.all(cards)).flat();
    put(
      place,
      ...all,
      all.length === 0 && html("p", {}, "No ranked game has finished in this period."),
    );
    place.querySelector(".marked")?.scrollIntoView({ block: "center" });
  });
  const rule =
    "A game is ranked if it had a standard start, and no undo, hint or change of hands. Pick one to review it.";
  return analyseFrame(
    "Leaderboards",
    box("row", labelled("Period, by UTC", period)),
    html("p", { class: "quiet" }, rule),
    notice.element,
    place,
  );
}

/**
 * @param {string} game
 * @param {string} title
 * @param {Table} leaders
 * @param {string} marked
 */
function leaderboard(game, title, { preset, players, bot, games }, marked) {
  /** @type {(leader: Leader, place: number) => HTMLElement} */
  const row = ({ id, player, score, move_count }, place) => {
    const name = html("a", { href: linkTo("review", { game, id }) }, whoPlays({ player, bot }));
    const element = tableRow(String(place + 1), name, whole(score), whole(move_count));
    element.classList.toggle("marked", id === marked);
    return element;
  };
  return card(
    `${title}, ${preset}: ${bot ? `${bot} bot` : players}`,
    table(["#", "Player", "Score", "Moves"], games.map(row)),
  );
}
