/**
 * The first view: the house bots. `index.html` preloads all that it imports, so keep that small.
 * @import { GameName } from "../lib/types.js"
 */

import { linkTo } from "../lib/address.js";
import { sleep } from "../lib/api.js";
import { box, html, put } from "../lib/dom.js";
import { PACES, card, labelled, listBots, pauseButton, select } from "../parts/controls.js";
import { Spectator } from "../parts/spectator.js";

/** The other cards wait for the games to be drawn, but no longer than this. */
const PATIENCE_MS = 2000;

/** @type {import("../lib/types.js").View} */
export function view(_fields, signal) {
  const [tiles, blocks] = [new Spectator("2048", signal), new Spectator("blocks", signal)];
  const more = box("pair");
  tiles.notice.attempt(async () => {
    await Promise.race([
      Promise.all([tiles.drawn.promise, blocks.drawn.promise]),
      sleep(PATIENCE_MS, signal),
    ]);
    const { liveGames, newBotGame } = await import("./watch-more.js");
    put(more, newBotGame(signal), liveGames(signal));
  });
  return box(
    "column",
    html("h1", {}, "The house bots are playing"),
    // Blocks starts slowly enough for each piece to be seen coming down.
    box("pair", house("2048", "2048", tiles, "150"), house("blocks", "Blocks", blocks, "500")),
    more,
  );
}

/**
 * @param {GameName} game
 * @param {string} title
 * @param {Spectator} spectator
 * @param {string} firstPace
 */
function house(game, title, spectator, firstPace) {
  const [{ notice, screen }, bot, pace] = [spectator, select(["auto"]), select(PACES, firstPace)];
  let isPaused = false;
  const tuneIn = () => spectator.watchHouse(bot.value, pace.value, isPaused);
  const choices = box("row centred", labelled("Bot", bot), labelled("Pace", pace));
  choices.addEventListener("change", tuneIn);
  const pause = pauseButton((own) => {
    isPaused = own;
    tuneIn();
  });
  notice.attempt(() => listBots(bot, game, notice));
  const own = html("a", { class: "button primary", href: linkTo(game) }, "Play it yourself");
  return card(title, spectator.element, choices, box("row centred", own, pause, screen.analyse));
}
