/** @import { Answer, BoardState, RankedSlide } from "../lib/types.js" */

import { box, html, put } from "../lib/dom.js";
import { onKeys, onSwipe } from "../lib/keys.js";
import { Session } from "./session.js";
import { onceAFrame } from "../lib/stream.js";
import { button, card, form, keyHelp, labelled, select } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";
import { PlayerPanel } from "../parts/player-panel.js";
import { ranking, slideInWords } from "../parts/ranking.js";
import { Screen } from "../parts/screen.js";

const SIDES = Array.from({ length: 15 }, (_, index) => String(index + 2));

/** @type {import("../lib/types.js").View} */
export function view(_fields, signal) {
  const [notice, screen] = [new Notice(signal), new Screen("2048")];
  const advice = html("div", { "aria-live": "polite" });
  const [rows, cols] = [select(SIDES, "4"), select(SIDES, "4")];
  const draw = onceAFrame((/** @type {BoardState} */ state) => {
    screen.show(state);
    panel.show(state);
  });
  const session = new Session("2048", notice, (/** @type {BoardState} */ state) => {
    put(advice);
    draw(state);
  });
  const panel = new PlayerPanel(session);

  /** @param {string} move */
  function slide(move) {
    session.act(async ({ seq, legal_moves, bot, over }) => {
      if (bot && !over) notice.say("the bot is playing; take the game back to move");
      else if (legal_moves.includes(move)) await session.change("POST", "/moves", { move, seq });
    });
  }

  function hint() {
    session.act(async ({ seq }) => {
      /** @type {Answer<RankedSlide>} */
      const answer = await session.ask("GET", "/hint");
      if (session.state?.seq === seq)
        put(
          advice,
          ranking(answer, ({ move }) => slideInWords(move)),
        );
    });
  }

  function startAgain() {
    session.start({ rows: Number(rows.value), cols: Number(cols.value) });
    screen.stage.focus();
  }

  const arrows = { up: "w", left: "a", down: "s", right: "d" };
  for (const [move, letter] of Object.entries(arrows)) {
    onKeys({ [`arrow${move}`]: () => slide(move), [letter]: () => slide(move) }, signal);
  }
  onKeys({ u: () => session.undo(), h: hint, b: () => panel.toggleBot() }, signal);
  screen.stage.tabIndex = -1;
  screen.stage.classList.add("swiped");
  onSwipe(screen.stage, slide);
  session.resume();

  return box(
    "split",
    box("column", html("h1", { class: "unseen" }, "Play 2048"), screen.element, notice.element),
    box(
      "column",
      card(
        "Your game",
        box("row", panel.undo, button("Hint", hint), panel.bot),
        advice,
        html(
          "p",
          { class: "quiet" },
          "Swipe to slide the tiles; equal ones merge. An undo, a hint or the bot takes a game off the leaderboard.",
        ),
        keyHelp("[←] [↑] [↓] [→] slide, [U] undoes, [H] hints, and [B] hands over."),
        panel.settings,
      ),
      card(
        "New game",
        form(
          startAgain,
          labelled("Rows", rows),
          labelled("Columns", cols),
          html("button", { class: "primary" }, "Start"),
        ),
      ),
    ),
  );
}
