/** Asks before something is done that cannot be taken back. */

import { box, html, put } from "../lib/dom.js";
import { DOUBLE_CLICK_MS, button } from "./controls.js";

export class Question {
  element = html("div", { class: "question", role: "alertdialog", hidden: true });
  /** @type {(isAgreed: boolean) => void} */
  #answer = () => {};

  constructor() {
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.dismiss());
  }

  /**
   * @param {string} text
   * @param {string} yes
   * @param {string} no
   * @returns {Promise<boolean>}
   */
  ask(text, yes, no) {
    this.dismiss();
    const askedAt = performance.now();
    // The second half of a double click may land on a button that has just appeared under it.
    const choice = (/** @type {string} */ words, /** @type {boolean} */ isAgreed) =>
      button(words, ({ detail }) => {
        if (detail < 2 || performance.now() - askedAt > DOUBLE_CLICK_MS) this.#answer(isAgreed);
      });
    const refuse = choice(no, false);
    put(this.element, html("p", {}, text), box("row centred", choice(yes, true), refuse));
    [this.element.hidden, this.element.ariaLabel] = [false, text];
    refuse.focus();
    return new Promise((resolve) => {
      this.#answer = (isAgreed) => {
        this.element.hidden = true;
        resolve(isAgreed);
      };
    });
  }

  dismiss() {
    this.#answer(false);
  }
}
