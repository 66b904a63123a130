/**
 * The list of this browser's runs.
 * @import { Lab, RunPanel } from "./lab-run-panel.js"
 * @import { Kind, Run } from "./lab-runs.js"
 */

import { box, html, put, whole } from "../lib/dom.js";
import { button, card } from "../parts/controls.js";
import { isBusy } from "../parts/job.js";
import { Notice } from "../parts/notice.js";
import { Question } from "../parts/question.js";
import { runName } from "./lab-run-panel.js";

/** @param {Run} run */
function outcome({ kind, status, fileName, player, report }) {
  if (status === "loaded") return `Player loaded from ${fileName}`;
  const [work, score] = [kind === "evolve" ? "Breeding" : "Test", player?.curve.at(-1)?.mean_score];
  if (report) return `${work}: ${report.verdict}`;
  if (score === undefined || isBusy({ status })) return `${work}: ${status}`;
  return `${work}: mean score ${whole(score)}`;
}

/**
 * @param {Lab} lab
 * @param {Record<Kind, RunPanel>} panels Where each kind of run is shown.
 */
export function runHistory({ editor, runs, signal }, panels) {
  const [notice, question] = [new Notice(signal), new Question()];
  const list = html("ul", { class: "runs" });
  const empty = html(
    "p",
    { class: "quiet" },
    "The players that you breed and the tests that you run are kept here, in this browser.",
  );
  const warning = html(
    "p",
    { role: "status" },
    "This browser's storage is full or turned off, so the latest runs will not outlast this page. Save what you need, or remove some runs.",
  );
  let drawn = "";

  /** @param {Run} run */
  async function show({ id, kind }) {
    const { element } = panels[kind];
    await panels[kind].open(id);
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
    element.closest("section")?.scrollIntoView();
  }

  /** @param {Run} run */
  async function remove(run) {
    const text = `Remove this run of ${runName(run, editor)}? It cannot be brought back.`;
    if (await question.ask(text, "Remove it", "Keep it")) runs.remove(run.id);
  }

  /** @param {Run} run */
  function row(run) {
    const time = new Date(run.created_at).toLocaleString("en-GB", {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return html(
      "li",
      { class: "row" },
      html(
        "p",
        {},
        html("strong", { class: "rules-name" }, runName(run, editor)),
        html("span", { class: run.report?.verdict }, outcome(run)),
        html("span", { class: "quiet" }, time),
      ),
      box(
        "row",
        button("Show", () => show(run)),
        !isBusy(run) && button("Remove", () => remove(run)),
      ),
    );
  }

  function draw() {
    const { all } = runs;
    // A button that is drawn again loses the focus, and a click that is under way.
    const summary = all.map((run) => run.id + outcome(run)).join();
    warning.hidden = !runs.willBeLost;
    empty.hidden = all.length > 0;
    if (summary !== drawn) put(list, ...all.map(row));
    drawn = summary;
  }

  runs.addEventListener("change", draw);
  draw();
  notice.attempt(() => runs.watch(notice));
  return card("History", notice.element, question.element, warning, empty, list);
}
