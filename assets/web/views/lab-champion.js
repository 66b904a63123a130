/**
 * The best player of a run: its curve, its patterns, and its games.
 * @import { Job } from "../lib/types.js"
 * @import { Weights } from "./lab-patterns.js"
 * @import { RunPanel } from "./lab-run-panel.js"
 * @import { Player, Run } from "./lab-runs.js"
 */

import { linkTo } from "../lib/address.js";
import { box, html, put } from "../lib/dom.js";
import { Chart } from "../parts/chart.js";
import { exhibit } from "./lab-exhibition.js";
import { drawings, weightsIn } from "./lab-patterns.js";
import { playerFile } from "./lab-runs.js";

const LEGEND =
  "It knows no rule. It only counts these patterns of filled and empty cells, and likes those with a plus. An arrow stands for the height of a move.";

/**
 * @param {Blob} file A player's.
 * @param {string | undefined} apiKey
 * @param {import("../parts/notice.js").Notice} notice
 * @returns {Promise<string>} Its model.
 */
export async function upload(file, apiKey, notice) {
  return (await notice.insist("POST", "blocks/models", { body: file, apiKey })).model;
}

/**
 * @param {HTMLElement} place
 * @param {RunPanel} panel
 * @param {AbortSignal} signal
 */
export function championView(place, { jobs, notice }, signal) {
  const series = [{ label: "Mean score", colour: "--accent" }];
  const chart = new Chart("The champion's score as it learns", "Seconds", series, signal);
  const patterns = html("ul", { class: "patterns", "aria-label": "Patterns" });
  const stage = box("column");
  const play = html("a", { class: "button primary", hidden: true }, "Play with it as your assist");
  const save = html("a", { class: "button", download: "player.txt" }, "Save it");
  const legend = html("p", { class: "quiet" }, LEGEND);
  const element = box(
    "split even",
    stage,
    box("column", chart.element, box("row", play, save), legend, patterns),
  );
  let shownModel = "";

  /**
   * @param {Player} player
   * @param {Weights} own
   */
  function describe({ model, curve, file }, own) {
    if (!element.parentNode) put(place, element);
    chart.element.hidden = curve.length === 0;
    chart.show(
      curve.map((trial) => trial.seconds),
      curve.map((trial) => trial.mean_score),
    );
    if (model !== shownModel) put(patterns, ...drawings(own));
    shownModel = model;
    save.href = file ? `data:text/plain,${encodeURIComponent(file)}` : `v1/blocks/models/${model}`;
  }

  /** @param {string} rules */
  function putInPlay(rules) {
    if (play.hidden)
      put(
        stage,
        exhibit(rules, () => shownModel, signal),
      );
    play.hidden = false;
    play.href = linkTo("blocks", { rules, model: shownModel });
  }

  /**
   * A server that has expired the player is given it again.
   * @param {Run} run
   */
  async function restore({ player, request }) {
    const served = player && (await playerFile(player.model, notice));
    // Without its zero bytes and its byte order mark, a file in UTF-16 reads like any other.
    const file = (served ?? player?.file)?.replaceAll("\0", "").replaceAll("\uFFFD", "");
    signal.throwIfAborted();
    if (!player || !file) return put(place, html("p", {}, "The server no longer has this run."));
    describe({ ...player, file }, weightsIn(file));
    if (served) return putInPlay(request.rules);
    await jobs.withKey(async (apiKey) => {
      shownModel = await upload(new Blob([file]), apiKey, notice);
      signal.throwIfAborted();
      putInPlay(request.rules);
    });
  }

  /**
   * @param {Run} run
   * @param {Job<Weights, Weights> | null} job
   */
  return (run, job) => {
    if (!job) return void notice.attempt(() => restore(run));
    if (!run.player) return;
    describe(run.player, job.result ?? job.progress ?? { patterns: [] });
    putInPlay(run.request.rules);
  };
}
