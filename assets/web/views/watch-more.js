/**
 * The cards that lead from Watch to other games.
 * @import { GameName } from "../lib/types.js"
 */

import { goTo, linkTo } from "../lib/address.js";
import { sleep } from "../lib/api.js";
import { box, html, put } from "../lib/dom.js";
import { createGame } from "../lib/player.js";
import { GAMES, PACES, card, form, labelled, listBots, select } from "../parts/controls.js";
import { gameList } from "../parts/game-list.js";
import { Notice } from "../parts/notice.js";

const LIST_REFRESH_MS = 3000;

/** @param {AbortSignal} signal */
export function newBotGame(signal) {
  const notice = new Notice(signal);
  const [game, bot, pace] = [select(GAMES), select(["auto"]), select(PACES, "150")];
  const offerBots = () =>
    notice.attempt(() => listBots(bot, /** @type {GameName} */ (game.value), notice));
  const start = () =>
    notice.attempt(async () => {
      const body = { bot: bot.value, pace_ms: Number(pace.value) };
      const { id } = await createGame(
        notice,
        `${/** @type {GameName} */ (game.value)}/games`,
        body,
      );
      goTo(linkTo("watch", { game: game.value, id }));
    });
  game.addEventListener("change", offerBots);
  offerBots();
  const controls = [
    labelled("Game", game),
    labelled("Bot", bot),
    labelled("Pace", pace),
    html("button", { class: "primary" }, "Start"),
  ];
  return card(
    "New bot game",
    html("p", { class: "quiet" }, "It has a link of its own, and goes on when you leave."),
    form(start, ...controls),
    notice.element,
  );
}

/** @param {AbortSignal} signal */
export function liveGames(signal) {
  const [notice, list] = [new Notice(signal), box("column")];
  notice.attempt(async () => {
    for (;;) {
      const fresh = await gameList("moving", "watch", notice);
      // Replacing a link would take the focus from it.
      if (!list.matches(":focus-within")) put(list, fresh);
      await sleep(LIST_REFRESH_MS, signal);
    }
  });
  return card("Live games", notice.element, list);
}
