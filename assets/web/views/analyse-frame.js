/** What the parts of the Analyse view share. */

import { linkTo } from "../lib/address.js";
import { addStyles, box, html } from "../lib/dom.js";
import { tabs } from "../parts/controls.js";

await addStyles(new URL("../styles/analyse.css", import.meta.url));

const PARTS = {
  "2048 position": linkTo("analyse"),
  "Blocks position": linkTo("analyse", { game: "blocks" }),
  Review: linkTo("review"),
  Leaderboards: linkTo("leaderboards"),
};

/**
 * @param {keyof typeof PARTS} part
 * @param {...import("../lib/dom.js").Child} children
 */
export function analyseFrame(part, ...children) {
  return box("column", html("h1", { class: "unseen" }, part), tabs(part, PARTS), ...children);
}
