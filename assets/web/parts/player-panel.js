/**
 * The controls that a player has in either game: undo, a bot to hand over to, a name, and links.
 * @import { State } from "../lib/types.js"
 */

import { linkTo, linkToAnalyse } from "../lib/address.js";
import { box, html, put } from "../lib/dom.js";
import { recall } from "../lib/memory.js";
import { PACES, button, labelled, select, setUsable } from "./controls.js";

export class PlayerPanel {
  #session;
  #pace = select(PACES, "150");
  #links = html("p", { class: "links" });
  #analyse = html("a", {}, "Analyse this position");
  #linked = "";
  undo = button("Undo", () => this.#session.undo());
  bot = button("Hand over to the bot", () => this.toggleBot());

  /** @param {import("../play/session.js").Session<any>} session */
  constructor(session) {
    this.#session = session;
    const name = html("input", {
      maxlength: 64,
      autocomplete: "nickname",
      value: recall("player"),
    });
    name.addEventListener("change", () => session.rename(name.value));
    this.#pace.addEventListener("change", () =>
      session.act(
        async ({ bot }) =>
          bot && (await session.change("PATCH", "", { pace_ms: Number(this.#pace.value) })),
      ),
    );
    this.settings = box(
      "column",
      box("row", labelled("Your name", name), labelled("The bot's pace", this.#pace)),
      this.#links,
    );
  }

  toggleBot() {
    this.#session.act(async (/** @type {State} */ state) => {
      const model = "assist" in state ? state.assist.model : undefined;
      const body = state.bot
        ? { bot: null }
        : { bot: "auto", model, pace_ms: Number(this.#pace.value) };
      if (!state.over) await this.#session.change("PATCH", "", body);
    });
  }

  /** @param {State} state */
  show(state) {
    const { id, bot, over, move_count } = state;
    this.#analyse.href = linkToAnalyse(state, state.rules);
    setUsable(this.undo, move_count > 0 && (over || !bot));
    setUsable(this.bot, !over);
    this.bot.textContent = bot && !over ? "Take it back" : "Hand over to the bot";
    if (this.#linked === id) return;
    this.#linked = id;
    const fields = { game: this.#session.game, id };
    put(
      this.#links,
      html("a", { href: linkTo("review", fields) }, "Review this game"),
      this.#analyse,
      html("a", { href: linkTo("watch", fields) }, "A link for spectators"),
    );
  }
}
