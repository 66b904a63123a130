/** Blocks by keyboard, or by buttons. Gravity is the page's own: the server hears only of the final placement. */

import { box, html, setText } from "../lib/dom.js";
import { Mover } from "../lib/pieces.js";
import { button, debounced, keyHelp } from "../parts/controls.js";
import { KeyQueue } from "./key-queue.js";
import { isPersonsTurn } from "./play-area.js";

const FIRST_FALL_MS = 800;
const FASTEST_FALL_MS = 90;
const SPEED_UP = 0.85;
/** A piece that has landed locks when it has not been moved for this long. */
const LOCK_MS = 500;
/** Each input of a placement but the drop, with its button and its keys. */
const INPUTS = [
  { input: "left", sign: "←", words: "Left", keys: ["arrowleft"] },
  { input: "down", sign: "↓", words: "Down", keys: ["arrowdown"] },
  { input: "right", sign: "→", words: "Right", keys: ["arrowright"] },
  { input: "ccw", sign: "↺", words: "Turn anticlockwise", keys: ["z"] },
  { input: "cw", sign: "↻", words: "Turn clockwise", keys: ["arrowup", "x"] },
  { input: "half", sign: "⇅", words: "Turn over", keys: ["a"] },
];

/**
 * @param {import("./play-area.js").PlayArea} area
 * @param {import("./hand.js").Hand} hand
 * @param {AbortSignal} signal
 * @returns {import("./play-area.js").Manner}
 */
export function keyPlay(area, hand, signal) {
  const { session, screen, notice } = area;
  /** @type {Mover | null} */
  let mover = null;
  /** `isLocked` lasts from the piece's locking until the server has sent the next. */
  let [turn, timer, isPaused, isLocked] = ["", 0, true, false];
  const keys = new KeyQueue(() => !isLocked && !session.replacement);
  const pause = button("Pause", () => {
    area.takeKeys();
    setPaused(!isPaused);
  });
  const redraw = () => session.state && area.draw(session.state);

  function spawn() {
    const { state } = session;
    mover = isPersonsTurn(state)
      ? new Mover(state.rules, state.field, hand.position(state).piece)
      : null;
    [turn, isLocked] = [hand.turn, false];
    restartGravity();
  }

  function restartGravity() {
    clearTimeout(timer);
    if (!mover || isPaused || isLocked) return;
    const fallMs = Math.max(FIRST_FALL_MS * SPEED_UP ** (session.state.level - 1), FASTEST_FALL_MS);
    timer = setTimeout(fall, mover.isResting ? LOCK_MS : fallMs);
  }

  function fall() {
    if (mover?.press("down")) restartGravity();
    else lock();
    redraw();
  }

  function lock() {
    if (!mover) return;
    mover.press("drop");
    const { cells, spin, rules } = mover;
    if (rules.top_out === "overflow" && cells.some(([, y]) => y >= rules.height)) {
      notice.say(
        "the piece sticks out there, but fits elsewhere; the game ends when one fits nowhere",
      );
      return startOver();
    }
    const [move, ownTurn] = [{ cells, spin, use_hold: hand.isSwapped }, turn];
    isLocked = true;
    clearTimeout(timer);
    session.act(async ({ seq }) => {
      if (hand.turn !== ownTurn) return;
      await session.change("POST", "/moves", { move, seq }).catch((refusal) => {
        if (!signal.aborted) startOver();
        throw refusal;
      });
    });
  }

  /** Puts the piece back at the top, and waits for the player. */
  function startOver() {
    if (!session.replacement) keys.clear();
    isPaused = true;
    spawn();
    redraw();
  }

  /** @param {boolean} shouldPause */
  function setPaused(shouldPause) {
    isPaused = shouldPause;
    restartGravity();
    redraw();
  }

  /** @param {(mover: Mover) => void} action */
  function press(action) {
    keys.press(() => {
      if (!mover) return;
      if (isPaused) setPaused(false);
      action(mover);
      redraw();
    });
    session.replacement?.then(() => keys.flush());
  }

  /** @param {string} input */
  const steer = (input) => () =>
    press((own) => {
      const wasResting = own.isResting;
      // Landing starts the lock delay, and leaving a ledge ends it, however the piece came to do so.
      if (own.press(input) && (input === "down" || wasResting || own.isResting)) restartGravity();
    });
  const drop = () => press(lock);

  for (const { input, keys } of INPUTS) {
    area.onKeys(Object.fromEntries(keys.map((key) => [key, steer(input)])), signal);
  }
  area.onKeys({ " ": ({ repeat }) => repeat || drop(), p: () => setPaused(!isPaused) }, signal);
  // The piece must not fall while the keys go elsewhere.
  screen.stage.addEventListener("blur", () => setPaused(true), { signal });
  addEventListener("blur", () => setPaused(true), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));

  let tapDrop = debounced(drop);
  const dropButton = button("⤓", () => tapDrop(), { "aria-label": "Drop" });
  const buttons = Object.fromEntries(
    INPUTS.map(({ input, sign, words }) => [
      input,
      button(sign, steer(input), { "aria-label": words }),
    ]),
  );
  const pad = box("pad", ...Object.values(buttons), dropButton);
  // Two taps on Drop are no double tap if another button came between them.
  pad.addEventListener("click", ({ target }) => {
    if (target !== dropButton) tapDrop = debounced(drop);
  });
  return {
    maySwapBack: false,
    buttons: [pad, pause],
    help: box(
      "column",
      html(
        "p",
        { class: "quiet" },
        "The piece falls by itself, faster at each level. A touch screen has buttons in place of the keys.",
      ),
      keyHelp(
        "[←] [→] [↓] move, [↑] or [X] and [Z] turn, [A] turns over in versus, [Space] drops, [C] holds, [P] pauses, [U] undoes, [H] hints, and [B] hands over.",
      ),
    ),
    hold() {
      press(() => {
        if (!session.state.can_hold || hand.isSwapped) return;
        hand.swap();
        spawn();
      });
    },
    onState(state) {
      if (hand.turn === turn) return;
      // Only the player's own placement leads straight on: not a new game, an undo, a bot or another tab.
      if (!isLocked || !state.last) return startOver();
      spawn();
      keys.flush();
    },
    draw(hint) {
      if (mover) screen.field.mark([...hint, { cells: mover.landing, kind: "faint" }], mover);
      screen.announce(isPaused ? "Paused. Move to go on." : "");
      buttons.half.hidden = !session.state.rules.half_turn;
      setText(pause, isPaused ? "Go on" : "Pause");
    },
  };
}
