/** Asks for best moves over the solver socket, one query at a time. */

import { Problem } from "./api.js";
import { follow } from "./stream.js";

/** A search is cancelled this long after its first depth. */
const THINKING_MS = 2000;
/** A query that the visitor's quota has no room for is sent again after this long. */
const RETRY_MS = 1000;

export class Solver {
  #send;
  #count = 0;
  /** @type {{ query: { id: number }, onFrame: (frame: any) => void } | null} */
  #unfinished = null;

  /**
   * @param {import("./types.js").GameName} game
   * @param {AbortSignal} signal
   * @param {(condition: import("./stream.js").Condition) => void} onCondition
   */
  constructor(game, signal, onCondition) {
    this.#send = follow(
      `${game}/solver`,
      signal,
      (frame) => {
        const own = this.#unfinished;
        // The refusal of a message that could not be read has no id.
        if (own && frame.type !== "heartbeat" && (frame.id ?? own.query.id) === own.query.id)
          own.onFrame(frame);
      },
      (condition) => {
        onCondition(condition);
        if (condition === "open" && this.#unfinished) this.#send(this.#unfinished.query);
      },
    );
  }

  /**
   * Ends when the search does.
   * @param {object} fields
   * @param {AbortSignal} signal Must abort before the next query.
   * @param {(answer: any) => void} onDepth
   * @returns {Promise<void>}
   */
  ask(fields, signal, onDepth) {
    const query = { ...fields, id: (this.#count += 1) };
    const cancel = () => this.#send({ type: "cancel", id: query.id });
    return new Promise((resolve, reject) => {
      let timer = 0;
      const end = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", abort);
        this.#unfinished = null;
      };
      const abort = () => {
        cancel();
        end();
        reject(signal.reason);
      };
      /** @param {any} frame */
      const onFrame = (frame) => {
        if (frame.problem?.code === "rate_limited") {
          clearTimeout(timer);
          timer = setTimeout(() => this.#send(query), RETRY_MS);
          return;
        }
        if (frame.moves) onDepth(frame);
        if (frame.type === "depth") {
          if (frame.depth === 1) timer = setTimeout(cancel, THINKING_MS);
          return;
        }
        end();
        if (frame.problem) reject(new Problem(frame.problem.code, frame.problem.detail));
        else resolve();
      };
      signal.addEventListener("abort", abort);
      this.#unfinished = { query, onFrame };
      this.#send(query);
    });
  }
}
