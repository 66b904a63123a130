/**
 * @import { FieldState } from "../lib/types.js"
 * @typedef {{ session: Session<FieldState>, screen: Screen, hand: Hand, refresh: () => void }} Table
 * @typedef {{ help: HTMLElement, maySwapBack: boolean, show: (state: FieldState) => void }} Manner A way of playing.
 */

import { linkTo, showInAddress } from "../lib/address.js";
import { box, html, put } from "../lib/dom.js";
import { onKeys } from "../lib/keys.js";
import { recall, remember } from "../lib/memory.js";
import { Session } from "./session.js";
import { onceAFrame } from "../lib/stream.js";
import { PRESETS, button, card, form, labelled, select, setUsable } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";
import { PlayerPanel } from "../parts/player-panel.js";
import { Screen } from "../parts/screen.js";
import { keyPlay } from "./key-play.js";
import { touchPlay } from "./touch-play.js";

const MANNERS = { "One touch": touchPlay, Keyboard: keyPlay };

/** Hold is part of a move, so until the piece is placed a swap exists only here. */
class Hand {
  isSwapped = false;

  /** @param {FieldState} state */
  position({ field, piece, queue, hold }) {
    if (!this.isSwapped) return { field, piece, queue, hold };
    return { field, piece: hold ?? queue[0], queue: hold ? queue : queue.slice(1), hold: piece };
  }

  /**
   * Differs whenever there is another piece to place.
   * @param {FieldState} state
   */
  turn({ id, seq }) {
    return `${id} ${seq} ${this.isSwapped}`;
  }
}

/** @type {import("../lib/types.js").View} */
export function view(fields, signal) {
  const [notice, screen, hand] = [new Notice(signal), new Screen("blocks"), new Hand()];
  const [help, assistant] = [box("column"), html("p", { class: "quiet" })];
  const rules = select([["", "As this game"], ...PRESETS], "");
  const hold = button("Hold", swap);
  /** @type {Manner} */
  let manner;
  let mannerInUse = new AbortController();

  const refresh = () => session.state && draw(session.state);
  const draw = onceAFrame((/** @type {FieldState} */ state) => {
    if (signal.aborted) return;
    screen.show({ ...state, ...hand.position(state) });
    panel.show(state);
    hold.hidden = !state.rules.hold;
    setUsable(hold, mayHold(state));
    assistant.textContent = state.assist.model
      ? "Your assist is a player that was bred in the lab."
      : "";
    manner.show(state);
  });
  const session = new Session("blocks", notice, (/** @type {FieldState} */ state) => {
    hand.isSwapped = false;
    draw(state);
  });
  const panel = new PlayerPanel(session);

  /** @param {FieldState} state */
  function mayHold({ can_hold, over, bot }) {
    return can_hold && !over && !bot && (manner.maySwapBack || !hand.isSwapped);
  }

  function swap() {
    session.act((state) => {
      if (mayHold(state)) hand.isSwapped = !hand.isSwapped;
      refresh();
    });
  }

  const choices = Object.keys(MANNERS).map((name) =>
    button(name, () => {
      choose(name);
      if (name === "Keyboard") session.act(startAgainIfOnlyShownOffers);
      screen.stage.focus();
    }),
  );

  /** @param {string} name */
  function choose(name) {
    mannerInUse.abort();
    mannerInUse = new AbortController();
    const start = name === "Keyboard" ? MANNERS.Keyboard : MANNERS["One touch"];
    manner = start(
      { session, screen, hand, refresh },
      AbortSignal.any([signal, mannerInUse.signal]),
    );
    for (const choice of choices) choice.ariaPressed = String(choice.textContent === name);
    remember("manner", name);
    put(help, manner.help);
    notice.say("");
    refresh();
  }

  /** Offers that were on show before the first piece must not make a game assisted. */
  async function startAgainIfOnlyShownOffers() {
    // Becoming assisted raises no `seq`, so the session has not heard of it.
    const { move_count, assisted, rules, assist } = await session.ask("GET", "");
    if (move_count === 0 && assisted) session.start({ rules, assist });
  }

  function startAgain() {
    const { state } = session;
    session.start(
      rules.value ? { rules: rules.value } : { rules: state?.rules, assist: state?.assist },
    );
    screen.stage.focus();
  }

  onKeys({ c: swap, u: () => session.undo(), b: () => panel.toggleBot() }, signal);
  screen.stage.tabIndex = -1;
  const model = fields.get("model");
  choose(model ? "One touch" : (recall("manner") ?? "One touch"));
  if (model) {
    session.start({ rules: fields.get("rules"), assist: { model } });
    showInAddress(linkTo("blocks"));
  } else {
    session.resume();
  }

  return box(
    "split",
    box(
      "column",
      html("h1", { class: "unseen" }, "Play blocks"),
      screen.element,
      notice.element,
      box("row centred", hold, panel.undo, panel.bot),
    ),
    box(
      "column",
      card(
        "Your game",
        html("div", { class: "segments", role: "group", "aria-label": "Play by" }, ...choices),
        help,
        assistant,
        panel.settings,
      ),
      card(
        "New game",
        form(startAgain, labelled("Rules", rules), html("button", { class: "primary" }, "Start")),
      ),
    ),
  );
}
