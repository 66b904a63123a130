/** One game, for a spectator. */

import { gameIn, idIn, linkTo } from "../lib/address.js";
import { box, html } from "../lib/dom.js";
import { tokenOf } from "../lib/memory.js";
import { button, card, labelled } from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";
import { whoPlays } from "../parts/screen.js";
import { Spectator } from "../parts/spectator.js";
import { liveGames, newBotGame } from "./watch-more.js";

/** @type {import("../lib/types.js").View} */
export function view(fields, signal) {
  const [game, id, heading] = [gameIn(fields), idIn(fields, "id"), html("h1", {}, "A game")];
  const token = tokenOf(id);
  const spectator = new Spectator(game, signal, (state) => {
    heading.textContent = whoPlays(state);
    stop.hidden = !token || !state.bot || state.over;
  });
  const { notice, screen } = spectator;
  const stopBot = () =>
    notice.insist("PATCH", `${game}/games/${id}`, { body: { bot: null }, token });
  const stop = button("Stop the bot", () => notice.attempt(stopBot), { hidden: true });
  spectator.watchGame(id);

  const link = html("input", {
    readonly: true,
    value: location.href,
    onfocus: () => link.select(),
  });
  const review = html("a", { class: "button", href: linkTo("review", { game, id }) }, "Review it");
  return box(
    "split",
    box("column", heading, spectator.element),
    box(
      "column",
      card(
        "This game",
        box("row wide", labelled("A link to share", link), copyLink()),
        box("row", review, screen.analyse, stop),
      ),
      newBotGame(signal),
      liveGames(signal),
    ),
  );
}
