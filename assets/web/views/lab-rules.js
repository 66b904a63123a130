/**
 * Edits rules as changes to a preset. The JSON is the rules; the controls are a view of its commonest keys.
 * @import { Presets } from "./lab-rule-names.js"
 */

import { sleep } from "../lib/api.js";
import { box, html, setText } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { button, card, labelled } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";
import { ruleControls } from "./lab-rule-controls.js";
import { DEFAULT_PRESET, changesIn, nameOf } from "./lab-rule-names.js";

/** Rules are checked when the typing has paused for this long. */
const TYPING_MS = 250;

/** @param {object} changes */
function written(changes) {
  const lines = Object.entries(changes).map(
    ([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  return `{\n${lines.join(",\n")}\n}`;
}

/** @returns {string[]} The user's own rules that others have replaced, the latest first. */
function replaced() {
  return recall("replaced-rules") ?? [];
}

/** It sends `change` whenever its text changes. */
export class RulesEditor extends EventTarget {
  #json = html("textarea", { rows: 6, spellcheck: "false" });
  #validity = html("p", { class: "quiet" });
  #undoWords = html("span", { class: "quiet" });
  #undoRow = box(
    "row undo",
    button("Undo", () => this.#undo()),
    this.#undoWords,
  );
  #checking = new AbortController();
  #presets;
  #controls;
  #notice;

  /**
   * @param {Presets} presets
   * @param {AbortSignal} signal
   */
  constructor(presets, signal) {
    super();
    this.#presets = presets;
    this.#notice = new Notice(signal);
    this.#controls = ruleControls(
      presets,
      (preset) => this.replace(written({ preset })),
      (edit) => this.#edit(edit),
    );
    this.#json.addEventListener("input", () => this.#changed());
    const example = html("code", {}, '{"name": "V", "shape": ["#.", "##"]}');
    const help = ["Any rule can be set here. A piece of your own is ", example, "."];
    const more = box(
      "column",
      labelled("As JSON", this.#json),
      html("p", { class: "quiet" }, ...help),
    );
    this.element = card(
      "Rules",
      box("pair", this.#controls.element, more),
      this.#notice.element,
      this.#validity,
      this.#undoRow,
    );
    this.#json.value = recall("rules") ?? written({ preset: DEFAULT_PRESET });
    this.#showInControls();
    this.#showUndo();
    this.#check();
  }

  /** The server reads it, and names any fault in it. */
  get text() {
    return this.#json.value;
  }

  /** @param {string} text Of any rules. */
  nameOf(text) {
    return nameOf(text, this.#presets);
  }

  /**
   * Undo brings back the rules that were here.
   * @param {string} text
   */
  replace(text) {
    const others = replaced().filter((own) => own !== text && own !== this.text);
    this.#swap(text, [...this.#ownRules(), ...others]);
  }

  /** Rules that were typed since go to the back of the list, so that Undo loses nothing either. */
  #undo() {
    const [latest = this.text, ...earlier] = replaced();
    this.#swap(latest, [...earlier, ...this.#ownRules()]);
  }

  /** The text, unless it is only a preset, which can be chosen again. */
  #ownRules() {
    return Object.hasOwn(this.#presets, this.nameOf(this.text)) ? [] : [this.text];
  }

  /**
   * @param {string} text
   * @param {string[]} kept For Undo.
   */
  #swap(text, kept) {
    remember("replaced-rules", [...new Set(kept)]);
    this.#json.value = text;
    this.#showUndo();
    this.#changed();
  }

  #showUndo() {
    const [latest] = replaced();
    this.#undoRow.hidden = latest === undefined;
    setText(this.#undoWords, `Brings back ${this.nameOf(latest ?? "")}.`);
  }

  /** @param {(changes: any) => object} edit */
  #edit(edit) {
    const changes = changesIn(this.text, this.#presets);
    // Text that is half typed is not thrown away.
    if (!changes) return;
    this.#json.value = written(edit(changes));
    // The controls are left alone, since one of them is being typed in.
    this.#announce();
  }

  #changed() {
    this.#showInControls();
    this.#announce();
  }

  #showInControls() {
    const changes = changesIn(this.text, this.#presets);
    if (changes) this.#controls.show(changes);
  }

  #announce() {
    remember("rules", this.text);
    this.#check();
    this.dispatchEvent(new Event("change"));
  }

  #check() {
    this.#checking.abort();
    this.#checking = new AbortController();
    const signal = AbortSignal.any([this.#notice.signal, this.#checking.signal]);
    setText(this.#validity, "Checking the rules…");
    this.#notice.attempt(async () => {
      await sleep(TYPING_MS, signal);
      let isValid = false;
      try {
        await this.#notice.insist("POST", "blocks/rules", { body: { rules: this.text }, signal });
        isValid = true;
      } finally {
        if (!signal.aborted) {
          this.#json.ariaInvalid = String(!isValid);
          setText(this.#validity, isValid ? "These rules can be played." : "");
        }
      }
    });
  }
}
