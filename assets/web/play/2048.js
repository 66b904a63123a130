/**
 * Playing 2048, by keys or swipes.
 * @import { Answer, BoardState, RankedSlide } from "../lib/types.js"
 */

import { box, html, put } from "../lib/dom.js";
import { onSwipe } from "../lib/keys.js";
import { keyHelp } from "../parts/controls.js";
import { ranking, slideInWords } from "../parts/ranking.js";

const LETTERS = { up: "w", left: "a", down: "s", right: "d" };

/**
 * @param {import("./play-area.js").PlayArea} area
 * @returns {import("./play-area.js").Controller}
 */
export function control(area) {
  const { session, notice, screen } = area;
  const [arrow, advice] = [html("p", { class: "hint", role: "status" }), box("column")];
  let hinted = "";
  const positionOf = (/** @type {BoardState} */ { id, seq }) => `${id} ${seq}`;

  /** @param {string} move */
  function slide(move) {
    session.act(async ({ seq, legal_moves, bot, over }) => {
      if (bot && !over) notice.say("the bot is playing; stop it to move");
      else if (legal_moves.includes(move)) await session.change("POST", "/moves", { move, seq });
    });
  }

  for (const [move, letter] of Object.entries(LETTERS)) {
    // A key that is held down goes only as fast as the server answers.
    const press = (/** @type {KeyboardEvent} */ { repeat }) =>
      (repeat && session.isBusy) || slide(move);
    area.onKeys({ [`arrow${move}`]: press, [letter]: press });
  }
  screen.stage.classList.add("swiped");
  screen.stage.append(arrow);
  onSwipe(screen.stage, slide);

  return {
    help: box(
      "column",
      advice,
      html("p", { class: "quiet" }, "Swipe to slide the tiles; equal ones merge."),
      keyHelp("[←] [↑] [↓] [→] slide, [U] undoes, [H] hints, and [B] hands over."),
    ),
    onState(/** @type {BoardState} */ state) {
      if (positionOf(state) !== hinted) [arrow, advice].forEach((own) => put(own));
    },
    draw(/** @type {BoardState} */ state) {
      screen.show(state);
      area.rules.textContent = `${state.rules.rows}×${state.rules.cols}`;
    },
    async hint(/** @type {BoardState} */ state) {
      /** @type {Answer<RankedSlide>} */
      const answer = await session.ask("GET", "/hint");
      const [best] = answer.moves;
      if (!best || positionOf(session.state) !== positionOf(state)) return;
      hinted = positionOf(state);
      put(arrow, slideInWords(best.move));
      put(
        advice,
        ranking(answer, ({ move }) => slideInWords(move)),
      );
    },
    sameAgain: (/** @type {BoardState} */ { rules }) => rules,
  };
}
