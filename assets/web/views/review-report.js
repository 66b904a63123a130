/**
 * A review: the graph of its chances and its worst mistakes, beside the game.
 * @import { Judged, Review, State } from "../lib/types.js"
 */

import { showInAddress } from "../lib/address.js";
import { box, html, percent, whole } from "../lib/dom.js";
import { Chart } from "../parts/chart.js";
import { card, showFigures } from "../parts/controls.js";
import { whoPlays } from "../parts/screen.js";
import { LEAST_LOSS, comparison, headline, picture } from "./review-move.js";
import { Playback } from "./review-playback.js";

const MOST_MISTAKES = 8;
/** What followed a mistake is shown this many moves on. */
const SEQUEL_MOVES = 5;
/** A browser refuses to change its address many times a second. */
const ADDRESS_DELAY_MS = 150;

/**
 * @param {State} state
 * @param {Review} review With at least one move.
 * @param {{ link: (move: number) => string, first: number }} address `first` is the move to open at, or 0.
 * @param {AbortSignal} signal
 */
export function report(state, review, { link, first }, signal) {
  const [{ moves, bot }, figures] = [review, html("dl")];
  const offset = moves[0].number;
  const [subject, meaning] = subjectOf(state, moves);
  const series = [
    { label: "Chance, %", colour: "--accent" },
    { label: "Blunder", colour: "--danger", isPoints: true },
  ];
  const chart = new Chart(subject, "Move", series, signal, 100);
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  const playback = new Playback(state, review, signal, (index, isResting) => {
    chart.pointAt(offset + Math.min(index, moves.length - 1));
    clearTimeout(timer);
    if (isResting) timer = setTimeout(() => showInAddress(link(offset + index)), ADDRESS_DELAY_MS);
  });
  chart.show(
    moves.map(({ number }) => number),
    moves.map(({ chance }) => 100 * chance),
    moves.map(({ chance, blunder }) => (blunder ? 100 * chance : null)),
  );
  chart.onPick((index) => playback.go(index));
  showFigures(figures, {
    Accuracy: review.accuracy === null ? "–" : `${review.accuracy.toFixed(1)}%`,
    "Best moves": review.agreement === null ? "–" : percent(review.agreement),
    Blunders: whole(review.blunders.length),
  });

  const worst = moves.filter(({ loss }) => loss >= LEAST_LOSS).sort((a, b) => b.loss - a.loss);
  const item = (/** @type {Judged} */ judged) => {
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      playback.go(judged.number - offset);
      playback.element.scrollIntoView({ block: "nearest" });
    };
    const title = html(
      "a",
      { href: link(judged.number), class: judged.blunder && "blunder", onclick },
      headline(judged),
    );
    return mistake(state, review, judged, title);
  };
  playback.go((first || worst[0]?.number || offset) - offset);
  const graph = card(
    `${whoPlays(state)}, ${whole(state.score)} points`,
    figures,
    html("h3", {}, subject),
    chart.element,
    html(
      "p",
      { class: "quiet" },
      `${meaning} The ${bot} bot gave the advice. Tap the graph to go there.`,
    ),
  );
  const list = worst.length
    ? html("ol", { class: "mistakes" }, ...worst.slice(0, MOST_MISTAKES).map(item))
    : html("p", {}, `No move lost as much as ${percent(LEAST_LOSS)}.`);
  return box("split", box("column", graph, card("Worst mistakes", list)), playback.element);
}

/**
 * What the graph is of, and what that means.
 * @param {State} state
 * @param {Judged[]} moves
 */
function subjectOf(state, moves) {
  const [first, last] = [moves[0].target, moves[moves.length - 1].target];
  if (!("board" in state))
    return [
      "Chance of not topping out",
      "The risk and the points to come are those of the next 20 pieces, as a quick bot plays them.",
    ];
  if (first === null)
    return ["Chance of surviving", "On this board, the graph shows only the danger that is near."];
  return [
    `Chance of making ${first === last ? first : "the next big tile"}`,
    "This is how often the best bot would make it, if it took over after each move.",
  ];
}

/**
 * @param {State} state
 * @param {Review} review
 * @param {Judged} judged
 * @param {HTMLElement} title
 */
function mistake(state, { moves, end, next_move }, judged, title) {
  const left = moves[moves.length - 1].number - judged.number;
  const later = moves[judged.number - moves[0].number + SEQUEL_MOVES];
  const ending = state.over && next_move === null ? "The game ended" : "The review ends";
  const sequel = later
    ? `${SEQUEL_MOVES} moves on, the chance was ${percent(later.best_chance)}.`
    : `${ending} ${left ? `${left} ${left > 1 ? "moves" : "move"} later` : "with this move"}.`;
  const { position, score } = later ?? end;
  const figure = (/** @type {string} */ caption, /** @type {HTMLElement} */ drawing) =>
    html("figure", { class: "screen" }, drawing, html("figcaption", {}, caption));
  return html(
    "li",
    {},
    box("words", title, ...[...comparison(judged), sequel].map((line) => html("p", {}, line))),
    figure("Before", picture(state, judged)),
    figure("What followed", picture(state, { position, score })),
  );
}
