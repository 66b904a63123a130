/**
 * Blocks by keyboard. Gravity is the page's own: the server hears only of the final placement.
 * @import { Table } from "./blocks.js"
 */

import { box, html } from "../lib/dom.js";
import { onKeys } from "../lib/keys.js";
import { Mover } from "../lib/pieces.js";
import { keyHelp } from "../parts/controls.js";

const FIRST_FALL_MS = 800;
const FASTEST_FALL_MS = 90;
const SPEED_UP = 0.85;
/** A piece that has landed can still be moved for this long. */
const LOCK_MS = 500;

/**
 * @param {Table} table
 * @param {AbortSignal} signal
 * @returns {import("./blocks.js").Manner}
 */
export function keyPlay({ session, screen, hand, refresh }, signal) {
  /** @type {Mover | null} */
  let mover = null;
  let [turn, timer, isPaused] = ["", 0, true];

  function draw() {
    if (!mover) return;
    screen.field.mark([{ cells: mover.landing, kind: "faint" }], mover);
    screen.announce(isPaused ? "Press an arrow key" : "");
  }

  function restartGravity() {
    clearTimeout(timer);
    if (!mover || isPaused) return;
    const fallMs = Math.max(
      FIRST_FALL_MS * SPEED_UP ** ((session.state?.level ?? 1) - 1),
      FASTEST_FALL_MS,
    );
    timer = setTimeout(fall, mover.landing[0][1] === mover.cells[0][1] ? LOCK_MS : fallMs);
  }

  function fall() {
    if (!mover?.press("down")) return lock();
    draw();
    restartGravity();
  }

  function lock() {
    if (!mover) return;
    const [move, ownTurn] = [
      { cells: mover.landing, spin: mover.spin, use_hold: hand.isSwapped },
      turn,
    ];
    screen.field.mark([], { cells: move.cells, name: mover.name });
    clearTimeout(timer);
    mover = null;
    session.act(async (state) => {
      try {
        if (hand.turn(state) === ownTurn)
          await session.change("POST", "/moves", { move, seq: state.seq });
      } catch (refusal) {
        [turn, isPaused] = ["", true];
        refresh();
        throw refusal;
      }
    });
  }

  /** @param {boolean} pause */
  function setPaused(pause) {
    isPaused = pause;
    draw();
    restartGravity();
  }

  /** @param {(mover: Mover, event: KeyboardEvent) => unknown} action */
  const key = (action) => (/** @type {KeyboardEvent} */ event) => {
    // A button that kept the focus would take Space for itself.
    screen.stage.focus({ preventScroll: true });
    if (isPaused) setPaused(false);
    if (mover) action(mover, event);
    draw();
  };
  onKeys(
    {
      arrowleft: key((own) => own.press("left")),
      arrowright: key((own) => own.press("right")),
      arrowdown: key((own) => own.press("down") && restartGravity()),
      arrowup: key((own) => own.press("cw")),
      x: key((own) => own.press("cw")),
      z: key((own) => own.press("ccw")),
      " ": key((_, event) => event.repeat || lock()),
      p: () => setPaused(!isPaused),
    },
    signal,
  );
  addEventListener("blur", () => setPaused(true), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));

  return {
    maySwapBack: false,
    help: box(
      "column",
      html(
        "p",
        { class: "quiet" },
        "The piece falls by itself, faster at each level. This takes a keyboard.",
      ),
      keyHelp(
        "[←] [→] [↓] move, [↑] or [X] and [Z] turn, [Space] drops, [C] holds, [P] pauses, [U] undoes, and [B] hands over.",
      ),
    ),
    show(state) {
      if (hand.turn(state) !== turn) {
        turn = hand.turn(state);
        isPaused ||= Boolean(state.bot) || (!state.last && !hand.isSwapped);
        mover =
          state.over || state.bot
            ? null
            : new Mover(state.rules, state.field, hand.position(state).piece);
        restartGravity();
      }
      draw();
    },
  };
}
