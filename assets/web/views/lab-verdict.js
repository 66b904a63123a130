/**
 * The result of a balance test: its verdict, its findings and its report.
 * @import { Job } from "../lib/types.js"
 * @import { RunPanel } from "./lab-run-panel.js"
 * @import { Finding, Run, Verdict } from "./lab-runs.js"
 */

import { box, capitalised, html, put, whole } from "../lib/dom.js";
import { button, debounced } from "../parts/controls.js";
import { replayView } from "./lab-replay.js";
import { inWords } from "./lab-rule-names.js";

/**
 * @param {HTMLElement} place
 * @param {RunPanel} panel
 * @param {AbortSignal} signal
 */
export function verdictView(place, panel, signal) {
  /**
   * @param {Run} run
   * @param {Job<{ findings: { replay: object }[] }> | null} job
   */
  return ({ request, report }, job) => {
    const again = (/** @type {string} */ text, fields = {}) =>
      box(
        "row",
        button(
          text,
          debounced(() => panel.start({ ...request, ...fields })),
        ),
      );
    const expired = [
      html("p", {}, "The server no longer has this test's report or its games."),
      again("Run it again"),
    ];
    if (!report) return put(place, ...(job ? [] : expired));
    // A stream may tell of the end twice.
    if (place.hasChildNodes()) return;
    const { verdict, reason, seconds, more_seconds: more } = report;
    const replays = job?.result?.findings.map(({ replay }) => replay) ?? [];
    put(
      place,
      html(
        "p",
        { role: "status" },
        html("strong", { class: verdict }, `${capitalised(verdict)}. `),
        ...withCode(reason),
      ),
      more
        ? again(`Test again, for ${duration(more)} longer`, { seconds: Math.ceil(seconds + more) })
        : null,
      report.findings.length > 0 && findingList(report, replays, signal),
      ...(job ? reportPage(job.id) : expired),
    );
  };
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds >= 120) return `${whole(seconds / 60)} minutes`;
  return seconds > 1 ? `${Math.ceil(seconds)} seconds` : "a second";
}

/**
 * One finding's game plays at a time, and at first it is the first's.
 * @param {Verdict} report
 * @param {object[]} replays
 * @param {AbortSignal} signal
 */
function findingList({ findings, changes = [] }, replays, signal) {
  const places = replays.map(() => box("column"));
  let watching = new AbortController();

  /** @param {number} chosen */
  function watch(chosen) {
    watching.abort();
    watching = new AbortController();
    const own = AbortSignal.any([signal, watching.signal]);
    const offer = (/** @type {number} */ index) =>
      button("Watch its game", () => {
        watch(index);
        places[index].tabIndex = -1;
        places[index].focus();
      });
    places.forEach((place, index) =>
      put(place, index === chosen ? replayView(replays[index], own) : box("row", offer(index))),
    );
  }

  /** @param {string} key */
  function cause(key) {
    const change = changes.find((own) => own.key === key);
    return change
      ? `${key}, changed from ${inWords(change.baseline)} to ${inWords(change.rules)}`
      : key;
  }

  const causes = (/** @type {string[]} */ keys) =>
    keys.length > 0
      ? `Caused by ${keys.map(cause).join("; ")}.`
      : "The baseline has this fault too.";

  watch(0);
  const item = (
    /** @type {Finding} */ { title, strategy, evidence, advice, keys },
    /** @type {number} */ index,
  ) =>
    html(
      "li",
      { class: "column" },
      title && html("h3", {}, title),
      strategy && html("p", { class: "quiet" }, "The strategy, ", ...withCode(strategy), "."),
      html("p", {}, evidence),
      advice && html("p", {}, advice),
      keys && html("p", {}, causes(keys)),
      places[index],
    );
  return html("ul", { class: "findings" }, ...findings.map(item));
}

/** @param {string} text With its patterns between backticks. */
function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/** @param {string} id A job's. */
function reportPage(id) {
  const page = `v1/jobs/${id}/files/report.html`;
  return [
    html("iframe", { src: page, title: "The balance report" }),
    html(
      "p",
      { class: "links" },
      html("a", { href: page, target: "_blank" }, "Open the report"),
      html("a", { href: page, download: "report.html" }, "Save it"),
    ),
  ];
}
