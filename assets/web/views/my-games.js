/**
 * The player's games and bests, and the link that takes them to another device.
 * @import { GameName, State } from "../lib/types.js"
 * @typedef {State & { game: GameName, token: string }} OwnGame
 * @typedef {{ game: GameName, preset: string, assisted: boolean, id: string, score: number }} Best
 */

import { linkTo } from "../lib/address.js";
import { box, html, put, whole } from "../lib/dom.js";
import { keepToken } from "../lib/memory.js";
import { asPlayer, rename } from "../lib/player.js";
import {
  GAMES,
  button,
  card,
  debounced,
  form,
  labelled,
  table,
  tableRow,
} from "../parts/controls.js";
import { nameField } from "../parts/name-field.js";
import { Notice } from "../parts/notice.js";
import { Question } from "../parts/question.js";
import { devices, takeLink } from "./my-devices.js";

const TITLES = Object.fromEntries(GAMES);
const DATES = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** @type {import("../lib/types.js").View} */
export function view(fields, signal) {
  const [notice, question, place] = [new Notice(signal), new Question(), box("split")];
  async function show() {
    const { bests } = await asPlayer(notice, "GET", "players/me");
    const name = nameField((typed) => notice.attempt(() => rename(notice, typed)));
    const you = card(
      "You",
      box("row", name),
      html("p", { class: "quiet" }, "New games are played under this name."),
    );
    put(
      place,
      gamesCard(signal),
      box(
        "column",
        you,
        bestsCard(bests),
        devices(() => notice.attempt(show)),
      ),
    );
  }
  notice.attempt(async () => {
    // A link that is refused still leaves this browser's own games to show.
    await takeLink(fields, notice, question).finally(show);
  });
  return box("column", html("h1", {}, "My games"), notice.element, question.element, place);
}

/** @param {Best[]} bests */
function bestsCard(bests) {
  const row = (/** @type {Best} */ { game, preset, assisted, id, score }) =>
    tableRow(
      `${TITLES[game]}, ${preset}${assisted ? ", assisted" : ""}`,
      html("a", { href: linkTo("review", { game, id }) }, whole(score)),
    );
  const none = html("p", { class: "quiet" }, "Finish a ranked game to set one.");
  return card("Bests", bests.length > 0 ? table(["Game", "Score"], bests.map(row)) : none);
}

/** @param {AbortSignal} signal */
function gamesCard(signal) {
  const [notice, list] = [new Notice(signal), html("ul", { class: "own-games" })];
  const none = html("p", { class: "quiet", hidden: true }, "You have not played a game yet.");
  const more = button(
    "Older games",
    debounced(() => notice.attempt(load)),
    { hidden: true },
  );
  let cursor = "";

  async function load() {
    /** @type {{ games: OwnGame[], next: string | null }} */
    const { games, next } = await asPlayer(
      notice,
      "GET",
      `players/me/games?limit=30${cursor && `&cursor=${cursor}`}`,
    );
    games.forEach(keepToken);
    const played = games.filter(({ seq, challenge }) => seq > 0 || challenge);
    list.append(...played.map((game) => entry(game, notice)));
    cursor = next ?? "";
    [more.hidden, none.hidden] = [!next, list.children.length > 0 || Boolean(next)];
  }

  notice.attempt(load);
  return card("Games", notice.element, none, list, box("row", more));
}

/** @param {OwnGame} state */
function describe(state) {
  const { score, move_count, over, ranked, challenge, bot, created_at } = state;
  const kind = challenge ? (ranked ? "challenge" : "practice") : ranked ? "ranked" : "unranked";
  const stage = over ? "finished" : bot ? `the ${bot} bot is playing` : "in progress";
  return `${whole(score)} points in ${whole(move_count)} moves, ${kind}, ${stage}. ${DATES.format(new Date(created_at))}`;
}

/**
 * @param {OwnGame} state
 * @param {Notice} notice
 */
function entry(state, notice) {
  const { game, id, token, over } = state;
  const untitled = "board" in state ? `2048, ${state.rules.rows}×${state.rules.cols}` : "Blocks";
  const [heading, question, path] = [
    html("h3", {}, state.title ?? untitled),
    new Question(),
    `${game}/games/${id}`,
  ];
  const title = html("input", { maxlength: 64, value: state.title });

  const retitle = () =>
    notice.attempt(async () => {
      const renamed = await notice.insist("PATCH", path, {
        body: { title: title.value || null },
        token,
      });
      [heading.textContent, editor.hidden] = [renamed.title ?? untitled, true];
      edit.focus();
    });
  const editor = form(retitle, labelled("Title", title), html("button", {}, "Save"));
  editor.hidden = true;
  const edit = button("Rename", () => {
    editor.hidden = false;
    title.focus();
  });
  const remove = async () => {
    const cost = state.challenge
      ? "You cannot enter its challenge again."
      : "Any place that it has on a leaderboard goes too.";
    if (!(await question.ask(`Delete this game for good? ${cost}`, "Delete it", "Keep it"))) return;
    await notice.attempt(() =>
      notice.insist("DELETE", path, { token }).then(() => element.remove()),
    );
  };
  const open = html(
    "a",
    {
      class: over ? "button" : "button primary",
      href: linkTo(over ? "review" : game, over ? { game, id } : { id }),
    },
    over ? "Review" : "Resume",
  );
  const element = html(
    "li",
    { class: "column" },
    html("div", {}, heading, html("p", { class: "quiet" }, describe(state))),
    box("row", open, edit, button("Delete", remove)),
    editor,
    question.element,
  );
  return element;
}
