/**
 * Today's challenges, and the form that sets up a race.
 * @import { GameName } from "../lib/types.js"
 */

import { goTo, linkTo } from "../lib/address.js";
import { newKey, sleep } from "../lib/api.js";
import { box, html, put } from "../lib/dom.js";
import { GAMES, PACES, card, form, labelled, listBots, select } from "../parts/controls.js";
import { joinForm, readChallenge } from "../parts/join.js";
import { Notice } from "../parts/notice.js";
import { challengeInWords, ranked, standingsTable } from "../parts/standings.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const REFRESH_MS = 5000;
const LEADERS = 10;
/** A good player of blocks never tops out, so a race needs an end. */
const RACE_PIECES = 100;

/** @type {import("../lib/types.js").View} */
export function view(_fields, signal) {
  const rule =
    "Everyone gets the same tiles or pieces today. Your first attempt counts, and it has no undo and no hints.";
  return box(
    "column",
    html("h1", {}, "The daily challenge"),
    html("p", { class: "quiet" }, rule),
    box("pair", daily("2048", "2048", signal), daily("blocks", "Blocks", signal)),
    newRace(signal),
  );
}

/**
 * @param {GameName} game
 * @param {string} title
 * @param {AbortSignal} signal
 */
function daily(game, title, signal) {
  const [notice, entrance, standings, links] = [
    new Notice(signal),
    box("column"),
    box("column"),
    html("p", { class: "links" }),
  ];
  const onJoined = (/** @type {string} */ id) => goTo(linkTo(game, { id }));
  notice.attempt(async () => {
    for (let offered = ""; ; await sleep(REFRESH_MS, signal)) {
      const challenge = await readChallenge(notice, game, `daily?players=people&limit=${LEADERS}`);
      const { id, own, date } = challenge;
      const rows = [...ranked(challenge.standings), ...(own && own.rank > LEADERS ? [own] : [])];
      put(
        standings,
        html("p", { class: "quiet" }, challengeInWords(challenge)),
        standingsTable(rows, own?.id),
      );
      if (offered === `${id} ${own?.over}`) continue;
      offered = `${id} ${own?.over}`;
      const yesterday = new Date(Date.parse(String(date)) - DAY_MS).toISOString().slice(0, 10);
      put(entrance, joinForm(game, challenge, notice, onJoined));
      put(
        links,
        html("a", { href: linkTo("race", { game, id }) }, "Live standings, with bots"),
        html("a", { href: linkTo("race", { game, id: yesterday }) }, "Yesterday's"),
      );
    }
  });
  return card(title, notice.element, entrance, standings, links);
}

/** @param {AbortSignal} signal */
function newRace(signal) {
  const [notice, game, pace] = [new Notice(signal), select(GAMES), select(PACES, "500")];
  const people = select(["0", "1", "2", "3", "4", "5", "6", "7", "8"], "2");
  const bots = [select([]), select([])];
  const chosenGame = () => /** @type {GameName} */ (game.value);
  const offerBots = () =>
    notice.attempt(async () => {
      for (const bot of bots) {
        await listBots(bot, chosenGame(), notice);
        bot.prepend(html("option", { value: "" }, "None"));
        bot.value = "";
      }
    });

  async function create() {
    const entered = bots.map(({ value }) => value).filter(Boolean);
    const seats = Number(people.value) + entered.length;
    if (seats < 2) return notice.say("a race needs two entrants or more");
    const rules = game.value === "blocks" ? { max_pieces: RACE_PIECES } : undefined;
    const body = { seats, rules, closes_at: new Date(Date.now() + DAY_MS) };
    const { id } = await notice.insist("POST", `${game.value}/challenges`, { body });
    for (const bot of entered) {
      const entry = { challenge: id, bot, pace_ms: Number(pace.value) };
      await notice.insist("POST", `${game.value}/games`, { body: entry, key: newKey() });
    }
    goTo(linkTo("race", { game: game.value, id }));
  }

  game.addEventListener("change", offerBots);
  offerBots();
  return card(
    "Start a race",
    html(
      "p",
      { class: "quiet" },
      `Against friends, against a bot, or between bots. You get a link to share, and the highest score within a day wins. Blocks runs to ${RACE_PIECES} pieces.`,
    ),
    form(
      () => notice.attempt(create),
      labelled("Game", game),
      labelled("People", people),
      labelled("A bot", bots[0]),
      labelled("Another bot", bots[1]),
      labelled("Their pace", pace),
      html("button", { class: "primary" }, "Make the race"),
    ),
    notice.element,
  );
}
