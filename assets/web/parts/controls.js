/**
 * The form controls and tables that the views share.
 * @import { Attributes, Child } from "../lib/dom.js"
 */

import { allowsMotion, box, html, put } from "../lib/dom.js";

/** @type {[string, string][]} */
export const GAMES = [
  ["2048", "2048"],
  ["blocks", "Blocks"],
];
/** @type {[string, string][]} */
export const PACES = [
  ["500", "Slow"],
  ["150", "Steady"],
  ["30", "Fast"],
  ["0", "Flat out"],
];
export const PRESETS = ["modern", "versus", "classic", "research", "sz"];
export const DOUBLE_CLICK_MS = 400;

/**
 * @param {string} text
 * @param {(event: MouseEvent) => void} onclick
 * @param {Attributes} attributes
 */
export function button(text, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, text);
}

/**
 * Holds a game that plays by itself still. For one who asks for reduced motion, it starts so.
 * @param {(isPaused: boolean) => void} onChange Is told at once too.
 */
export function pauseButton(onChange) {
  let isPaused = allowsMotion();
  const toggle = () => {
    isPaused = !isPaused;
    element.textContent = isPaused ? "Go on" : "Pause";
    onChange(isPaused);
  };
  const element = button("", toggle);
  toggle();
  return element;
}

/**
 * Greys a button out. Unlike `disabled` it keeps the focus, so its action must check for itself.
 * @param {HTMLElement} control
 * @param {boolean} isUsable
 */
export function setUsable(control, isUsable) {
  control.ariaDisabled = String(!isUsable);
}

/**
 * @param {string} text
 * @param {HTMLElement} control
 */
export function labelled(text, control) {
  control.ariaLabel = text;
  return html("label", {}, html("span", {}, text), control);
}

/**
 * @param {(string | [string, string])[]} options Each a value, or a value and its words.
 * @param {string | null} [chosen]
 */
export function select(options, chosen) {
  const element = html("select");
  setOptions(element, options, chosen);
  return element;
}

/**
 * @param {HTMLSelectElement} element
 * @param {(string | [string, string])[]} options
 * @param {string | null} [chosen]
 */
export function setOptions(element, options, chosen) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  put(
    element,
    ...pairs.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
  );
}

/**
 * Fills a list with the bots that can play a standard game.
 * @param {HTMLSelectElement} element
 * @param {import("../lib/types.js").GameName} game
 * @param {import("./notice.js").Notice} notice
 * @param {string} chosen
 */
export async function listBots(element, game, notice, chosen = "auto") {
  /** @type {{ bots: { name: string }[] }} */
  const { bots } = await notice.insist("GET", `${game}/bots`);
  setOptions(
    element,
    bots.map(({ name }) => name).filter((name) => name !== "exact"),
    chosen,
  );
}

/**
 * An action that a double click does once. It ignores a call while one is under way, or just after.
 * @template {unknown[]} Parts
 * @param {(...parts: Parts) => unknown} action
 */
export function debounced(action) {
  let [isPending, calledAt] = [false, -Infinity];
  return async (/** @type {Parts} */ ...parts) => {
    if (isPending || performance.now() - calledAt < DOUBLE_CLICK_MS) return;
    [isPending, calledAt] = [true, performance.now()];
    try {
      await action(...parts);
    } finally {
      isPending = false;
    }
  };
}

/**
 * @param {() => unknown} onSubmit
 * @param {...Child} children
 */
export function form(onSubmit, ...children) {
  const submit = debounced(onSubmit);
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return html("form", { class: "row", onsubmit }, ...children);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function card(title, ...children) {
  return html(
    "section",
    { class: "card", "aria-label": title },
    html("h2", {}, title),
    ...children,
  );
}

/**
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
export function table(headings, rows) {
  const head = html("thead", {}, html("tr", {}, ...headings.map((text) => html("th", {}, text))));
  return box("scroll", html("table", {}, head, html("tbody", {}, ...rows)));
}

/** @param {...Child} cells */
export function tableRow(...cells) {
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

/**
 * @param {HTMLElement} list A `dl`.
 * @param {Record<string, string>} figures
 */
export function showFigures(list, figures) {
  list.className = "figures";
  put(
    list,
    ...Object.entries(figures).map(([name, text]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, text)),
    ),
  );
}

/**
 * Links between the parts of a view.
 * @param {string} current The words of the part that is shown.
 * @param {Record<string, string>} links By their words.
 */
export function tabs(current, links) {
  const link = (/** @type {[string, string]} */ [text, href]) =>
    html("a", { href, "aria-current": text === current && "page" }, text);
  return html(
    "nav",
    { class: "tabs", "aria-label": "Parts of this view" },
    ...Object.entries(links).map(link),
  );
}

/**
 * @param {string} text With each key in square brackets.
 */
export function keyHelp(text) {
  const parts = text
    .split(/[[\]]/)
    .map((part, index) => (index % 2 ? html("kbd", {}, part) : part));
  return html("p", { class: "quiet keys" }, ...parts);
}
