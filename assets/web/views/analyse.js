/**
 * A position that can be edited or pasted, with its moves ranked. The server reads it, so every
 * form that the API takes works here.
 */

import { gameIn, linkTo, showInAddress } from "../lib/address.js";
import { Problem, sleep } from "../lib/api.js";
import { box, html, put } from "../lib/dom.js";
import { Solver } from "../lib/solver.js";
import { card, labelled, listBots, select } from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";
import { Notice } from "../parts/notice.js";
import { boardEditor } from "./analyse-board.js";
import { inPageWords, valuesOf } from "./analyse-editor.js";
import { fieldEditor } from "./analyse-field.js";
import { analyseFrame } from "./analyse-frame.js";

const TYPING_PAUSE_MS = 250;

/** @type {import("../lib/types.js").View} */
export function view(fields, signal) {
  const [game, notice, moves] = [gameIn(fields), new Notice(signal), box("column")];
  const editor = game === "2048" ? boardEditor(update) : fieldEditor(update, notice);
  const solver = new Solver(game, signal, (condition) => notice.connection(condition));
  const bot = select([fields.get("bot") ?? "auto"]);
  const status = html("p", { class: "quiet", role: "status" });
  const linked = { ...editor.inputs, ...editor.goals };
  if (Object.keys(editor.inputs).some((name) => fields.has(name))) {
    for (const [name, input] of Object.entries(linked)) input.value = fields.get(name) ?? "";
  }
  let latest = new AbortController();

  /** @param {AbortSignal} own */
  async function rank(own) {
    const texts = Object.entries(linked).map(([name, { value }]) => [name, value.trim()]);
    const named = bot.value === "auto" ? "" : bot.value;
    showInAddress(linkTo("analyse", { game, ...Object.fromEntries(texts), bot: named }));
    const body = valuesOf(editor.inputs);
    const view = await notice
      .insist("POST", `${game}/position`, { body, signal: own })
      .catch((refusal) => {
        if (refusal instanceof Problem) editor.blank();
        throw refusal;
      });
    editor.draw(view);
    const query = { ...body, ...editor.search(view), ...valuesOf(editor.goals), bot: bot.value };
    status.textContent = "Looking deeper…";
    await solver.ask(query, own, (answer) => {
      put(moves, editor.list(view, answer));
      moves.classList.remove("stale");
    });
    await editor.extra?.show(view, body, own);
    status.textContent = "The search is finished.";
  }

  function update(delayMs = 0) {
    latest.abort();
    latest = new AbortController();
    const own = AbortSignal.any([signal, latest.signal]);
    moves.classList.add("stale");
    editor.extra?.clear();
    status.textContent = "";
    notice.attempt(async () => {
      await sleep(delayMs, own);
      await rank(own).catch((error) => {
        if (!(error instanceof Problem)) throw error;
        put(moves);
        status.textContent = "";
        throw new Problem(error.code, inPageWords(error.message, { ...linked, bot }));
      });
    });
  }

  const settings = card("Position", ...editor.controls, notice.element, copyLink());
  settings.addEventListener("input", () => {
    editor.lock();
    update(TYPING_PAUSE_MS);
  });
  const goals = Object.values(editor.goals).map((goal) => labelled("Play for", goal));
  const choices = box("row", ...goals, labelled("Bot", bot));
  choices.addEventListener("change", () => update());
  notice.attempt(() => listBots(bot, game, notice, bot.value));
  update();
  return analyseFrame(
    game === "2048" ? "2048 position" : "Blocks position",
    box(
      "split analysis",
      editor.picture,
      box("column", card("Moves", choices, moves, status), settings, editor.extra?.element),
    ),
  );
}
