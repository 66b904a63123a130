/**
 * A game that is being played, with the controls that both games have. It fits one screen.
 * @import { FieldState, GameName, State } from "../lib/types.js"
 * @import { Outline } from "../parts/field.js"
 *
 * @typedef {object} Setting
 * @property {AbortSignal} signal
 * @property {EventTarget} scope Where keys count.
 * @property {string} [slot] Keeps this area's latest game apart from others'.
 *
 * @typedef {object} Controller What one kind of game adds.
 * @property {(state: any) => void} onState Is told of every state, at once.
 * @property {(state: any) => void} draw Is called at most once a frame.
 * @property {(state: any) => Promise<void>} hint
 * @property {(state: any) => object} sameAgain The fields that start another game like it.
 * @property {HTMLElement} help
 *
 * @typedef {object} Manner A way of playing blocks.
 * @property {HTMLElement} help
 * @property {HTMLElement[]} buttons
 * @property {boolean} maySwapBack
 * @property {() => void} hold
 * @property {(state: FieldState) => void} onState
 * @property {(hint: Outline[]) => void} draw
 */

import { linkTo } from "../lib/address.js";
import { ROOT } from "../lib/api.js";
import { box, html, setText } from "../lib/dom.js";
import { onKeys } from "../lib/keys.js";
import { onceAFrame } from "../lib/stream.js";
import { button, debounced, setUsable } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";
import { Question } from "../parts/question.js";
import { Screen } from "../parts/screen.js";
import { Session } from "./session.js";

/** @param {State} state */
function standingInWords(state) {
  if (state.challenge) return state.ranked ? "Counts in the challenge" : "Practice";
  return `${state.ranked ? "Ranked" : "Unranked"}${"assisted" in state && state.assisted ? ", assisted" : ""}`;
}

export class PlayArea {
  /** The bot's, when it is next handed the game. */
  paceMs = 150;
  /** For the controller to fill: words beside the badge, and buttons that show while the game goes on. */
  rules = html("span", { class: "quiet" });
  ownButtons = box("own");
  /** @type {((state: any) => void)[]} Each is called when the game is drawn. */
  listeners = [];
  #question = new Question();
  #badge = html("strong", { class: "badge" });
  #undo = button("Undo", () => this.#takeBack());
  #hint = button("Hint", () => this.#askForHint());
  #toggleBot = debounced(() => this.#handOver());
  #bot = button("Hand over", this.#toggleBot);
  #again = button(
    "Play again",
    debounced(() => this.#playAgain()),
    { class: "primary" },
  );
  #results = html("a", { class: "button" });
  #review = html("a", { class: "button" }, "Review");
  #afterwards = box("own", this.#again, this.#results, this.#review);

  /**
   * @param {GameName} game
   * @param {(area: PlayArea) => Controller} control
   * @param {Setting} setting
   */
  constructor(game, control, { signal, scope, slot = "" }) {
    this.signal = signal;
    this.scope = scope;
    this.notice = new Notice(signal);
    this.screen = new Screen(game);
    /** @type {(state: State) => void} */
    this.draw = onceAFrame((state) => signal.aborted || this.#draw(state));
    /** @type {Session<any>} */
    this.session = new Session(game, this.notice, (state) => this.#onState(state), slot);
    /** @type {Controller} */
    this.controller = control(this);

    const { stage } = this.screen;
    const controls = box(
      "controls",
      this.ownButtons,
      this.#undo,
      this.#hint,
      this.#bot,
      this.#afterwards,
    );
    stage.tabIndex = 0;
    // This also ends the editing of a name, and so saves it before the move.
    stage.addEventListener("pointerdown", () => this.takeKeys());
    controls.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.takeKeys();
    });
    this.onKeys({ u: () => this.#takeBack(), h: () => this.#askForHint(), b: this.#toggleBot });
    this.element = box(
      "play",
      this.screen.element,
      box("status", this.#badge, this.rules),
      controls,
      box("overlay", this.notice.element, this.#question.element),
    );
  }

  /**
   * @param {Record<string, (event: KeyboardEvent) => void>} actions
   * @param {AbortSignal} signal
   */
  onKeys(actions, signal = this.signal) {
    for (const [key, action] of Object.entries(actions)) {
      /** @param {KeyboardEvent} event */
      const take = (event) => {
        this.takeKeys();
        action(event);
      };
      onKeys({ [key]: take }, signal, this.scope);
    }
  }

  /** Gives the keys back to the game, from whichever control has them. */
  takeKeys() {
    this.#question.dismiss();
    this.screen.stage.focus({ preventScroll: true });
  }

  /**
   * @param {string} text
   * @param {string} yes
   * @param {string} no
   */
  async confirm(text, yes, no) {
    const isAgreed = await this.#question.ask(text, yes, no);
    if (this.#question.element.hidden) this.takeKeys();
    return isAgreed;
  }

  /**
   * Gives whether the player may have that help, after asking if it would cost the game its ranking.
   * @param {string} what
   * @param {string} yes
   */
  async #allows(what, yes) {
    const { challenge, ranked, over } = this.session.state;
    if (challenge) this.notice.say("a challenge has no undo, no hints and no bot");
    if (challenge || !ranked || over) return !challenge;
    return this.confirm(`${what} takes this game off the leaderboard.`, yes, "Keep it ranked");
  }

  async #takeBack() {
    if (mayUndo(this.session.state) && (await this.#allows("An undo", "Undo anyway")))
      this.session.undo();
  }

  async #askForHint() {
    if (!isPersonsTurn(this.session.state) || !(await this.#allows("A hint", "Show the hint")))
      return;
    this.session.act(async (state) => {
      await this.controller.hint(state);
      if (state.ranked) await this.session.reread();
    });
  }

  async #handOver() {
    const { session } = this;
    if (!session.state || session.state.over) return;
    const isTakenBack = Boolean(session.state.bot);
    if (!(await this.#allows("A change of hands", isTakenBack ? "Take it back" : "Hand it over")))
      return;
    await session.act(({ over, assist }) => {
      const body = isTakenBack
        ? { bot: null }
        : { bot: "auto", model: assist?.model, pace_ms: this.paceMs };
      return over || session.change("PATCH", "", body);
    });
  }

  #playAgain() {
    const { state } = this.session;
    return this.session.start(
      state.challenge ? { challenge: state.challenge } : this.controller.sameAgain(state),
    );
  }

  /** @param {State} state */
  #onState(state) {
    this.controller.onState(state);
    this.draw(state);
  }

  /** @param {State} state */
  #draw(state) {
    const { id, bot, over, challenge } = state;
    const { game } = this.session;
    this.controller.draw(state);
    this.#badge.textContent = standingInWords(state);
    this.#badge.classList.toggle("ranked", state.ranked);
    this.#undo.hidden = Boolean(challenge);
    this.#hint.hidden = this.#bot.hidden = Boolean(challenge) || over;
    [this.ownButtons.hidden, this.#afterwards.hidden] = [over, !over];
    setUsable(this.#undo, mayUndo(state));
    setUsable(this.#hint, isPersonsTurn(state));
    setText(this.#bot, bot ? "Stop bot" : "Hand over");
    if (over) {
      const results = challenge
        ? linkTo("race", { game, id: challenge })
        : linkTo("leaderboards", { game, id });
      this.#results.href = String(new URL(results, ROOT));
      this.#review.href = String(new URL(linkTo("review", { game, id }), ROOT));
      setText(this.#results, challenge ? "Standings" : "Leaderboard");
      setText(this.#again, challenge ? "Practise" : "Play again");
    }
    this.listeners.forEach((listener) => listener(state));
  }
}

/** @param {State | null} state */
export function isPersonsTurn(state) {
  return Boolean(state && !state.over && !state.bot);
}

/** @param {State | null} state */
function mayUndo(state) {
  return Boolean(state && state.move_count > 0 && (state.over || !state.bot));
}
