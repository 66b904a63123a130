import assert from "node:assert/strict";
import { test } from "node:test";

import { NETWORK_NOISE, PHONE, Server, eventually, open, pauseClock } from "./harness.js";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/** @param {import("playwright-core").Page} page */
function finished(page) {
  return page.getByText("The search is finished.").waitFor();
}

test("chances are percentages on a fixed scale, which deepen and can be shared", async (t) => {
  const server = await Server.start(t);
  const board = "32,64,128,4/64,8,64,128/128,16,64,64/16,256,1024,1024";
  const page = await open(server, "#/leaderboards", CLIPBOARD);
  // The page's clock stands still, or it would end the search before a busy machine got deep.
  await page.clock.install();
  await pauseClock(page);
  await page.goto(`http://${server.address}/#/analyse?board=${board}`);
  await page.getByRole("heading", { name: "Moves" }).waitFor();
  await page.clock.runFor(1);
  const depth = async () =>
    Number((await page.getByText(/looked \d+ deep/).textContent()).match(/(\d+) deep/)[1]);
  await page.getByText("Looking deeper…").waitFor();
  await eventually(async () => (await depth()) > 4);
  await page.clock.resume();
  await page.getByLabel("Play for").selectOption("4096");
  await page.getByRole("columnheader", { name: "Chance of 4096" }).waitFor();
  await finished(page);
  for (const row of await page.locator(".ranking tbody tr").all()) {
    const shown = parseFloat((await row.locator("td").nth(1).textContent()).replace(/[<>]/, ""));
    const [bar, track] = await Promise.all(
      [".bar", ".track"].map((part) => row.locator(part).evaluate((own) => own.offsetWidth)),
    );
    assert.ok(Math.abs((100 * bar) / track - shown) < 2, `${shown}% has ${bar} of ${track}`);
  }

  // The button says "Copied" only for a moment.
  await pauseClock(page);
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const friend = await open(
    server,
    new URL(await page.evaluate(() => navigator.clipboard.readText())).hash,
  );
  await friend.getByRole("img", { name: "Board: 32 64 128 4," }).waitFor();
  await friend.getByRole("columnheader", { name: "Chance of 4096" }).waitFor();
});

test("after a typing error the picture is withdrawn, and a click keeps the text", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/analyse", { expected: NETWORK_NOISE });
  const text = page.getByLabel("Board", { exact: true });
  await page.getByRole("img", { name: "Board: 512 256" }).waitFor();
  await text.fill("1,2,3/0,0,0");
  await page.getByRole("alert").getByText("choose “Exponents” under “Written as”").waitFor();
  await page.getByText("The text cannot be read").waitFor();
  assert.deepEqual(
    [await page.locator(".tile").count(), await page.locator(".ranking").count()],
    [0, 0],
  );
  await page.locator(".board").click({ position: { x: 30, y: 30 } });
  assert.equal(await text.inputValue(), "1,2,3/0,0,0");

  await page.getByLabel("Written as").selectOption("exponents");
  await page.getByRole("img", { name: "Board: 2 4 8, 0 0 0" }).waitFor();
  await page.getByRole("columnheader", { name: "Chance of 64" }).waitFor();
  await text.fill("");
  await page.getByRole("alert").getByText("Fill in “Board”.").waitFor();
});

test("on a phone, a board is cleared and then set from the palette", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/analyse?board=2,4/8,16", PHONE);
  await page.getByRole("img", { name: "Board: 2 4, 8 16" }).waitFor();
  await page.getByRole("button", { name: "Clear" }).tap();
  await page.getByRole("img", { name: "Board: 0 0, 0 0" }).waitFor();
  for (const [tile, board] of [
    ["1024", "1024 0, 0 0"],
    ["Empty", "0 0, 0 0"],
  ]) {
    await page.getByRole("button", { name: tile, exact: true }).tap();
    await page.locator(".board").tap({ position: { x: 30, y: 30 } });
    await page.getByRole("img", { name: `Board: ${board}` }).waitFor();
  }
  await page.getByText("Pick a tile under the board, and tap a cell.").waitFor();
});

test("a pasted fumen is drawn and ranked, and a drag paints it", async (t) => {
  const server = await Server.start(t);
  const { fumen } = await server.ask("blocks/placements", {
    field: "#########./#########.",
    piece: "I",
  });
  const page = await open(server, "#/analyse?game=blocks&piece=I&bot=dt10", {
    expected: NETWORK_NOISE,
  });
  await page.getByLabel("Field", { exact: true }).fill(fumen);
  await page
    .getByRole("button", { name: /^1\. I at column 10, row 1, turned \w+, clears 2/ })
    .waitFor();
  await page.getByText("A rating is not points or a chance").waitFor();
  const well = await page.locator(".well").boundingBox();
  await page.mouse.move(well.x + 5, well.y + well.height - 5);
  await page.mouse.down();
  await page.mouse.move(well.x + 0.35 * well.width, well.y + well.height - 5);
  await page.mouse.up();
  await page.getByRole("button", { name: /I at column 10, .*clears 1/ }).waitFor();
  assert.match(decodeURIComponent(page.url()), /field=[^.]{9}\.\n\.{4}[^.]{5}\./);
  await page.mouse.move(well.x + 5, well.y + well.height - 5);
  await page.mouse.down();
  await page.mouse.move(well.x + well.width - 5, well.y + well.height - 5);
  await page.mouse.up();
  await page.getByRole("button", { name: /I at column 10, .*clears 2/ }).waitFor();
});

test("on a phone, each placement has its own label, and stays in view when chosen", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/analyse?game=blocks&piece=T&hold=T&bot=dt10", PHONE);
  await finished(page);
  const moves = page.locator(".ranking button");
  const labels = (await moves.allTextContents()).map((text) => text.slice(3));
  assert.equal(new Set(labels).size, 8, String(labels));
  await moves.last().tap();
  const outline = page.locator(".outline", { hasText: "8" });
  const { y, height } = await outline.boundingBox();
  assert.ok(y >= 0 && y + height <= PHONE.viewport.height, `it is at ${y}`);
});

for (const [game, picture] of [
  ["2048", ".board"],
  ["blocks", ".well"],
]) {
  test(`a game of ${game} leads to its position in Analyse`, async (t) => {
    const server = await Server.start(t);
    const page = await open(server, `#/${game}`);
    const link = page.getByRole("link", { name: "Analyse this position" });
    await link.waitFor();
    const position = await page.locator(picture).getAttribute("aria-label");
    await link.click();
    await finished(page);
    await page.getByRole("img", { name: position }).waitFor();
  });
}

test("perfect clears are shown move by move, and a quiz brings its pieces", async (t) => {
  const server = await Server.start(t);
  const field = encodeURIComponent("####....##/####...###/####..####/####...###");
  const page = await open(server, `#/analyse?game=blocks&field=${field}&piece=T&queue=IOS`);
  await page.getByText("1 of 3.").waitFor();
  await page.getByRole("slider", { name: "Move" }).fill("3");
  await page.getByText(/3 of 3\..*clears/).waitFor();
  assert.match(await page.getByLabel("Fumen", { exact: true }).inputValue(), /^v115@/);

  await page
    .getByRole("textbox", { name: "Field" })
    .fill("v115@bhC8CeD8JeAgWYAFLDmClcJSAVjiSAVG88AYS88AZv?jFD");
  await page.getByRole("img", { name: "with L to place: ###...####" }).first().waitFor();
  await eventually(
    async () => (await page.getByRole("textbox", { name: "Hold" }).inputValue()) === "O",
  );
});
