/** Shows the view that the address names. A view's code is loaded when it is first shown. */

import { enterRoute } from "./lib/address.js";
import { html } from "./lib/dom.js";

/** @typedef {{ load: () => Promise<{ view: import("./lib/types.js").View }>, title: string, tab: string }} Page */

/** @param {import("./lib/types.js").GameName} game */
const play = async (game) => ({ view: (await import("./views/play.js")).viewOf(game) });

/** @type {Page} */
const HOUSE = { load: () => import("./views/watch.js"), title: "Watch", tab: "watch" };
/** @type {Page} */
const ONE_GAME = { ...HOUSE, load: () => import("./views/watch-game.js") };
/** @type {Map<string, Page>} */
const PAGES = new Map([
  ["2048", { load: () => play("2048"), title: "Play 2048", tab: "2048" }],
  ["blocks", { load: () => play("blocks"), title: "Play blocks", tab: "blocks" }],
  [
    "daily",
    { load: () => import("./views/challenges.js"), title: "Daily challenge", tab: "daily" },
  ],
  ["race", { load: () => import("./views/race.js"), title: "Race", tab: "daily" }],
  ["me", { load: () => import("./views/my-games.js"), title: "My games", tab: "me" }],
  ["analyse", { load: () => import("./views/analyse.js"), title: "Analyse", tab: "analyse" }],
  ["review", { load: () => import("./views/review.js"), title: "Review", tab: "analyse" }],
  [
    "leaderboards",
    { load: () => import("./views/leaderboards.js"), title: "Leaderboards", tab: "analyse" },
  ],
  ["lab", { load: () => import("./views/lab.js"), title: "Lab", tab: "lab" }],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();

/** A browser never asks again for a module that it failed to load. */
function unloadable() {
  const reload = html("button", { onclick: () => location.reload() }, "Try again");
  return html("p", { class: "notice", role: "alert" }, "The server cannot be reached. ", reload);
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { name, fields } = enterRoute();
  const { load, title, tab } = PAGES.get(name) ?? (fields.has("id") ? ONE_GAME : HOUSE);
  document.title = `${title} · Tilewright`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${tab}` ? "page" : null;
  }
  main.replaceChildren(html("p", { class: "quiet" }, "Loading…"));
  const { view } = await load().catch(() => ({ view: unloadable }));
  if (!signal.aborted) main.replaceChildren(view(fields, signal));
}

addEventListener("hashchange", () => {
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
show();
