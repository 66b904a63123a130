/**
 * An evolution as it runs: its curve, its patterns, and its champion at play.
 *
 * @import { Job } from "../lib/types.js"
 * @import { Pattern } from "./lab-patterns.js"
 * @typedef {{ model: string, patterns: Pattern[], curve: { seconds: number, mean_score: number }[] }} Champion
 */

import { linkTo } from "../lib/address.js";
import { box, html, put } from "../lib/dom.js";
import { Chart } from "../parts/chart.js";
import { card, form, labelled } from "../parts/controls.js";
import { JobPanel } from "../parts/job.js";
import { exhibit } from "./lab-exhibition.js";
import { drawing } from "./lab-patterns.js";
import { DURATIONS, setting } from "./lab-settings.js";

/**
 * @param {() => string} rules
 * @param {AbortSignal} signal
 */
export function breeding(rules, signal) {
  const seconds = setting("breeding-seconds", DURATIONS, "60");
  const recipe = setting("recipe", ["guided", "original"]);
  const chart = new Chart(
    "The champion's score as it learns",
    "Seconds",
    [{ label: "Mean score", colour: "--accent" }],
    signal,
  );
  const [patterns, stage] = [
    html("ul", { class: "patterns", "aria-label": "Patterns" }),
    box("column"),
  ];
  const play = html("a", { class: "button primary" }, "Play with it as your assist");
  const save = html("a", { class: "button", download: "player.txt" }, "Save it");
  const legend =
    "It knows no rule. It only counts these patterns of filled and empty cells, and likes those with a plus.";
  const results = box(
    "split even",
    stage,
    box(
      "column",
      chart.element,
      box("row", play, save),
      html("p", { class: "quiet" }, legend),
      patterns,
    ),
  );
  results.hidden = true;
  let [shown, exhibition] = [{ id: "", model: "" }, new AbortController()];

  const panel = new JobPanel(
    "evolve",
    signal,
    (/** @type {Job<Champion, Champion>} */ job, asked) => {
      const champion = job.result ?? job.progress;
      results.hidden = !champion;
      if (!champion) return;
      if (job.id !== shown.id) {
        exhibition.abort();
        exhibition = new AbortController();
        put(
          stage,
          exhibit(asked.rules, () => shown.model, AbortSignal.any([signal, exhibition.signal])),
        );
      }
      chart.show(
        champion.curve.map((trial) => trial.seconds),
        champion.curve.map((trial) => trial.mean_score),
      );
      if (champion.model !== shown.model) put(patterns, ...champion.patterns.map(drawing));
      shown = { id: job.id, model: champion.model };
      play.href = linkTo("blocks", { rules: asked.rules, model: champion.model });
      save.href = `v1/blocks/models/${champion.model}`;
    },
  );
  const start = () =>
    panel.notice.attempt(() =>
      panel.start({
        kind: "evolve",
        game: "blocks",
        rules: rules(),
        seconds: Number(seconds.value),
        recipe: recipe.value,
      }),
    );
  panel.notice.attempt(() => panel.reattach());
  const controls = form(
    start,
    labelled("For", seconds),
    labelled("Recipe", recipe),
    html("button", { class: "primary" }, "Breed"),
  );
  return card("Breed a player", controls, panel.element, results);
}
