/** Shows the view that the address names. */

import { currentRoute } from "./lib/address.js";
import { analyse } from "./views/analyse.js";
import { lab } from "./views/lab.js";
import { leaderboards } from "./views/leaderboards.js";
import { play2048 } from "./play/2048.js";
import { playBlocks } from "./play/blocks.js";
import { review } from "./views/review.js";
import { watch } from "./views/watch.js";

/** @typedef {{ view: import("./lib/types.js").View, title: string, tab: string }} Page */

/** @type {Page} */
const HOME = { view: watch, title: "Watch", tab: "watch" };
/** @type {Map<string, Page>} */
const PAGES = new Map([
  ["2048", { view: play2048, title: "Play 2048", tab: "2048" }],
  ["blocks", { view: playBlocks, title: "Play blocks", tab: "blocks" }],
  ["analyse", { view: analyse, title: "Analyse", tab: "analyse" }],
  ["review", { view: review, title: "Review", tab: "analyse" }],
  ["leaderboards", { view: leaderboards, title: "Leaderboards", tab: "analyse" }],
  ["lab", { view: lab, title: "Lab", tab: "lab" }],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();

function show() {
  visit.abort();
  visit = new AbortController();
  const { name, fields } = currentRoute();
  const { view, title, tab } = PAGES.get(name) ?? HOME;
  document.title = `${title} · Tilewright`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${tab}` ? "page" : null;
  }
  main.replaceChildren(view(fields, visit.signal));
}

addEventListener("hashchange", () => {
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
show();
