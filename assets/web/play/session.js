/** A game that this browser plays: kept across reloads, and carried through the server's absence. */

import { Problem, unlessGone } from "../lib/api.js";
import { keepToken, recall, remember, tokenOf } from "../lib/memory.js";
import { createGame, playerName, rename } from "../lib/player.js";
import { follow } from "../lib/stream.js";

/** More keys than this are not a player who is ahead of the network, but one who thinks it is stuck. */
const MOST_WAITING = 64;
/** A request that is lost on the way is sent again after this long. */
const TIMEOUT_MS = 10_000;

/** @template {import("../lib/types.js").State} State */
export class Session {
  /** @type {State | null} */
  state = null;
  #watching = new AbortController();
  #turn = Promise.resolve();
  #waiting = 0;
  #replacing = 0;
  #latest;

  /**
   * @param {import("../lib/types.js").GameName} game
   * @param {import("../parts/notice.js").Notice} notice
   * @param {(state: State) => void} onState
   * @param {string} slot Each has a latest game of its own.
   */
  constructor(game, notice, onState, slot) {
    this.game = game;
    this.notice = notice;
    this.onState = onState;
    this.#latest = `game.${game}${slot}`;
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** While a new game or an undo is on its way: a promise of its end. */
  get replacement() {
    return this.#replacing > 0 ? this.#turn : null;
  }

  /**
   * Goes on with that game, or else with the latest, or else starts one.
   * @param {string} id Empty for none.
   * @param {object} fields Those of a new game.
   */
  resume(id, fields = {}) {
    return this.#inTurn(async () => {
      const latest = recall(this.#latest);
      if (latest) keepToken(latest);
      const state = (await this.#read(id)) ?? (await this.#read(latest?.id));
      this.#adopt(state ?? (await createGame(this.notice, `${this.game}/games`, fields)));
    });
  }

  /**
   * The game that it replaces stays among the player's. Its bot is stopped, unless that would unrank it.
   * @param {object} fields
   */
  start(fields) {
    return this.#replace(async () => {
      const earlier = this.state;
      this.#adopt(await createGame(this.notice, `${this.game}/games`, fields));
      if (earlier?.bot && !earlier.over && !earlier.ranked) {
        await this.#request(earlier.id, "PATCH", "", { bot: null }).catch(unlessGone);
      }
    });
  }

  /**
   * Runs `action` on the state as it is when the earlier actions are done.
   * @param {(state: State) => unknown} action
   */
  async act(action) {
    if (this.#waiting < MOST_WAITING)
      await this.#inTurn(async () => this.state && action(this.state));
  }

  /**
   * A request below the game's path. A move or an undo carries its `seq`, so repeating it is safe.
   * @param {string} method
   * @param {string} tail
   * @param {object} [body]
   */
  ask(method, tail, body) {
    return this.#request(String(this.state?.id), method, tail, body);
  }

  /**
   * The same, for one that is answered with the game's state.
   * @param {string} method
   * @param {string} tail
   * @param {object} [body]
   */
  async change(method, tail, body) {
    try {
      this.#accept(await this.ask(method, tail, body));
    } catch (refusal) {
      if (!(refusal instanceof Problem && refusal.game)) throw refusal;
      this.#accept(refusal.game);
      throw refusal.code === "stale_seq"
        ? new Problem(refusal.code, "the game has moved on in another tab")
        : refusal;
    }
  }

  /** A hint or an offer changes what a game counts for, and no frame tells of that. */
  reread() {
    return this.change("GET", "");
  }

  undo() {
    return this.#replace(async () => {
      if (!this.state) return;
      const { move_count, bot, over, ranked } = this.state;
      if (move_count === 0 || (bot && !over)) return;
      if (over && ranked) await this.#copy();
      await this.change("POST", "/undo", { seq: this.state?.seq });
    });
  }

  /**
   * A game that is over keeps the name that it was played under.
   * @param {string} name
   */
  rename(name) {
    return this.#inTurn(async () => {
      await rename(this.notice, name);
      if (this.state && !this.state.over)
        await this.change("PATCH", "", { player: playerName() || null });
    });
  }

  /** Goes on in an unranked copy, so that the game's result stands. */
  async #copy() {
    const player = this.state?.player;
    this.#adopt(
      await createGame(this.notice, `${this.game}/replays`, await this.ask("GET", "/replay")),
    );
    if (player) await this.change("PATCH", "", { player });
  }

  /** @param {() => Promise<unknown>} work Brings a position that no move of the player's leads to. */
  #replace(work) {
    this.#replacing += 1;
    return this.#inTurn(() => work().finally(() => (this.#replacing -= 1)));
  }

  /** @param {() => Promise<unknown>} work */
  #inTurn(work) {
    this.#waiting += 1;
    this.#turn = this.#turn
      .then(() => this.notice.attempt(work))
      .finally(() => (this.#waiting -= 1));
    return this.#turn;
  }

  /**
   * @param {string} id
   * @param {string} method
   * @param {string} tail
   * @param {object} [body]
   */
  #request(id, method, tail, body) {
    const options = {
      body,
      token: tokenOf(id),
      timeoutMs: tail === "/replay" ? undefined : TIMEOUT_MS,
    };
    return this.notice.insist(method, `${this.game}/games/${id}${tail}`, options);
  }

  /**
   * @param {string | undefined} id
   * @returns {Promise<State | null>} The game, if the server has it.
   */
  async #read(id) {
    return id ? this.#request(id, "GET", "").catch(unlessGone) : null;
  }

  /** @param {State} state */
  #adopt(state) {
    const { id, challenge } = state;
    this.#watching.abort();
    this.#watching = new AbortController();
    if (!challenge) remember(this.#latest, { id, token: tokenOf(id) });
    this.state = state;
    this.onState(state);
    follow(
      `${this.game}/games/${id}/stream?max_fps=30${challenge ? `&token=${tokenOf(id)}` : ""}`,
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
    const own = this.state;
    if (state.id !== own?.id) return;
    // At one `seq`, a game can only become unranked or assisted.
    const marks = (/** @type {State} */ one) =>
      Number(!one.ranked) + Number("assisted" in one && one.assisted);
    if ((state.seq - own.seq || marks(state) - marks(own)) <= 0) return;
    this.state = state;
    this.onState(state);
  }
}
