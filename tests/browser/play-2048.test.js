import assert from "node:assert/strict";
import { test } from "node:test";

import {
  NETWORK_NOISE,
  PHONE,
  Server,
  eventually,
  figure,
  figureIs,
  open,
  pressByKeyboard,
} from "./harness.js";

/** Makes a legal move by its arrow key, and waits to see it. */
async function slide(page, server) {
  const { legal_moves, move_count } = await server.newest("2048");
  await page.keyboard.press(`Arrow${legal_moves[0].replace(/^./, (first) => first.toUpperCase())}`);
  await figureIs(page, "Moves", move_count + 1);
}

async function assertShowsTheServersBoard(page, server) {
  const { board } = await server.newest("2048");
  const tiles = board.flat().filter(Boolean).join();
  await eventually(async () => (await page.locator(".tile").allTextContents()).join() === tiles);
  assert.equal(await page.locator(".hollow").count(), board.flat().length);
}

/** Counts the animations that the page starts from now on. */
function countAnimations(page) {
  return page.evaluate(() => {
    const animate = Element.prototype.animate;
    window.animations = 0;
    Element.prototype.animate = function (...parts) {
      window.animations += 1;
      return animate.apply(this, parts);
    };
  });
}

test("2048 is played by keyboard alone, and a reload keeps the game", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048");
  await figureIs(page, "Moves", 0);
  await countAnimations(page);
  for (let move = 0; move < 8; move += 1) await slide(page, server);
  await assertShowsTheServersBoard(page, server);
  assert.ok((await page.evaluate(() => window.animations)) > 0);

  await pressByKeyboard(page, "Undo");
  await figureIs(page, "Moves", 7);
  await page.keyboard.press("h");
  await page.locator(".ranking").waitFor();
  assert.equal(
    await page.locator(".ranking tbody tr").count(),
    (await server.newest("2048")).legal_moves.length,
  );

  await pressByKeyboard(page, "Hand over to the bot");
  await eventually(async () => (await figure(page, "Moves")) > 9);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Hand over to the bot" }).waitFor();
  await page.reload();
  await assertShowsTheServersBoard(page, server);
  await slide(page, server);
  assert.equal((await server.ask("2048/games")).games.length, 1);
});

test("a phone swipes a board of any size, and reduced motion animates nothing", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048", { ...PHONE, reducedMotion: "reduce" });
  await page.getByLabel("Rows", { exact: true }).selectOption("3");
  await page.getByLabel("Columns").selectOption("7");
  await page.getByRole("button", { name: "Start" }).tap();
  await eventually(async () => (await page.locator(".hollow").count()) === 21);
  await countAnimations(page);

  const touches = await page.context().newCDPSession(page);
  for (let swipe = 1; swipe <= 3; swipe += 1) {
    const move = (await server.newest("2048")).legal_moves[0];
    const [dx, dy] = { up: [0, -50], down: [0, 50], left: [-50, 0], right: [50, 0] }[move];
    const { x, y, width, height } = await page.locator(".board").boundingBox();
    const at = (share) => [{ x: x + width / 2 + share * dx, y: y + height / 2 + share * dy }];
    for (const [type, touchPoints] of [
      ["touchStart", at(0)],
      ["touchMove", at(1)],
      ["touchEnd", []],
    ]) {
      await touches.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await figureIs(page, "Moves", swipe);
    assert.equal((await server.newest("2048")).last.move, move);
  }
  await assertShowsTheServersBoard(page, server);
  assert.equal(await page.evaluate(() => window.animations), 0);
});

test("a move that is made while the server is down is played once when it is back", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048", { expected: NETWORK_NOISE });
  await figureIs(page, "Moves", 0);
  await slide(page, server);
  const { legal_moves } = await server.newest("2048");

  await server.kill();
  await page.getByRole("alert").getByText("Reconnecting").waitFor();
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[legal_moves[0]]);
  await page.getByRole("alert").getByText("The server cannot be reached. Trying again.").waitFor();
  await server.launch();
  await figureIs(page, "Moves", 2);
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await slide(page, server);
  assert.equal((await server.newest("2048")).seq, 3);
});
