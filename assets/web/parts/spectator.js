/**
 * A game that someone else plays: a stored one, or the house's.
 * @import { GameName, State } from "../lib/types.js"
 */

import { box, put } from "../lib/dom.js";
import { follow, onceAFrame } from "../lib/stream.js";
import { Notice } from "./notice.js";
import { Screen } from "./screen.js";

const MAX_FPS = 30;

export class Spectator {
  /** @type {State | undefined} */
  state;
  #game;
  #draw;
  #channel = new AbortController();

  /**
   * @param {GameName} game
   * @param {AbortSignal} signal
   * @param {(state: State) => void} onState
   */
  constructor(game, signal, onState = () => {}) {
    const chance = box("column");
    this.#game = game;
    this.notice = new Notice(signal);
    this.screen = new Screen(game);
    this.element = box("column spectator", this.screen.element, chance, this.notice.element);
    /** Settles when the first state is drawn. What is not needed for that waits, and leaves it the network. */
    this.drawn = Promise.withResolvers();
    this.#draw = onceAFrame((/** @type {State} */ state) => {
      this.state = state;
      this.screen.show(state);
      this.drawn.resolve(undefined);
      onState(state);
    });
    if (game === "2048") {
      this.drawn.promise.then(async () => {
        const { chanceGraph } = await import("./chance-graph.js");
        put(
          chance,
          chanceGraph(() => /** @type {any} */ (this.state), signal),
        );
      });
    }
  }

  /**
   * @param {string} bot
   * @param {string} pace
   * @param {boolean} isPaused One frame is then enough, and the house rests when nobody watches.
   */
  watchHouse(bot, pace, isPaused = false) {
    this.#follow("watch", { bot, pace_ms: pace }, isPaused);
  }

  /** @param {string} id */
  watchGame(id) {
    // A refused socket says nothing of why, so a request goes first.
    return this.notice.attempt(async () => {
      this.#draw(await this.notice.insist("GET", `${this.#game}/games/${id}`));
      this.#follow(`games/${id}/stream`, {}, false);
    });
  }

  /**
   * @param {string} path
   * @param {Record<string, string>} fields
   * @param {boolean} isOnce
   */
  #follow(path, fields, isOnce) {
    this.#channel.abort();
    const channel = (this.#channel = new AbortController());
    follow(
      `${this.#game}/${path}?${new URLSearchParams({ ...fields, max_fps: String(MAX_FPS) })}`,
      AbortSignal.any([this.notice.signal, channel.signal]),
      ({ game }) => {
        if (game) this.#draw(game);
        if (isOnce) channel.abort();
      },
      (condition) => this.notice.connection(condition),
    );
  }
}
