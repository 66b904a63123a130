/**
 * A challenge as it goes on: its standings, and the leaders' boards.
 * @import { Challenge, Entrant, GameName } from "../lib/types.js"
 * @typedef {{ id: string, move_count: number, position: any }} ShownGame
 */

import { box, html, put, setText, whole } from "../lib/dom.js";
import { follow, onceAFrame } from "../lib/stream.js";
import { Board } from "./board.js";
import { Field } from "./field.js";
import { whoPlays } from "./screen.js";
import { challengeInWords, ranked, standingsTable } from "./standings.js";

const MOST_ROWS = 20;
const MOST_BOARDS = 12;

export class Race {
  standings = box("column");
  boards = box("race");
  /** @type {string | undefined} The game to mark, and to list however far down it is. */
  ownId;
  /** @type {Map<string, Entrant>} */
  #entrants = new Map();
  /** @type {Map<string, ShownGame>} */
  #games = new Map();
  /** @type {Map<string, { element: HTMLElement, shown?: ShownGame, caption: HTMLElement, picture: Board | Field }>} */
  #pictures = new Map();
  #words = html("p", { class: "quiet" });
  #game;

  /**
   * @param {GameName} game
   * @param {string} id
   * @param {import("./notice.js").Notice} notice
   * @param {(challenge: Challenge) => void} onSnapshot
   */
  constructor(game, id, notice, onSnapshot = () => {}) {
    this.#game = game;
    const draw = onceAFrame((/** @type {Challenge} */ own) => this.#draw(own));
    /** @type {Challenge} */
    let challenge;
    /** @param {{ challenge?: Challenge, standings?: Entrant[], games?: ShownGame[] }} frame */
    const onFrame = (frame) => {
      if (!frame.games) return;
      if (frame.challenge) {
        onSnapshot((challenge = frame.challenge));
        [this.#entrants, this.#games] = [new Map(), new Map()];
      }
      for (const entrant of frame.standings ?? challenge.standings)
        this.#entrants.set(entrant.id, entrant);
      for (const shown of frame.games) this.#games.set(shown.id, shown);
      draw(challenge);
    };
    follow(`${game}/challenges/${id}/stream`, notice.signal, onFrame, (condition) =>
      notice.connection(condition),
    );
  }

  /** @param {Challenge} challenge */
  #draw(challenge) {
    const all = ranked(
      [...this.#entrants.values()].sort((a, b) => b.score - a.score || a.seat - b.seat),
    );
    const best = (/** @type {number} */ most) =>
      all.filter(({ id, rank }) => rank <= most || id === this.ownId);
    setText(this.#words, challengeInWords(challenge));
    put(this.standings, this.#words, standingsTable(best(MOST_ROWS), this.ownId));
    // By seat, so that boards do not jump about as the lead changes.
    const leaders = best(MOST_BOARDS).sort((a, b) => a.seat - b.seat);
    put(this.boards, ...leaders.map((entrant) => this.#picture(entrant, challenge)));
  }

  /**
   * @param {Entrant} entrant
   * @param {Challenge} challenge
   */
  #picture(entrant, { rules }) {
    const shown = this.#games.get(entrant.id);
    if (!shown) return null;
    let own = this.#pictures.get(entrant.id);
    if (!own) {
      const [picture, caption] = [
        this.#game === "2048" ? new Board() : new Field(),
        html("figcaption", { class: "quiet" }),
      ];
      this.#pictures.set(
        entrant.id,
        (own = { picture, caption, element: html("figure", {}, picture.element, caption) }),
      );
    }
    setText(own.caption, `${whoPlays(entrant)}, at move ${whole(shown.move_count)}`);
    if (own.shown !== shown) {
      if (own.picture instanceof Board) own.picture.show(shown.position.board);
      else own.picture.show(rules, shown.position);
    }
    own.shown = shown;
    return own.element;
  }
}
