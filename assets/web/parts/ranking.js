/**
 * A bot's moves, best first, each with its chance, or else with its value.
 * @import { Answer } from "../lib/types.js"
 */

import { box, html, percent, whole } from "../lib/dom.js";
import { table, tableRow } from "./controls.js";

/** @type {Record<string, string>} */
const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };

/** @param {string} direction */
export function slideInWords(direction) {
  return `${ARROWS[direction]} ${direction}`;
}

const RATING =
  "A rating is not points or a chance, so only the gap to the best move tells you anything.";
/** What a bot's values are, by their unit. */
const MEANINGS = new Map([
  ["expected_score", "Each figure is the points still to come with perfect play."],
  ["survival", "Each figure is how safe the next few hundred moves look, from 0 to 1."],
  ["empty_cells", "Each figure is the most empty cells that the next slides can leave."],
  ["lot", "The figures are random."],
  [
    "features",
    "The bot rates the field that its best line of play leaves: holes and height count against it, and good clears for it. " +
      RATING,
  ],
]);
/** What the blocks bots give a lost game, less whatever came before. */
const TOPS_OUT = -500_000;

/**
 * @template {{ value: number, chance?: number | null }} Ranked
 * @param {Answer<Ranked>} answer
 * @param {(move: Ranked, place: number) => import("../lib/dom.js").Child} describe
 * @param {number} most
 */
export function ranking(answer, describe, most = answer.moves.length) {
  const { moves, bot, depth, nodes } = answer;
  if (moves.length === 0) return html("p", {}, "No move is legal: the game is over.");
  const shown = moves.slice(0, most);
  // On a small board, a chance of a tile that cannot be made says nothing of the moves.
  const hasChances =
    moves.every(({ chance }) => chance != null) && moves.some(({ chance }) => chance);
  const { headings, cells, meaning } = hasChances ? byChance(answer) : byValue(answer);
  const rows = shown.map((move, place) => tableRow(describe(move, place), ...cells(move)));
  const count =
    shown.length < moves.length ? `The best ${shown.length} of ${moves.length} moves. ` : "";
  return box(
    "ranking",
    table(["Move", ...headings], rows),
    html("p", { class: "quiet" }, meaning),
    html(
      "p",
      { class: "quiet" },
      count,
      `The ${bot} bot looked ${depth} deep at ${whole(nodes)} positions.`,
    ),
  );
}

/** @param {Answer<unknown>} answer */
function byChance({ target }) {
  /** @param {{ chance?: number | null }} move */
  const cells = ({ chance }) => {
    const bar = box("bar");
    bar.style.width = `${100 * Number(chance)}%`;
    return [percent(Number(chance)), box("track", bar)];
  };
  const meaning = `This is how often the best bot, playing on after the move, makes ${target}.`;
  return { headings: [`Chance of ${target}`, "0 to 100%"], cells, meaning };
}

/** @param {Answer<{ value: number }>} answer */
function byValue({ moves, unit }) {
  /** @param {{ value: number }} move */
  const cells = ({ value }) => {
    const gap = moves[0].value - value;
    if (value < TOPS_OUT) return ["Tops out", ""];
    return [figure(value), gap > 0 ? `−${figure(gap)}` : "Best"];
  };
  const heading = unit === "expected_score" ? "Points to come" : "Rating";
  return { headings: [heading, "Gap"], cells, meaning: MEANINGS.get(unit) ?? RATING };
}

/**
 * A bot's value, which may be of any size.
 * @param {number} number
 */
function figure(number) {
  return Math.abs(number) >= 1000 ? whole(number) : number.toFixed(Math.abs(number) < 1 ? 4 : 1);
}
