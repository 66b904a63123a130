/**
 * An evolution as it runs: its curve, its patterns, and its champion at play.
 *
 * @import { FieldState, Job } from "../lib/types.js"
 * @typedef {{ rows: string[], weight: number }} Pattern
 * @typedef {{ model: string, patterns: Pattern[], curve: { seconds: number, mean_score: number }[] }} Champion
 */

import { linkTo } from "../lib/address.js";
import { newKey, request, sleep } from "../lib/api.js";
import { box, html, put, svg } from "../lib/dom.js";
import { Chart } from "../parts/chart.js";
import { DURATIONS, card, form, labelled, pauseButton, select } from "../parts/controls.js";
import { JobPanel } from "../parts/job.js";
import { Notice } from "../parts/notice.js";
import { Screen } from "../parts/screen.js";

const PACE_MS = 120;
const INTERMISSION_MS = 1000;

/**
 * @param {() => string} rules
 * @param {AbortSignal} signal
 */
export function breeding(rules, signal) {
  const seconds = select(DURATIONS, "60");
  const recipe = select(["guided", "original"]);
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

/**
 * Game after game by the latest champion. The page makes the moves, so nothing plays on once it is closed.
 * @param {string} rules
 * @param {() => string} model
 * @param {AbortSignal} signal
 */
function exhibit(rules, model, signal) {
  const [notice, screen] = [new Notice(signal), new Screen("blocks")];
  let isPaused = false;
  const pause = pauseButton((own) => (isPaused = own));

  async function playOne() {
    /** @type {FieldState & { token: string }} */
    let state = await notice.insist("POST", "blocks/games", {
      body: { rules, player: "The lab's champion" },
      key: newKey(),
    });
    const [path, token] = [`blocks/games/${state.id}`, state.token];
    const discard = () => request("DELETE", path, { token, keepalive: true }).catch(() => {});
    addEventListener("pagehide", discard);
    try {
      for (screen.show(state); !state.over;) {
        await sleep(PACE_MS, signal);
        if (isPaused || document.hidden) continue;
        const { move } = await notice.insist("GET", `${path}/hint?model=${model()}`, { token });
        state = await notice.insist("POST", `${path}/moves`, {
          body: { move, seq: state.seq },
          token,
        });
        screen.show(state);
      }
      await sleep(INTERMISSION_MS, signal);
    } finally {
      removeEventListener("pagehide", discard);
      discard();
    }
  }

  notice.attempt(async () => {
    for (;;) await playOne();
  });
  return box("column", screen.element, notice.element, box("row centred", pause));
}

/** @param {Pattern} pattern */
function drawing({ rows, weight }) {
  const cells = rows.flatMap((row, y) =>
    [...row].map(
      (mark, x) =>
        mark !== "?" &&
        svg("rect", {
          class: mark === "#" ? "filled" : "empty",
          x: x + 0.1,
          y: y + 0.1,
          width: 0.8,
          height: 0.8,
          rx: 0.12,
        }),
    ),
  );
  const viewBox = `${rows[0].length / 2 - 2} ${rows.length / 2 - 2} 4 4`;
  const picture = svg("svg", { viewBox, role: "img", "aria-label": rows.join(" / ") }, ...cells);
  return html(
    "li",
    { class: weight < 0 ? "disliked" : "liked" },
    picture,
    weight < 0 ? `−${-weight}` : `+${weight}`,
  );
}
