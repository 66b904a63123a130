/**
 * @import { Job } from "../lib/types.js"
 * @typedef {{ verdict: string, reason: string, findings: { evidence: string, replay: object }[] }} Report
 */

import { box, capitalised, html, put } from "../lib/dom.js";
import { PRESETS, card, form, labelled } from "../parts/controls.js";
import { JobPanel } from "../parts/job.js";
import { replayView } from "./lab-replay.js";
import { DURATIONS, setting } from "./lab-settings.js";

/**
 * @param {() => string} rules
 * @param {AbortSignal} signal
 */
export function balanceTest(rules, signal) {
  const seconds = setting("test-seconds", [["", "As long as a verdict takes"], ...DURATIONS]);
  const baseline = setting("baseline", [["", "Their preset"], ...PRESETS]);
  const results = box("column");

  const panel = new JobPanel("balance", signal, (/** @type {Job<Report>} */ { id, result }) => {
    if (!result) return put(results);
    const page = `v1/jobs/${id}/files/report.html`;
    const findings = result.findings.map(({ evidence, replay }) =>
      html("li", {}, html("p", {}, evidence), replayView(replay, signal)),
    );
    put(
      results,
      html(
        "p",
        { role: "status" },
        html("strong", { class: result.verdict }, `${capitalised(result.verdict)}. `),
        result.reason,
      ),
      findings.length > 0 && html("ul", { class: "findings" }, ...findings),
      html("iframe", { src: page, title: "The balance report" }),
      html(
        "p",
        { class: "links" },
        html("a", { href: page, target: "_blank" }, "Open the report"),
        html("a", { href: page, download: "report.html" }, "Save it"),
      ),
    );
  });
  const start = () =>
    panel.notice.attempt(() =>
      panel.start({
        kind: "balance",
        game: "blocks",
        rules: rules(),
        baseline: baseline.value || undefined,
        seconds: Number(seconds.value) || undefined,
      }),
    );
  panel.notice.attempt(() => panel.reattach());
  return card(
    "Test the balance",
    html(
      "p",
      { class: "quiet" },
      "Looks for a simple strategy that gets the top score, or for a reason why clearing rows no longer pays.",
    ),
    form(
      start,
      labelled("For", seconds),
      labelled("Against", baseline),
      html("button", { class: "primary" }, "Test"),
    ),
    panel.element,
    results,
  );
}
