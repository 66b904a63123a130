/**
 * The runs that this browser has made. Each keeps its outcome, since a server may expire its job.
 * @import { Job } from "../lib/types.js"
 *
 * @typedef {"evolve" | "balance"} Kind
 * @typedef {object} Player
 * @property {string} model
 * @property {{ seconds: number, mean_score: number }[]} curve
 * @property {string | null} [file] Absent until it is fetched, and null if the server no longer had it.
 * @typedef {{ title?: string, strategy?: string, evidence: string, advice?: string, keys?: string[] }} Finding
 * @typedef {object} Verdict Older releases gave no `changes` and no `more_seconds`.
 * @property {string} verdict
 * @property {string} reason
 * @property {number} seconds
 * @property {number | null} [more_seconds]
 * @property {{ key: string, baseline: unknown, rules: unknown }[]} [changes]
 * @property {Finding[]} findings
 *
 * @typedef {object} Run
 * @property {string} id Its job's, if it had one.
 * @property {Kind} kind
 * @property {{ rules: string, baseline?: string }} request
 * @property {string} created_at
 * @property {string} status Its job's, or `expired` if that was gone before its end was seen, or `loaded`.
 * @property {string} [fileName] Of a loaded player.
 * @property {Player} [player]
 * @property {Verdict} [report]
 */

import { sleep, unlessGone } from "../lib/api.js";
import { isUnstored, recall, remember } from "../lib/memory.js";
import { isBusy } from "../parts/job.js";

/** How often the server is asked about a run that has not ended. */
const POLL_MS = 2000;

/** It sends `change` whenever a run changes. */
export class Runs extends EventTarget {
  /** @param {AbortSignal} signal */
  constructor(signal) {
    super();
    addEventListener("storage", () => this.dispatchEvent(new Event("change")), { signal });
  }

  /** @returns {Run[]} The newest first. It is read afresh, since other tabs add to it too. */
  get all() {
    return recall("lab.runs") ?? [];
  }

  get willBeLost() {
    return isUnstored("lab.runs");
  }

  /** @param {string} id */
  find(id) {
    return this.all.find((run) => run.id === id);
  }

  /** @param {Run} run */
  add(run) {
    this.#keep([run, ...this.all]);
  }

  /**
   * @param {string} id
   * @param {Partial<Run>} change
   */
  update(id, change) {
    this.#keep(this.all.map((run) => (run.id === id ? { ...run, ...change } : run)));
  }

  /** @param {string} id */
  remove(id) {
    this.#keep(this.all.filter((run) => run.id !== id));
  }

  /** @param {Run[]} runs */
  #keep(runs) {
    if (JSON.stringify(runs) === JSON.stringify(this.all)) return;
    remember("lab.runs", runs);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Brings a run up to date with its job.
   * @param {Job<any, any>} job
   */
  record({ id, kind, status, progress, result }) {
    if (kind === "balance")
      return this.update(id, { status, report: result ? verdictOf(result) : undefined });
    const [champion, earlier] = [result ?? progress, this.find(id)?.player];
    const file = earlier?.model === champion?.model ? earlier?.file : undefined;
    this.update(id, { status, player: champion ? { ...playerOf(champion), file } : undefined });
  }

  /**
   * Records the runs that go on while they are not shown, and keeps each champion's file, until the
   * notice's view is left.
   * @param {import("../parts/notice.js").Notice} notice
   */
  async watch(notice) {
    for (;;) {
      for (const { id } of this.all.filter(isBusy)) {
        const job = await notice.insist("GET", `jobs/${id}`).catch(unlessGone);
        // Its stream may have told of its end meanwhile.
        const run = this.find(id);
        if (!run || !isBusy(run)) continue;
        if (job) this.record(job);
        else this.update(id, { status: "expired" });
      }
      for (const { id } of this.all) await this.keepFile(id, notice);
      await sleep(POLL_MS, notice.signal);
    }
  }

  /**
   * Fetches the file of a run's champion, if the run has ended and lacks it.
   * @param {string} id
   * @param {import("../parts/notice.js").Notice} notice
   */
  async keepFile(id, notice) {
    const run = this.find(id);
    if (!run?.player || isBusy(run) || run.player.file !== undefined) return;
    const file = await playerFile(run.player.model, notice);
    this.update(id, { player: { ...run.player, file } });
  }
}

/**
 * @param {string} model
 * @param {import("../parts/notice.js").Notice} notice
 * @returns {Promise<string | null>} Null if the server no longer has it.
 */
export function playerFile(model, notice) {
  return notice.insist("GET", `blocks/models/${model}`, { isText: true }).catch(unlessGone);
}

/**
 * @param {Player} champion
 * @returns {Player}
 */
function playerOf({ model, curve }) {
  return { model, curve: curve.map(({ seconds, mean_score }) => ({ seconds, mean_score })) };
}

/**
 * Without its replays and its tables, which are too large to keep.
 * @param {Verdict} report
 * @returns {Verdict}
 */
function verdictOf({ verdict, reason, seconds, more_seconds, changes, findings }) {
  const brief = findings.map(({ title, strategy, evidence, advice, keys }) => ({
    title,
    strategy,
    evidence,
    advice,
    keys,
  }));
  return { verdict, reason, seconds, more_seconds, changes, findings: brief };
}
