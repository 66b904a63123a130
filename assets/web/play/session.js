/** A game that this browser plays: kept across reloads, and carried through the server's absence. */

import { newKey, unlessGone } from "../lib/api.js";
import { recall, remember } from "../lib/memory.js";
import { follow } from "../lib/stream.js";

/** Keys beyond this many are dropped, rather than played long after they were pressed. */
const MOST_WAITING = 4;

/** @template {import("../lib/types.js").State} State */
export class Session {
  /** @type {State | null} */
  state = null;
  #token = "";
  #watching = new AbortController();
  #turn = Promise.resolve();
  #waiting = 0;

  /**
   * @param {import("../lib/types.js").GameName} game
   * @param {import("../parts/notice.js").Notice} notice
   * @param {(state: State) => void} onState
   */
  constructor(game, notice, onState) {
    this.game = game;
    this.notice = notice;
    this.onState = onState;
  }

  /** Goes on with the remembered game, or else starts a standard one. */
  resume() {
    this.#inTurn(async () => {
      const kept = await this.#kept();
      if (kept) this.#adopt(kept.state, kept.token);
      else await this.#create({});
    });
  }

  /** @param {object} fields */
  start(fields) {
    this.#inTurn(() => this.#create(fields));
  }

  /**
   * Runs `action` on the state as it is when the earlier actions are done.
   * @param {(state: State) => Promise<void> | void} action
   */
  act(action) {
    if (this.#waiting < MOST_WAITING)
      this.#inTurn(async () => void (this.state && (await action(this.state))));
  }

  /**
   * A request below the game's path. A move or an undo carries its `seq`, so repeating it is safe.
   * @param {string} method
   * @param {string} tail
   * @param {object} [body]
   */
  ask(method, tail, body) {
    return this.notice.insist(method, `${this.game}/games/${this.state?.id}${tail}`, {
      body,
      token: this.#token,
    });
  }

  /**
   * The same, for one that is answered with the new state.
   * @param {string} method
   * @param {string} tail
   * @param {object} body
   */
  async change(method, tail, body) {
    this.#accept(await this.ask(method, tail, body));
  }

  undo() {
    this.act(async ({ seq, move_count, bot, over }) => {
      if (move_count > 0 && (over || !bot)) await this.change("POST", "/undo", { seq });
    });
  }

  /** @param {string} name */
  rename(name) {
    remember("player", name);
    this.act(() => this.change("PATCH", "", { player: name || null }));
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#waiting += 1;
    this.#turn = this.#turn
      .then(() => this.notice.attempt(work))
      .finally(() => (this.#waiting -= 1));
  }

  /** @returns {Promise<{ state: State, token: string } | null>} The remembered game, if the server has it. */
  async #kept() {
    const kept = recall(`game.${this.game}`);
    const state =
      kept && (await this.notice.insist("GET", `${this.game}/games/${kept.id}`).catch(unlessGone));
    return state ? { state, token: kept.token } : null;
  }

  /** @param {object} fields */
  async #create(fields) {
    const earlier = await this.#kept();
    const body = { player: recall("player") || undefined, ...fields };
    const state = await this.notice.insist("POST", `${this.game}/games`, { body, key: newKey() });
    remember(`game.${this.game}`, { id: state.id, token: state.token });
    this.#adopt(state, state.token);
    // Its token is now forgotten, so nobody could stop its bot later.
    if (earlier?.state.bot && !earlier.state.over) {
      const path = `${this.game}/games/${earlier.state.id}`;
      await this.notice.insist("PATCH", path, { body: { bot: null }, token: earlier.token });
    }
  }

  /**
   * @param {State} state
   * @param {string} token
   */
  #adopt(state, token) {
    this.#watching.abort();
    this.#watching = new AbortController();
    [this.state, this.#token] = [state, token];
    this.onState(state);
    follow(
      `${this.game}/games/${state.id}/stream?max_fps=30`,
      AbortSignal.any([this.notice.signal, this.#watching.signal]),
      (frame) => frame.game && this.#accept(frame.game),
      (condition) => this.notice.connection(condition),
    );
  }

  /**
   * A state comes both as an answer and on the stream, in either order.
   * @param {State} state
   */
  #accept(state) {
    if (state.id !== this.state?.id || state.seq <= this.state.seq) return;
    this.state = state;
    this.onState(state);
  }
}
