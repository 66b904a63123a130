/** @import { GameName, State } from "../lib/types.js" */

import { gameIn, idIn, linkTo } from "../lib/address.js";
import { newKey, sleep } from "../lib/api.js";
import { box, html, put } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { follow, onceAFrame } from "../lib/stream.js";
import {
  GAMES,
  PACES,
  button,
  card,
  form,
  labelled,
  listBots,
  pauseButton,
  select,
} from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";
import { gameList } from "../parts/game-list.js";
import { Notice } from "../parts/notice.js";
import { Screen, whoPlays } from "../parts/screen.js";

const MAX_FPS = 30;
const LIST_REFRESH_MS = 3000;

/** @type {import("../lib/types.js").View} */
export function watch(fields, signal) {
  const id = idIn(fields, "id");
  const beside = [newBotGame(signal), liveGames(signal)];
  if (id) return oneGame(gameIn(fields), id, beside, signal);
  return box(
    "column",
    html("h1", {}, "The house bots are playing"),
    box("pair", house("2048", "2048", signal), house("blocks", "Blocks", signal)),
    box("pair", ...beside),
  );
}

/**
 * @param {GameName} game
 * @param {string} title
 * @param {AbortSignal} signal
 */
function house(game, title, signal) {
  const [notice, screen] = [new Notice(signal), new Screen(game)];
  const [bot, pace] = [select(["auto"]), select(PACES, "150")];
  const draw = onceAFrame((/** @type {State} */ state) => screen.show(state));
  let [channel, isPaused] = [new AbortController(), false];

  /** @param {{ game?: State }} frame */
  function onFrame({ game: state }) {
    if (state) draw(state);
    // One frame is enough to show, and the house rests when nobody watches.
    if (isPaused) channel.abort();
  }

  function tuneIn() {
    channel.abort();
    channel = new AbortController();
    const path = `${game}/watch?bot=${bot.value}&pace_ms=${pace.value}&max_fps=${MAX_FPS}`;
    follow(path, AbortSignal.any([signal, channel.signal]), onFrame, (condition) =>
      notice.connection(condition),
    );
  }

  const choices = box("row centred", labelled("Bot", bot), labelled("Pace", pace));
  choices.addEventListener("change", tuneIn);
  const pause = pauseButton((own) => {
    isPaused = own;
    tuneIn();
  });
  notice.attempt(() => listBots(bot, game, notice));
  const own = html("a", { class: "button primary", href: linkTo(game) }, "Play it yourself");
  return card(
    title,
    screen.element,
    notice.element,
    choices,
    box("row centred", own, pause, screen.analyse),
  );
}

/**
 * @param {GameName} game
 * @param {string} id
 * @param {HTMLElement[]} beside
 * @param {AbortSignal} signal
 */
function oneGame(game, id, beside, signal) {
  const [notice, screen, heading] = [
    new Notice(signal),
    new Screen(game),
    html("h1", {}, "A game"),
  ];
  const [path, token] = [`${game}/games/${id}`, recall(`token.${id}`)];
  const stop = button(
    "Stop the bot",
    () => notice.attempt(() => notice.insist("PATCH", path, { body: { bot: null }, token })),
    { hidden: true },
  );
  const draw = onceAFrame((/** @type {State} */ state) => {
    screen.show(state);
    heading.textContent = whoPlays(state);
    stop.hidden = !token || !state.bot || state.over;
  });
  // A refused socket says nothing of why, so a request goes first.
  notice.attempt(async () => {
    draw(await notice.insist("GET", path));
    follow(
      `${path}/stream?max_fps=${MAX_FPS}`,
      signal,
      (frame) => frame.game && draw(frame.game),
      (condition) => notice.connection(condition),
    );
  });

  const link = html("input", {
    readonly: true,
    value: location.href,
    onfocus: () => link.select(),
  });
  const review = html("a", { class: "button", href: linkTo("review", { game, id }) }, "Review it");
  return box(
    "split",
    box("column", heading, notice.element, screen.element),
    box(
      "column",
      card(
        "This game",
        box("row wide", labelled("A link to share", link), copyLink()),
        box("row", review, screen.analyse, stop),
      ),
      ...beside,
    ),
  );
}

/** @param {AbortSignal} signal */
function newBotGame(signal) {
  const notice = new Notice(signal);
  const [game, bot, pace] = [select(GAMES), select(["auto"]), select(PACES, "150")];
  const offerBots = () =>
    notice.attempt(() => listBots(bot, /** @type {GameName} */ (game.value), notice));
  const start = () =>
    notice.attempt(async () => {
      const body = { bot: bot.value, pace_ms: Number(pace.value) };
      const { id, token } = await notice.insist("POST", `${game.value}/games`, {
        body,
        key: newKey(),
      });
      remember(`token.${id}`, token);
      location.hash = linkTo("watch", { game: game.value, id });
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
function liveGames(signal) {
  const [notice, list] = [new Notice(signal), box("column")];
  notice.attempt(async () => {
    for (;;) {
      const fresh = await gameList("live", "watch", notice);
      // Replacing a link would take the focus from it.
      if (!list.matches(":focus-within")) put(list, fresh);
      await sleep(LIST_REFRESH_MS, signal);
    }
  });
  return card("Live games", notice.element, list);
}
