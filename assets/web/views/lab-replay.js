/**
 * Plays a finding's game, with the points and the attack of each move by their source.
 * @import { FieldPosition, LastPlacement, Rules } from "../lib/types.js"
 * @typedef {Record<string, number>} Points
 * @typedef {LastPlacement & { lines: number, spin: string, gained: number, points: Points }} Played
 * @typedef {{ position: FieldPosition, score: number, lines: number, attack: number, last: Played, last_attack: Points }} Frame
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
  const scores = moves.map(({ points }) => points);
  const attacks = frames.slice(1).map(({ last_attack }) => last_attack);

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
      put(
        points,
        sourceTable("Points", scores, index),
        rules.attack ? sourceTable("Attack", attacks, index) : null,
      );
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
 * @param {string} name Of what is earned.
 * @param {Points[]} earned By each move of the game.
 * @param {number} index Of the move that is shown, which may be past the last.
 */
function sourceTable(name, earned, index) {
  const [move, played] = [earned.slice(index, index + 1), earned.slice(0, index + 1)];
  const sum = (/** @type {Points[]} */ moves, sources = Object.keys(SOURCES)) =>
    moves.flatMap((own) => sources.map((source) => own[source])).reduce((a, b) => a + b, 0);
  const gain = (/** @type {number} */ amount) => (amount > 0 ? `+${whole(amount)}` : "");
  const all = sum(played);
  const rows = Object.entries(SOURCES)
    .filter(([source]) => sum(earned, [source]) > 0)
    .map(([source, label]) => {
      const [own, soFar] = [sum(move, [source]), sum(played, [source])];
      const row = tableRow(label, gain(own), whole(soFar), soFar > 0 && percent(soFar / all));
      row.classList.toggle("marked", own > 0);
      return row;
    });
  const total = tableRow(`All ${name.toLowerCase()}`, gain(sum(move)), whole(all), "");
  total.className = "total";
  return table([name, "This move", "So far", "Share"], [...rows, total]);
}
