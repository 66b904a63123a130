/**
 * Blocks by one touch: a few placements are outlined, and a tap anywhere picks one.
 * @import { Cell, FieldState, Placement } from "../lib/types.js"
 * @import { Table } from "./blocks.js"
 */

import { box, html } from "../lib/dom.js";
import { onKeys } from "../lib/keys.js";
import { keyHelp } from "../parts/controls.js";

/**
 * @param {Table} table
 * @param {AbortSignal} signal
 * @returns {import("./blocks.js").Manner}
 */
export function touchPlay({ session, screen, hand, refresh }, signal) {
  /** The offers on show, and the turn that they are for. */
  let shown = { turn: "", offers: /** @type {Placement[]} */ ([]) };

  /**
   * A game's own offers never use hold, so those of the other piece come from its bare position.
   * @param {FieldState} state
   * @param {Cell} [touch]
   */
  function askAboutHeld(state, touch) {
    const { rules, level, combo, back_to_back, assist } = state;
    const body = {
      ...hand.position(state),
      rules,
      level,
      combo,
      back_to_back,
      can_hold: false,
      ...assist,
      touch,
    };
    return session.notice.insist("POST", "blocks/assist", { body });
  }

  /** @param {Cell} cell */
  function touch([x, y]) {
    const { turn } = shown;
    session.act(async (state) => {
      // A second tap must not place a piece whose offers nobody has seen.
      if (turn !== hand.turn(state)) return refresh();
      /** @type {Cell} */
      const touch = [
        x,
        state.rules.top_out === "overflow" ? Math.min(y, state.rules.height - 1) : y,
      ];
      const held = hand.isSwapped ? (await askAboutHeld(state, touch)).touched : null;
      if (hand.isSwapped && !held) return session.notice.say("the held piece has nowhere to go");
      const move = held ? { cells: held.cells, use_hold: true } : { touch };
      await session.change("POST", "/moves", { move, seq: state.seq });
    });
  }

  screen.field.well.addEventListener("click", (event) => touch(screen.field.cellOf(event)), {
    signal,
  });
  for (const place of [0, 1, 2]) {
    onKeys(
      { [place + 1]: () => shown.offers[place] && touch(shown.offers[place].cells[0]) },
      signal,
    );
  }

  return {
    maySwapBack: true,
    help: box(
      "column",
      html(
        "p",
        { class: "quiet" },
        "Tap an outline, of which 1 is the best, or tap wherever you want the piece. Assisted games have their own leaderboard.",
      ),
      keyHelp("[1] [2] [3] pick an outline, [C] holds, [U] undoes, and [B] hands over."),
    ),
    show(state) {
      const turn = hand.turn(state);
      if (state.over || state.bot) return;
      if (turn === shown.turn) {
        const outline = (/** @type {Placement} */ { cells }, /** @type {number} */ place) =>
          /** @type {const} */ ({
            cells,
            kind: place === 0 ? "best" : "other",
            label: String(place + 1),
          });
        return screen.field.mark(shown.offers.map(outline));
      }
      session.notice.attempt(async () => {
        const { offers } = await (hand.isSwapped
          ? askAboutHeld(state)
          : session.ask("GET", "/assist"));
        if (signal.aborted || !session.state || turn !== hand.turn(session.state)) return;
        shown = { turn, offers };
        refresh();
      });
    },
  };
}
