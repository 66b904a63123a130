/**
 * Hold is part of a move, so until the piece is placed a swap exists only in the page.
 * @import { FieldState } from "../lib/types.js"
 */

import { recall, remember } from "../lib/memory.js";

export class Hand {
  isSwapped = false;
  #move = "";

  /** @param {FieldState} state */
  follow({ id, move_count, bot }) {
    const [before, move] = [this.#move, `${id} ${move_count} ${bot}`];
    if (move === before) return;
    if (recall("swapped") === before) remember("swapped", null);
    [this.#move, this.isSwapped] = [move, recall("swapped") === move];
  }

  swap() {
    this.isSwapped = !this.isSwapped;
    remember("swapped", this.isSwapped ? this.#move : null);
  }

  /** Differs whenever there is another piece to place. */
  get turn() {
    return `${this.#move} ${this.isSwapped}`;
  }

  /** @param {FieldState} state */
  position({ field, piece, queue, hold }) {
    if (!this.isSwapped) return { field, piece, queue, hold };
    return { field, piece: hold ?? queue[0], queue: hold ? queue : queue.slice(1), hold: piece };
  }
}
