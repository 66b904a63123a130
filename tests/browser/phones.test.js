import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, Server, click, idOf, open, playToTheEnd, startSquare } from "./harness.js";

const SCREENS = [
  [320, 568],
  [375, 667],
  [667, 375],
  [844, 390],
];

/** Asserts that the game and its controls are all on the screen, at each size of screen and of text. */
async function assertFits(page, what) {
  for (const [width, height] of SCREENS) {
    for (const fontSize of ["100%", "200%"]) {
      await page.setViewportSize({ width, height });
      const faults = await page.evaluate((size) => {
        document.documentElement.style.fontSize = size;
        scrollTo(0, 0);
        const { clientWidth, clientHeight, scrollWidth } = document.documentElement;
        const boxOf = (element) => element.getBoundingClientRect();
        const parts = document.querySelectorAll(
          "header nav a, .play :is(.board, .well, .rack, dd, .badge, button, a)",
        );
        const isOut = (box) =>
          box.left < 0 ||
          box.top < 0 ||
          box.right > clientWidth + 1 ||
          box.bottom > clientHeight + 1;
        const [game, stage] = [".play :is(.board, .field)", ".stage"].map((own) =>
          boxOf(document.querySelector(own)),
        );
        return [
          ...[...parts]
            .filter((part) => isOut(boxOf(part)))
            .map((part) => part.outerHTML.slice(0, 60)),
          scrollWidth > clientWidth && "the page scrolls sideways",
          game.height > stage.height + 1 && "the game covers its controls",
          game.height < 0.35 * Math.min(clientHeight, 1.5 * clientWidth) && "the game is tiny",
        ].filter(Boolean);
      }, fontSize);
      assert.deepEqual(faults, [], `${what}, at ${width}×${height} with text of ${fontSize}`);
    }
  }
  await page.evaluate(() => (document.documentElement.style.fontSize = ""));
}

test("a game and its controls fit a phone, upright or sideways, and with large text", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048", PHONE);
  await page.locator(".tile").first().waitFor();
  await assertFits(page, "2048");
  await startSquare(page, 2);
  await playToTheEnd(page);
  await assertFits(page, "a finished game");

  await page.getByRole("link", { name: "Blocks" }).click();
  await page.getByText("Ranked, assisted").waitFor();
  await assertFits(page, "one touch");
  const assisted = await idOf(page);
  await click(page, "Keyboard");
  await idOf(page, assisted);
  await assertFits(page, "buttons");
});
