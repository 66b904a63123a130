/**
 * The chance of making a great tile, over a game of 2048 that is being watched.
 * @import { Answer, BoardState, RankedSlide } from "../lib/types.js"
 */

import { sleep } from "../lib/api.js";
import { box, html, percent, put, svg } from "../lib/dom.js";
import { Notice } from "./notice.js";

const FIRST_TARGET = 32768;
const REFRESH_MS = 1000;
const PAST_POINTS = 30;
/** At this many points, every other one is dropped. */
const MOST_POINTS = 240;

/**
 * @param {() => BoardState | undefined} latest The game on show.
 * @param {AbortSignal} signal
 */
export function chanceGraph(latest, signal) {
  const [notice, words, line] = [
    new Notice(signal),
    html("p", { class: "quiet" }),
    svg("polyline"),
  ];
  const graph = svg(
    "svg",
    { viewBox: "0 -3 100 106", preserveAspectRatio: "none", role: "img" },
    line,
  );
  const element = box("chance", words, graph, notice.element);
  element.hidden = true;
  /** @type {{ game: string, seq: number, points: [number, number][] }} */
  let shown = { game: "", seq: 0, points: [] };

  /** @param {BoardState} state */
  async function refresh({ id, seq, move_count, board, rules }) {
    const target = Math.max(FIRST_TARGET, 2 * Math.max(...board.flat()));
    const game = `${id} ${target}`;
    if (game === shown.game && seq === shown.seq) return;
    // The server has chances of such tiles only for the standard game.
    if (rules.rows !== 4 || rules.cols !== 4 || rules.four_probability !== 0.1)
      return void (element.hidden = true);
    const isNew = game !== shown.game;
    /** @type {{ move_count: number, position: object }[]} */
    const positions = isNew
      ? (await notice.insist("GET", `2048/games/${id}/history?count=${PAST_POINTS}`)).positions
      : [{ move_count, position: { board } }];
    const queries = positions.map(({ position }) => ({ ...position, target }));
    /** @type {{ results: Partial<Answer<RankedSlide>>[] }} */
    const { results } = await notice.insist("POST", "2048/best-moves", { body: { queries } });
    let points = isNew ? [] : shown.points.filter(([move]) => move < move_count);
    if (points.length >= MOST_POINTS) points = points.filter((_, place) => place % 2 === 0);
    results.forEach(({ moves }, place) => {
      if (moves) points.push([positions[place].move_count, moves[0]?.chance ?? 0]);
    });
    shown = { game, seq, points };
    draw(target);
  }

  /** @param {number} target */
  function draw(target) {
    const [moves, chance] = shown.points.at(-1) ?? [];
    element.hidden = chance === undefined;
    if (chance === undefined) return;
    const points = shown.points.map(
      ([move, own]) => `${(100 * move) / (moves || 1)},${100 - 100 * own}`,
    );
    line.setAttribute("points", points.join(" "));
    put(words, `The best bot's chance of making ${target}: `, html("strong", {}, percent(chance)));
    graph.ariaLabel = "That chance over the game, from 0 to 100%";
  }

  notice.attempt(async () => {
    for (;;) {
      const state = latest();
      if (state && !document.hidden) await refresh(state);
      await sleep(state ? REFRESH_MS : REFRESH_MS / 10, signal);
    }
  });
  return element;
}
