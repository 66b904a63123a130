/** What the tests of the Lab share. */

import { NETWORK_NOISE, Server, open } from "./harness.js";

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
export function card(page, name) {
  return page.getByRole("region", { name, exact: true });
}

/** @param {import("playwright-core").Page} page */
export function runs(page) {
  return card(page, "History").getByRole("listitem");
}

/**
 * The Lab with all that a browser remembers, on a server that has none of its jobs or models.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Page} page
 */
export async function onAnotherServer(test, page) {
  const [server, storageState] = [await Server.start(test), await page.context().storageState()];
  storageState.origins[0].origin = `http://${server.address}`;
  return open(server, "#/lab", { storageState, expected: NETWORK_NOISE });
}
