/**
 * Playing blocks, in either of two manners.
 * @import { FieldState, Placement, Rules } from "../lib/types.js"
 * @import { Outline } from "../parts/field.js"
 * @import { Manner, PlayArea } from "./play-area.js"
 */

import { box, html, put, setText } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { button, setUsable } from "../parts/controls.js";
import { Hand } from "./hand.js";
import { keyPlay } from "./key-play.js";
import { isPersonsTurn } from "./play-area.js";
import { touchPlay } from "./touch-play.js";

const [TOUCH, KEYS] = ["One touch", "Keyboard"];

/**
 * @param {Rules} rules
 * @param {Record<string, Rules>} presets
 */
function rulesInWords(rules, presets) {
  const core = (/** @type {Rules} */ own) =>
    JSON.stringify({ ...own, max_pieces: 0, garbage: undefined });
  const isLike = (/** @type {Rules} */ own) => core(own) === core(rules);
  const name = Object.keys(presets).find((own) => isLike(presets[own])) ?? "custom";
  return `${name} rules${rules.garbage?.chance ? " under garbage" : ""}, ${rules.width}×${rules.height}${rules.max_pieces ? `, ${rules.max_pieces} pieces` : ""}`;
}

/** @param {FieldState} state */
function wouldLoseByAssist({ ranked, assisted, move_count, over }) {
  return ranked && !assisted && move_count > 0 && !over;
}

/**
 * @param {PlayArea} area
 * @returns {import("./play-area.js").Controller}
 */
export function control(area) {
  const [{ session, notice, screen }, hand] = [area, new Hand()];
  const [help, assistant] = [box("column"), html("p", { class: "quiet" })];
  const hold = button("Hold", () => manner?.hold());
  const choices = [TOUCH, KEYS].map((name) => button(name, () => choose(name)));
  const switcher = html(
    "div",
    { class: "segments", role: "group", "aria-label": "Play by" },
    ...choices,
  );
  /** @type {Manner | undefined} */
  let manner;
  let [mannerName, mannerInUse, gameId] = ["", new AbortController(), ""];
  let hinted = { turn: "", outlines: /** @type {Outline[]} */ ([]) };
  /** @type {Record<string, Rules> | undefined} */
  let presets;

  const redraw = () => session.state && area.draw(session.state);
  const sameAgain = (/** @type {FieldState} */ { rules, assist }) => ({ rules, assist });

  /** @param {string} name */
  function use(name) {
    if (name === mannerName) return;
    mannerInUse.abort();
    [mannerName, mannerInUse] = [name, new AbortController()];
    manner = (name === KEYS ? keyPlay : touchPlay)(
      area,
      hand,
      AbortSignal.any([area.signal, mannerInUse.signal]),
    );
    for (const choice of choices) choice.ariaPressed = String(choice.textContent === name);
    put(help, manner.help);
    put(area.ownButtons, ...manner.buttons, hold);
  }

  /** @param {string} name */
  async function choose(name) {
    const { state } = session;
    if (!state || name === mannerName) return;
    area.element.scrollIntoView({ block: "nearest" });
    if (name === TOUCH && wouldLoseByAssist(state)) {
      const text = "One touch moves this game to the leaderboard of assisted games.";
      if (!(await area.confirm(text, "Use one touch", "Keep the keyboard"))) return;
    }
    remember("manner", name);
    notice.say("");
    use(name);
    manner?.onState(session.state);
    area.takeKeys();
    redraw();
    // Offers that were on show before the first piece must not make a game assisted.
    if (name === KEYS && state.move_count === 0) {
      await session.act(() => session.reread());
      if (session.state.assisted) session.start(sameAgain(state));
    }
  }

  area.onKeys({ c: () => manner?.hold() });
  notice.attempt(async () => {
    ({ presets } = await notice.insist("GET", "blocks/rules"));
    redraw();
  });

  return {
    help: box("column", switcher, help, assistant),
    onState(/** @type {FieldState} */ state) {
      if (state.id !== gameId) {
        const preferred = state.assist.model && !gameId ? TOUCH : (recall("manner") ?? TOUCH);
        use(state.challenge || wouldLoseByAssist(state) ? KEYS : preferred);
        gameId = state.id;
      }
      hand.follow(state);
      manner?.onState(state);
    },
    draw(/** @type {FieldState} */ state) {
      screen.show({ ...state, ...hand.position(state) });
      [hold.hidden, switcher.hidden] = [!state.rules.hold, Boolean(state.challenge)];
      setUsable(
        hold,
        state.can_hold && isPersonsTurn(state) && (manner?.maySwapBack || !hand.isSwapped),
      );
      setText(
        assistant,
        state.assist.model ? "Your assist is a player that was bred in the lab." : "",
      );
      if (presets) setText(area.rules, rulesInWords(state.rules, presets));
      if (isPersonsTurn(state))
        manner?.draw(hinted.turn === `${state.id} ${state.seq}` ? hinted.outlines : []);
    },
    async hint(/** @type {FieldState} */ { id, seq }) {
      /** @type {{ move: Placement | null }} */
      const { move } = await session.ask("GET", "/hint");
      if (!move) return;
      const label = move.use_hold ? move.piece : "★";
      hinted = { turn: `${id} ${seq}`, outlines: [{ cells: move.cells, kind: "hinted", label }] };
      if (move.use_hold && !hand.isSwapped)
        notice.say(`the hint is to hold, and to place ${move.piece}`);
      redraw();
    },
    sameAgain,
  };
}
