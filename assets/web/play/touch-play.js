/**
 * Blocks by one touch: a few placements are outlined, and a tap anywhere picks one.
 * @import { Cell, FieldState, Placement } from "../lib/types.js"
 */

import { box, html } from "../lib/dom.js";
import { DOUBLE_CLICK_MS, keyHelp } from "../parts/controls.js";
import { KeyQueue } from "./key-queue.js";
import { isPersonsTurn } from "./play-area.js";

/**
 * @param {import("./play-area.js").PlayArea} area
 * @param {import("./hand.js").Hand} hand
 * @param {AbortSignal} signal
 * @returns {import("./play-area.js").Manner}
 */
export function touchPlay(area, hand, signal) {
  const { session, screen, notice } = area;
  /** The offers on show, and the turn that they are for. */
  let shown = { turn: "", offers: /** @type {Placement[]} */ ([]) };
  let [asked, isPlacing, lastTap] = ["", false, { time: -Infinity, x: 0, y: 0 }];
  const isReady = () => shown.turn === hand.turn && !isPlacing;
  const keys = new KeyQueue(isReady);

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
    return notice.insist("POST", "blocks/assist", { body });
  }

  /** @param {FieldState} state */
  async function fetchOffers(state) {
    const turn = (asked = hand.turn);
    // The game's own are always asked for first, since that is what marks it as assisted.
    const own = (!hand.isSwapped || !state.assisted) && (await session.ask("GET", "/assist"));
    if (turn !== hand.turn) return;
    const { offers } = hand.isSwapped ? await askAboutHeld(state) : own;
    if (signal.aborted || turn !== hand.turn) return;
    shown = { turn, offers };
    area.draw(session.state);
    keys.flush();
    if (!state.assisted) await session.reread();
  }

  /** @param {FieldState} state */
  function onState(state) {
    if (isPersonsTurn(state) && asked !== hand.turn) notice.attempt(() => fetchOffers(state));
  }

  /** @param {Cell} cell */
  async function place([x, y]) {
    const { turn } = shown;
    isPlacing = true;
    await session.act(async (state) => {
      if (turn !== hand.turn) return;
      /** @type {Cell} */
      const touch = [
        x,
        state.rules.top_out === "overflow" ? Math.min(y, state.rules.height - 1) : y,
      ];
      const held = hand.isSwapped ? (await askAboutHeld(state, touch)).touched : null;
      if (hand.isSwapped && !held) return notice.say("the held piece has nowhere to go");
      const move = held ? { cells: held.cells, use_hold: true } : { touch };
      await session.change("POST", "/moves", { move, seq: state.seq });
    });
    isPlacing = false;
    keys.flush();
  }

  /** @param {MouseEvent} event */
  function tap(event) {
    const [[x, y], before] = [screen.field.cellOf(event), lastTap];
    lastTap = { time: performance.now(), x, y };
    const isDouble =
      lastTap.time - before.time < DOUBLE_CLICK_MS && Math.hypot(x - before.x, y - before.y) < 2;
    // A tap aims at what is on show, so unlike a key it does not wait for the next piece.
    if (!isDouble && isReady()) place([x, y]);
  }

  screen.field.well.addEventListener("click", tap, { signal });
  for (const index of [0, 1, 2]) {
    const pick = () => shown.offers[index] && place(shown.offers[index].cells[0]);
    area.onKeys({ [index + 1]: ({ repeat }) => repeat || keys.press(pick) }, signal);
  }

  return {
    maySwapBack: true,
    buttons: [],
    help: box(
      "column",
      html(
        "p",
        { class: "quiet" },
        "Tap an outline, of which 1 is the best, or tap wherever you want the piece. Assisted games have their own leaderboard.",
      ),
      keyHelp("[1] [2] [3] pick an outline, [C] holds, [U] undoes, [H] hints, and [B] hands over."),
    ),
    hold() {
      keys.press(() => {
        if (!session.state.can_hold) return;
        hand.swap();
        onState(session.state);
        area.draw(session.state);
      });
    },
    onState,
    draw(hint) {
      const offers = shown.turn === hand.turn ? shown.offers : [];
      const outline = (/** @type {Placement} */ { cells }, /** @type {number} */ index) =>
        /** @type {const} */ ({
          cells,
          kind: index === 0 ? "best" : "other",
          label: String(index + 1),
        });
      screen.field.mark(hint.length > 0 ? hint : offers.map(outline));
    },
  };
}
