/**
 * A job that this browser started: its progress, a button to stop it, and its errors.
 * @import { Job } from "../lib/types.js"
 */

import { isProblem, newKey, unlessGone } from "../lib/api.js";
import { box, capitalised, html, put, whole } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { follow } from "../lib/stream.js";
import { button, form, labelled } from "./controls.js";
import { Notice } from "./notice.js";

/**
 * @template Result
 * @template [Details={}]
 */
export class JobPanel {
  #bar = html("progress", { "aria-label": "Progress" });
  #words = html("span", { class: "quiet" });
  #stop = button("Stop", () => this.notice.attempt(() => this.#cancel()));
  #progress = box("row progress", this.#bar, this.#words, this.#stop);
  #keyForm = box("column");
  #following = new AbortController();
  /** @type {{ id: string, token: string, subject?: string } | null} */
  #own;
  #name;
  #onJob;

  /**
   * @param {string} name Under which the job is remembered.
   * @param {AbortSignal} signal
   * @param {(job: Job<Result, Details>) => void} onJob
   */
  constructor(name, signal, onJob) {
    this.#name = `job.${name}`;
    this.#onJob = onJob;
    this.#own = recall(this.#name);
    this.notice = new Notice(signal);
    this.#progress.hidden = true;
    this.element = box("column", this.notice.element, this.#keyForm, this.#progress);
  }

  /** @returns {Promise<Job<Result, Details> | null>} The remembered job, if the server has it. */
  async #kept() {
    const job =
      this.#own && (await this.notice.insist("GET", `jobs/${this.#own.id}`).catch(unlessGone));
    if (!job) remember(this.#name, (this.#own = null));
    return job;
  }

  /**
   * Follows the remembered job if there is one that is wanted, and gives whether there was.
   * @param {(status: string, subject?: string) => boolean} isWanted
   */
  async reattach(isWanted = () => true) {
    const job = await this.#kept();
    if (!job || !isWanted(job.status, this.#own?.subject)) return false;
    this.follow(job);
    return true;
  }

  /**
   * Starts a job that needs an API key on a public server.
   * @param {object} request
   */
  start(request) {
    return this.withKey((apiKey) => this.submit(request, { apiKey }));
  }

  /**
   * Does what needs an API key on a public server, and asks for one if it is refused.
   * @param {(apiKey?: string) => Promise<void>} action
   */
  async withKey(action) {
    await action(recall("api-key")).catch((refusal) => {
      if (isProblem(refusal, "missing_token", "wrong_token"))
        this.#askForKey(() => this.withKey(action));
      throw refusal;
    });
    put(this.#keyForm);
  }

  /**
   * The job that it replaces is stopped.
   * @param {object} request
   * @param {{ apiKey?: string, token?: string }} credentials
   * @param {string} [subject] What it is about, for `reattach` to be told.
   */
  async submit(request, credentials, subject) {
    const options = { body: request, key: newKey(), ...credentials };
    const job = await this.notice.insist("POST", "jobs", options);
    const stopping = this.#own && this.#cancel().catch(unlessGone);
    remember(this.#name, (this.#own = { id: job.id, token: job.token, subject }));
    this.follow(job);
    await stopping;
  }

  /**
   * Lets a stopped review go on, and gives whether it is this browser's, and so could.
   * @param {string} id
   */
  async resume(id) {
    if (id !== this.#own?.id) return false;
    this.follow(await this.notice.insist("POST", `jobs/${id}/resume`, { token: this.#own.token }));
    return true;
  }

  /**
   * A public server starts jobs only for those who have one of its keys.
   * @param {() => Promise<void>} retry
   */
  #askForKey(retry) {
    const key = html("input", { type: "password", required: true, autocomplete: "off" });
    const use = () => {
      remember("api-key", key.value);
      return this.notice.attempt(retry);
    };
    put(this.#keyForm, form(use, labelled("API key", key), html("button", {}, "Use it")));
  }

  #cancel() {
    return this.notice.insist("DELETE", `jobs/${this.#own?.id}`, { token: this.#own?.token });
  }

  /** Stops showing its job, which runs on. */
  leave() {
    this.#following.abort();
    this.#progress.hidden = true;
    put(this.#keyForm);
  }

  /** @param {Job<Result, Details>} job */
  follow(job) {
    this.#following.abort();
    this.#following = new AbortController();
    this.#show(job);
    if (!isBusy(job)) return;
    const signal = AbortSignal.any([this.notice.signal, this.#following.signal]);
    // A large result does not fit in a frame.
    const showWhole = async () => {
      const ended = await this.notice.insist("GET", `jobs/${job.id}`);
      if (!signal.aborted) this.#show(ended);
    };
    follow(
      `jobs/${job.id}/stream`,
      signal,
      (frame) => {
        if (frame.job && !frame.result_omitted) this.#show(frame.job);
        else if (frame.type === "over") this.notice.attempt(showWhole);
      },
      (condition) => this.notice.connection(condition),
    );
  }

  /** @param {Job<Result, Details>} job */
  #show(job) {
    const { status, progress, error } = job;
    this.#progress.hidden = !isBusy(job);
    this.#stop.hidden = job.id !== this.#own?.id;
    [this.#bar.max, this.#bar.value] = [progress?.total || 1, progress?.done ?? 0];
    const count =
      progress && `${whole(progress.done)} of ${whole(progress.total)} ${progress.unit}`;
    this.#words.textContent = count
      ? `${capitalised(progress.stage ?? status)}: ${count}`
      : "Waiting for its turn";
    if (error) this.notice.say(`the job ended early: ${error}`);
    this.#onJob(job);
  }
}

/** @param {{ status: string }} job */
export function isBusy({ status }) {
  return status === "queued" || status === "running";
}
