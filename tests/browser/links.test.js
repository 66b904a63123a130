/** A link leads where it says, whatever the view that it leaves was about to do. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { Server, click, figureIs, open } from "./harness.js";

const LINK = "#/me";

/**
 * Clicks `control`, and follows the link just before the timer that the click set fires.
 * @param {import("playwright-core").Locator} control
 */
function clickAndLeave(control) {
  return control.evaluate((element, link) => {
    const { setTimeout } = window;
    window.setTimeout = (action, ms) =>
      setTimeout(() => {
        document.querySelector(`nav a[href="${link}"]`).click();
        action();
      }, ms);
    element.click();
    window.setTimeout = setTimeout;
  }, LINK);
}

/**
 * Follows the link just before the page is given a new game.
 * @param {import("playwright-core").Page} page
 */
function leaveAtNewGame(page) {
  return page.evaluate((link) => {
    const { json } = Response.prototype;
    Response.prototype.json = async function () {
      const answer = await json.call(this);
      if (this.url.endsWith("/games")) document.querySelector(`nav a[href="${link}"]`).click();
      return answer;
    };
  }, LINK);
}

/** @param {import("playwright-core").Page} page */
async function assertArrival(page) {
  await page.getByRole("heading", { name: "My games" }).waitFor();
  assert.equal(new URL(page.url()).hash, LINK);
}

test("a link wins over a review that is about to put its move in the address", async (t) => {
  const server = await Server.start(t);
  const { id } = await server.lostGame("2048", { bot: "random", size: 3, seed: 1 });
  const page = await open(server, `#/review?game=2048&id=${id}`);
  await page.getByLabel("Place in the game").fill("0");
  await figureIs(page, "Move", 1);
  await page.waitForURL(/&move=1$/);
  await clickAndLeave(page.getByRole("button", { name: "Forward" }));
  await assertArrival(page);
});

test("a link wins over an edit that is about to put its position in the address", async (t) => {
  const page = await open(await Server.start(t), "#/analyse");
  await page.locator(".ranking").waitFor();
  await clickAndLeave(page.getByRole("button", { name: "Clear" }));
  await assertArrival(page);
});

test("a link wins over a bot game that is about to open", async (t) => {
  const page = await open(await Server.start(t), "#/watch");
  await leaveAtNewGame(page);
  await click(page, "Start");
  await assertArrival(page);
});
