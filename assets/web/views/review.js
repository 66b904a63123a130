/**
 * A played game, move by move, beside what a bot would have done.
 *
 * @import { Job, State } from "../lib/types.js"
 * @typedef {{ number: number, position: any, move: any, best: any, cost: number, loss: number, blunder: boolean }} Judged
 * @typedef {{ bot: string, accuracy: number | null, agreement: number | null, blunders: number[], moves: Judged[] }} Review
 */

import { gameIn, idIn } from "../lib/address.js";
import { box, html, put, whole } from "../lib/dom.js";
import { onKeys } from "../lib/keys.js";
import { Board } from "../parts/board.js";
import { Chart } from "../parts/chart.js";
import { button, card, keyHelp, labelled, showFigures } from "../parts/controls.js";
import { Field } from "../parts/field.js";
import { gameList } from "../parts/game-list.js";
import { JobPanel } from "../parts/job.js";
import { Notice } from "../parts/notice.js";
import { slideInWords } from "../parts/ranking.js";
import { whoPlays } from "../parts/screen.js";
import { analyseFrame } from "./analyse-frame.js";

/** Fewer than the server reviews at once, since a live game may have moved on. */
const MOST_MOVES = 45_000;

/** @type {import("../lib/types.js").View} */
export function review(fields, signal) {
  const [game, id, place] = [gameIn(fields), idIn(fields, "id"), box("column")];
  if (!id) {
    const notice = new Notice(signal);
    notice.attempt(async () => put(place, await gameList("over", "review", notice)));
    return analyseFrame("Review", card("Pick a finished game", notice.element, place));
  }

  /** @type {State} */
  let state;
  const panel = new JobPanel("review", signal, (/** @type {Job<Review>} */ { result }) => {
    if (result)
      put(
        place,
        result.moves.length
          ? stepper(state, result, signal)
          : html("p", {}, "There are no moves to review."),
      );
  });
  panel.notice.attempt(async () => {
    state = await panel.notice.insist("GET", `${game}/games/${id}`);
    const request = {
      kind: "review",
      game,
      game_id: id,
      first_move: Math.max(state.move_count - MOST_MOVES, 1),
    };
    const subject = `${id} ${state.seq}`;
    const isWanted = (/** @type {string} */ status, /** @type {string | undefined} */ own) =>
      own === subject && status !== "cancelled" && status !== "failed";
    if (!(await panel.resume(isWanted))) await panel.start(request, subject);
  });
  return analyseFrame("Review", panel.element, place);
}

/**
 * @param {State} state
 * @param {Review} review
 * @param {AbortSignal} signal
 */
function stepper(state, { bot, accuracy, agreement, blunders, moves }, signal) {
  const [board, field, figures] = [new Board(), new Field(), html("dl")];
  const verdict = html("p", { class: "verdict", "aria-live": "polite" });
  const slider = html("input", { type: "range", min: 0, max: moves.length - 1, value: 0 });
  const series = [
    { label: "Loss, %", colour: "--accent" },
    { label: "Blunder", colour: "--danger", isPoints: true },
  ];
  const chart = new Chart("What each move lost", "Move", series, signal);

  /** @param {number} wanted */
  function go(wanted) {
    slider.valueAsNumber = Math.max(0, Math.min(wanted, moves.length - 1));
    const { number, position, move, best, cost, loss, blunder } = moves[slider.valueAsNumber];
    let words;
    if ("board" in state) {
      board.show(position.board);
      words = cost
        ? `${slideInWords(move)}, where ${slideInWords(best)} was better`
        : slideInWords(move);
    } else {
      field.show(state.rules, position);
      const right = /** @type {const} */ ({ cells: best.cells, kind: "best", label: "✓" });
      field.mark(cost ? [{ cells: move.cells, kind: "other", label: "✕" }, right] : [right]);
      words = cost
        ? `at ✕, where ✓ was better${best.use_hold ? " after hold" : ""}`
        : "as outlined";
    }
    const judgement = cost
      ? `It lost ${loss < 0.01 ? "under 1" : whole(100 * loss)}%.`
      : "That was the best.";
    verdict.classList.toggle("blunder", blunder);
    verdict.textContent = `Move ${whole(number)}${blunder ? ", a blunder" : ""}: ${words}. ${judgement}`;
    chart.pointAt(number);
  }

  const step = (/** @type {number} */ by) => () => go(slider.valueAsNumber + by);
  function nextBlunder() {
    const later = moves.findIndex(({ blunder }, index) => blunder && index > slider.valueAsNumber);
    go(later >= 0 ? later : moves.findIndex(({ blunder }) => blunder));
  }

  const percent = (/** @type {number | null} */ share) =>
    share === null ? "–" : `${share.toFixed(1)}%`;
  showFigures(figures, {
    Accuracy: percent(accuracy),
    "Best moves": percent(agreement && 100 * agreement),
    Blunders: whole(blunders.length),
  });
  chart.show(
    moves.map(({ number }) => number),
    moves.map(({ loss }) => 100 * loss),
    moves.map(({ loss, blunder }) => (blunder ? 100 * loss : null)),
  );
  chart.onPick(go);
  slider.addEventListener("input", step(0));
  onKeys({ arrowleft: step(-1), arrowright: step(1) }, signal);
  go(0);
  const steps = box(
    "row centred",
    button("Back", step(-1)),
    button("Forward", step(1)),
    blunders.length > 0 && button("Next blunder", nextBlunder),
  );
  return box(
    "split",
    box(
      "column",
      box("screen", "board" in state ? board.element : field.element),
      verdict,
      labelled("Move", slider),
      steps,
    ),
    card(
      `${whoPlays(state)}, ${whole(state.score)} points`,
      figures,
      chart.element,
      html(
        "p",
        { class: "quiet" },
        `Judged by the ${bot} bot. A loss of 100% is what a careless move costs in a sharp position. Tap the plot to go there.`,
      ),
      keyHelp("[←] [→] step through the game."),
    ),
  );
}
