/**
 * A challenge's standings, and how it stands.
 * @import { Challenge, Entrant } from "../lib/types.js"
 */

import { html, whole } from "../lib/dom.js";
import { table, tableRow } from "./controls.js";
import { whoPlays } from "./screen.js";

const TIMES = new Intl.DateTimeFormat("en", {
  month: "long",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/**
 * @param {(Entrant & { rank: number })[]} entrants
 * @param {string | undefined} ownId
 */
export function standingsTable(entrants, ownId) {
  if (entrants.length === 0) return html("p", { class: "quiet" }, "Nobody has played yet.");
  const rows = entrants.map((entrant) => {
    const { id, rank, score, move_count, over } = entrant;
    const row = tableRow(
      String(rank),
      whoPlays(entrant),
      whole(score),
      `${whole(move_count)}${over ? ", done" : ""}`,
    );
    row.classList.toggle("marked", id === ownId);
    return row;
  });
  return table(["#", "Player", "Score", "Moves"], rows);
}

/** @param {Entrant[]} entrants Best first. */
export function ranked(entrants) {
  return entrants.map((entrant, place) => ({ ...entrant, rank: place + 1 }));
}

/** @param {Challenge} challenge */
export function challengeInWords({ open, joinable, seats, entrants, closes_at }) {
  if (!open) return "It is over, and these are the final standings.";
  const closing = closes_at ? ` It closes on ${TIMES.format(new Date(closes_at))}.` : "";
  if (!joinable) return `Each board is shown only as far as the slowest person has come.${closing}`;
  if (seats)
    return `${entrants} of ${seats} have joined. The boards are shown once all have.${closing}`;
  const count =
    entrants > 0 ? `${whole(entrants)} ${entrants === 1 ? "has" : "have"} joined. ` : "";
  return `${count}The boards stay hidden while it is open.${closing}`;
}
