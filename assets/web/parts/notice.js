/** Says in words what went wrong, beside the thing that the user is working with. */

import { Problem, isProblem, request, sleep } from "../lib/api.js";
import { capitalised, html, setText } from "../lib/dom.js";

const RETRY_MS = 1000;
/** A request that has had no answer for this long is reported. */
export const SLOW_MS = 3000;

export class Notice {
  element = html("p", { class: "notice", role: "alert" });
  #problem = "";
  #connection = "";
  #slowRequests = 0;

  /** @param {AbortSignal} signal Ends its requests. */
  constructor(signal) {
    this.signal = signal;
  }

  /** @param {string} text Empty for none. */
  say(text) {
    this.#problem = text && `${capitalised(text)}.`;
    this.#draw();
  }

  /** @param {import("../lib/stream.js").Condition} condition */
  connection(condition) {
    const words = {
      open: "",
      reconnecting: "The connection was lost. Reconnecting…",
      deleted: "This game was deleted.",
    };
    this.#connection = words[condition];
    this.#draw();
  }

  /**
   * Runs `work`, and shows any refusal until the next attempt.
   * @param {() => Promise<unknown>} work
   */
  async attempt(work) {
    this.say("");
    try {
      await work();
    } catch (error) {
      if (error instanceof Problem) this.say(error.message);
      else if (!(error instanceof DOMException && error.name === "AbortError")) reportError(error);
    }
  }

  /**
   * A request that is safe to repeat, made again for as long as the server is away or busy.
   * @param {string} method
   * @param {string} path
   * @param {import("../lib/api.js").Options} options
   */
  async insist(method, path, options = {}) {
    const signal = options.signal ?? this.signal;
    for (let tries = 0; ; tries += 1) {
      try {
        const answer = await this.#watched(request(method, path, { ...options, signal }));
        if (tries > 0) this.say("");
        return answer;
      } catch (error) {
        if (!isProblem(error, "unreachable", "store_unavailable", "overloaded", "rate_limited"))
          throw error;
        this.say(`${/** @type {Problem} */ (error).message}. Trying again`);
        await sleep(RETRY_MS, signal);
      }
    }
  }

  /** @param {Promise<any>} answer */
  async #watched(answer) {
    const count = (/** @type {number} */ change) => {
      this.#slowRequests += change;
      this.#draw();
    };
    let isSlow = false;
    const timer = setTimeout(() => {
      isSlow = true;
      count(1);
    }, SLOW_MS);
    try {
      return await answer;
    } finally {
      clearTimeout(timer);
      if (isSlow) count(-1);
    }
  }

  #draw() {
    const slow = this.#slowRequests > 0 ? "The server is not answering. Still waiting…" : "";
    setText(this.element, this.#problem || slow || this.#connection);
  }
}
