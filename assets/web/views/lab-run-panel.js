/**
 * Starts runs of one kind, and shows one of them under the name of its rules.
 * @import { Job } from "../lib/types.js"
 * @import { RulesEditor } from "./lab-rules.js"
 * @import { Kind, Run, Runs } from "./lab-runs.js"
 * @typedef {{ editor: RulesEditor, runs: Runs, signal: AbortSignal }} Lab
 */

import { unlessGone } from "../lib/api.js";
import { box, html, setText } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { button } from "../parts/controls.js";
import { JobPanel } from "../parts/job.js";

/**
 * @param {Run} run
 * @param {RulesEditor} editor
 */
export function runName({ request: { rules, baseline } }, editor) {
  return editor.nameOf(rules) + (baseline ? `, against ${baseline}` : "");
}

export class RunPanel {
  #name = html("h3", { class: "rules-name" });
  #mismatch = box(
    "row mismatch",
    html("p", {}, "This result is not for the rules in the editor."),
    button("Use its rules", () => this.#run && this.#lab.editor.replace(this.#run.request.rules)),
  );
  #results = box("column");
  /** @type {Run | undefined} */
  #run;
  /** Aborts when another run is shown. */
  #showing = new AbortController();
  /** @type {(run: Run, job: Job<any, any> | null) => void} */
  #draw = () => {};
  #kind;
  #lab;
  #present;

  /**
   * @param {Kind} kind
   * @param {Lab} lab
   * @param {(place: HTMLElement, panel: RunPanel, signal: AbortSignal) => (run: Run, job: Job<any, any> | null) => void} present
   *   Is called once for a run. What it gives is told of each change, with no job if the server has none.
   */
  constructor(kind, lab, present) {
    this.#kind = kind;
    this.#lab = lab;
    this.#present = present;
    this.jobs = new JobPanel(kind, lab.signal, (job) => this.#onJob(job));
    this.notice = this.jobs.notice;
    this.element = box("column", this.#name, this.#mismatch, this.jobs.element, this.#results);
    lab.editor.addEventListener("change", () => this.#showName());
    lab.runs.addEventListener("change", () => {
      if (this.#run && !lab.runs.find(this.#run.id)) this.#select(undefined);
    });
    this.#showName();
    const shown = recall(`lab.shown.${kind}`);
    // An older release remembered only its latest job, which now joins the history.
    if (shown === null) this.notice.attempt(() => this.jobs.reattach());
    else this.open(shown);
  }

  /** @param {object} fields Of the job's request. */
  start(fields) {
    const request = { kind: this.#kind, game: "blocks", rules: this.#lab.editor.text, ...fields };
    return this.notice.attempt(() => this.jobs.start(request));
  }

  /** @param {string} id A run's. */
  open(id) {
    const { runs } = this.#lab;
    return this.notice.attempt(async () => {
      const run = runs.find(id);
      this.jobs.leave();
      const signal = this.#select(run);
      if (!run) return;
      if (run.status === "loaded") return this.#draw(run, null);
      const job = await this.notice.insist("GET", `jobs/${id}`, { signal }).catch(unlessGone);
      if (job) this.jobs.follow(job);
      else this.#draw(run, null);
    });
  }

  /** @param {Job<any, any>} job */
  #onJob(job) {
    const { runs } = this.#lab;
    const { id, request, created_at, status } = job;
    if (id !== this.#run?.id) {
      const run = { id, kind: this.#kind, request, created_at, status };
      if (!runs.find(id)) runs.add(run);
      this.#select(run);
    }
    runs.record(job);
    const run = runs.find(id);
    if (run) this.#draw(run, job);
    // A failure is left for `Runs.watch` to report.
    runs.keepFile(id, this.notice).catch(() => {});
  }

  /** @param {Run | undefined} run */
  #select(run) {
    this.#showing.abort();
    this.#showing = new AbortController();
    const signal = AbortSignal.any([this.#lab.signal, this.#showing.signal]);
    this.#run = run;
    remember(`lab.shown.${this.#kind}`, run?.id ?? "");
    this.#results.replaceChildren();
    if (run) this.#draw = this.#present(this.#results, this, signal);
    else this.jobs.leave();
    this.#showName();
    return signal;
  }

  #showName() {
    const [run, { editor }] = [this.#run, this.#lab];
    this.#name.hidden = !run;
    setText(this.#name, run ? `Rules: ${runName(run, editor)}` : "");
    this.#mismatch.hidden = !run || editor.nameOf(run.request.rules) === editor.nameOf(editor.text);
  }
}
