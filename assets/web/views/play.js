/**
 * A game of either kind to play, beside its settings. The address names the game, so each tab keeps its own.
 * @import { GameName, State, View } from "../lib/types.js"
 */

import { goTo, idIn, linkTo, linkToAnalyse, showAgain, showInAddress } from "../lib/address.js";
import { ROOT } from "../lib/api.js";
import { box, html, put } from "../lib/dom.js";
import { keepToken, tokenOf } from "../lib/memory.js";
import { asPlayer, playerToken } from "../lib/player.js";
import { PACES, PRESETS, card, form, labelled, select } from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";
import { nameField } from "../parts/name-field.js";
import { Notice } from "../parts/notice.js";
import { Race } from "../parts/race.js";
import { control as control2048 } from "../play/2048.js";
import { control as controlBlocks } from "../play/blocks.js";
import { PlayArea } from "../play/play-area.js";

const UNDER_GARBAGE = JSON.stringify({ preset: "versus", garbage: { chance: 0.1 } });
const SIDES = Array.from({ length: 15 }, (_, index) => String(index + 2));

/**
 * @param {GameName} game
 * @returns {View}
 */
export const viewOf = (game) => (fields, signal) => {
  const [id, model] = [idIn(fields, "id"), fields.get("model")];
  if (id && !tokenOf(id)) {
    const notice = new Notice(signal);
    notice.attempt(() => resumeOrWatch(notice, game, id));
    return box("column", notice.element);
  }
  const area = new PlayArea(game, game === "2048" ? control2048 : controlBlocks, {
    signal,
    scope: document,
  });
  area.listeners.push(onEachGame((state) => showInAddress(linkTo(game, { id: state.id }))));
  if (model) area.session.start({ rules: fields.get("rules"), assist: { model } });
  else area.session.resume(id);
  const heading = html("h1", { class: "unseen" }, `Play ${game}`);
  return box(
    "split playing",
    box("column", heading, area.element),
    box("column", rivals(area), yourGame(area), newGame(area)),
  );
};

/**
 * A game whose token this browser lacks may be the player's, from another device.
 * @param {Notice} notice
 * @param {GameName} game
 * @param {string} id
 */
async function resumeOrWatch(notice, game, id) {
  /** @type {{ games: { id: string, token: string }[] }} */
  const { games } = playerToken()
    ? await asPlayer(notice, "GET", "players/me/games?status=live&limit=100")
    : { games: [] };
  const own = games.find((one) => one.id === id);
  if (!own) return goTo(linkTo("watch", { game, id }), "replace");
  keepToken(own);
  showAgain();
}

/** @param {(state: State) => void} action Is called when another game comes to be shown. */
function onEachGame(action) {
  let id = "";
  return (/** @type {State} */ state) => {
    if (state.id !== id) action(state);
    id = state.id;
  };
}

/**
 * The others in the game's challenge, if it has one.
 * @param {PlayArea} area
 */
function rivals(area) {
  const [place, { game }] = [box("column"), area.session];
  let following = new AbortController();
  area.listeners.push(
    onEachGame(({ id, challenge }) => {
      following.abort();
      following = new AbortController();
      if (!challenge) return put(place);
      const notice = new Notice(AbortSignal.any([area.signal, following.signal]));
      const race = new Race(game, challenge, notice);
      race.ownId = id;
      const link = copyLink(() => String(new URL(linkTo("race", { game, id: challenge }), ROOT)));
      put(place, card("Standings", race.standings, race.boards, notice.element, link));
    }),
  );
  return place;
}

/** @param {PlayArea} area */
function yourGame(area) {
  const { session } = area;
  const [review, analyse, watch] = [
    "Review this game",
    "Analyse this position",
    "A link for spectators",
  ].map((text) => html("a", {}, text));
  const [links, pace] = [
    html("p", { class: "links" }, review, analyse, watch),
    select(PACES, String(area.paceMs)),
  ];
  const paceField = labelled("The bot's pace", pace);
  pace.addEventListener("change", () => {
    area.paceMs = Number(pace.value);
    session.act(
      ({ bot, over }) => bot && !over && session.change("PATCH", "", { pace_ms: area.paceMs }),
    );
  });
  let shownPace = NaN;
  area.listeners.push((/** @type {State} */ state) => {
    const { id, challenge, pace_ms } = state;
    review.href = linkTo("review", { game: session.game, id });
    analyse.href = linkToAnalyse(state, state.rules);
    watch.href = linkTo("watch", { game: session.game, id });
    links.hidden = paceField.hidden = Boolean(challenge);
    if (pace_ms === null || pace_ms === shownPace) return;
    area.paceMs = shownPace = pace_ms;
    if (!PACES.some(([ms]) => ms === String(pace_ms)))
      pace.append(html("option", { value: pace_ms }, `${pace_ms} ms`));
    pace.value = String(pace_ms);
  });
  const name = nameField(
    (typed) => session.rename(typed),
    () => area.takeKeys(),
  );
  return card("Your game", area.controller.help, box("row", name, paceField), links);
}

/** @param {PlayArea} area */
function newGame(area) {
  const { session, controller } = area;
  const [rows, cols, rules] = [
    select(SIDES, "4"),
    select(SIDES, "4"),
    select([["", "As this game"], ...PRESETS, [UNDER_GARBAGE, "versus, under garbage"]], ""),
  ];
  area.listeners.push(
    onEachGame((state) => {
      if ("board" in state)
        [rows.value, cols.value] = [String(state.rules.rows), String(state.rules.cols)];
    }),
  );
  function start() {
    area.takeKeys();
    scrollTo(0, 0);
    if (session.game === "2048")
      return session.start({ rows: Number(rows.value), cols: Number(cols.value) });
    return session.start(
      rules.value
        ? { rules: rules.value }
        : session.state
          ? controller.sameAgain(session.state)
          : {},
    );
  }
  const choices =
    session.game === "2048"
      ? [labelled("Rows", rows), labelled("Columns", cols)]
      : [labelled("Rules", rules)];
  return card(
    "New game",
    form(start, ...choices, html("button", { class: "primary" }, "Start")),
    html(
      "p",
      { class: "quiet" },
      "The game that you leave waits in ",
      html("a", { href: linkTo("me") }, "My games"),
      ".",
    ),
  );
}
