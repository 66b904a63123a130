/**
 * Plays a finding's game, with the points of each move by their source.
 * @import { FieldPosition, LastPlacement, Rules } from "../lib/types.js"
 * @typedef {Record<string, number>} Points
 * @typedef {LastPlacement & { lines: number, spin: string, attack: number, gained: number, points: Points }} Played
 * @typedef {{ position: FieldPosition, score: number, lines: number, attack: number, last: Played }} Frame
 *   The first has no `last`.
 */

import { allowsMotion, box, html, percent, put, setText, whole } from "../lib/dom.js";
import { showFigures, table, tableRow } from "../parts/controls.js";
import { Field } from "../parts/field.js";
import { Notice } from "../parts/notice.js";
import { PlaybackControls } from "../parts/playback-controls.js";

const SOURCES = {
  rows: "Rows",
  spin: "Spin",
  back_to_back: "Back-to-back",
  combo: "Combo",
  perfect_clear: "Perfect clear",
  per_piece: "Per piece",
};
/** Slow enough to read each move's points. */
const PACE = "500";

/**
 * @param {object} replay
 * @param {AbortSignal} signal
 */
export function replayView(replay, signal) {
  const notice = new Notice(signal);
  const element = html(
    "section",
    { class: "column replay", "aria-label": "Replay" },
    notice.element,
  );
  notice.attempt(async () => {
    const { rules, frames } = await notice.insist("POST", "blocks/frames", { body: replay });
    element.append(playback(rules, frames, signal));
  });
  return element;
}

/**
 * @param {Rules} rules
 * @param {Frame[]} frames
 * @param {AbortSignal} signal
 */
function playback(rules, frames, signal) {
  const [field, figures, points] = [new Field(), html("dl"), box("column")];
  const words = html("p", { class: "move" });
  const moves = frames.slice(1).map(({ last }) => last);

  // A move is drawn on the field from before it, where the rows that it clears can still be seen.
  const controls = new PlaybackControls(
    { last: moves.length, pace: PACE },
    signal,
    (index, isPlaying) => {
      const [move, after] = [moves.at(index), frames[index + 1] ?? frames[index]];
      field.show(rules, frames[index].position, move);
      if (move)
        field.mark([{ cells: move.cells, kind: "best" }], { cells: move.cells, name: move.piece });
      showFigures(figures, {
        Move: move ? whole(index + 1) : "End",
        Score: whole(after.score),
        Rows: whole(after.lines),
      });
      words.ariaLive = isPlaying ? "off" : "polite";
      setText(words, move ? described(move) : `The game after ${whole(moves.length)} moves.`);
      put(points, pointsTable(rules, move, moves.slice(0, index + 1), after));
    },
  );
  if (allowsMotion()) controls.play();
  else controls.go(0);
  return box(
    "split even",
    box("screen", figures, field.element),
    box("column", words, points, controls.element),
  );
}

/** @param {Played} move */
function described({ piece, lines, spin, gained }) {
  const count = (/** @type {number} */ number, /** @type {string} */ unit) =>
    `${whole(number)} ${unit}${number === 1 ? "" : "s"}`;
  const how = spin === "none" ? "" : ` with a ${spin === "mini" ? "mini " : ""}spin`;
  return `${piece} clears ${lines > 0 ? count(lines, "row") : "nothing"}${how}, for ${count(gained, "point")}.`;
}

/**
 * @param {Rules} rules
 * @param {Played | undefined} move
 * @param {Played[]} played The moves so far, with that one.
 * @param {Frame} after
 */
function pointsTable(rules, move, played, { score, attack }) {
  const gain = (amount = 0) => (amount > 0 ? `+${whole(amount)}` : "");
  const rows = Object.entries(SOURCES).map(([source, name]) => {
    const [own, sum] = [
      move?.points[source],
      played.reduce((all, { points }) => all + points[source], 0),
    ];
    const row = tableRow(name, gain(own), whole(sum), sum > 0 && percent(sum / score));
    row.classList.toggle("marked", Boolean(own));
    return row;
  });
  const total = tableRow("All points", gain(move?.gained), whole(score), "");
  total.className = "total";
  const sent = rules.attack
    ? [tableRow("Rows of attack", gain(move?.attack), whole(attack), "")]
    : [];
  return table(["Source", "This move", "So far", "Share"], [...rows, total, ...sent]);
}
