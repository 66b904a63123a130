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
  click,
  idOf,
  pause,
  playToTheEnd,
  startSquare,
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
  await pressByKeyboard(page, "Undo anyway");
  await figureIs(page, "Moves", 7);
  await page.keyboard.press("h");
  await page.locator(".ranking").waitFor();
  assert.equal(
    await page.locator(".ranking tbody tr").count(),
    (await server.newest("2048")).legal_moves.length,
  );

  const handedOver = page.waitForResponse((answer) => answer.request().method() === "PATCH");
  await pressByKeyboard(page, "Hand over");
  await handedOver;
  await eventually(async () => (await figure(page, "Moves")) > 9);
  await pause(500);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Hand over" }).waitFor();
  await page.reload();
  await assertShowsTheServersBoard(page, server);
  await slide(page, server);
  assert.equal((await server.ask("2048/games")).games.length, 1);
});

test("a phone swipes a board of any size, which saves a name that was typed, and reduced motion animates nothing", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048", { ...PHONE, reducedMotion: "reduce" });
  await idOf(page);
  await page.getByLabel("Rows", { exact: true }).selectOption("3");
  await page.getByLabel("Columns").selectOption("7");
  await page.getByRole("button", { name: "Start" }).tap();
  await eventually(async () => (await page.locator(".hollow").count()) === 21);
  await countAnimations(page);
  await page.getByLabel("Your name").tap();
  await page.keyboard.type("Ada");
  await page.evaluate(() => scrollTo(0, 0));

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
  assert.equal((await server.newest("2048")).player, "Ada");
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

test("a finished result stays as it is, whatever is typed or undone afterwards", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048");
  const name = page.getByLabel("Your name");
  const id = await startSquare(page, 2);
  await name.fill("Ada");
  await name.press("Enter");
  await playToTheEnd(page);
  const [end, leaders] = [
    await server.ask(`2048/games/${id}`),
    await server.ask("2048/leaderboard"),
  ];
  assert.deepEqual([leaders.tables[0].games[0].id, leaders.tables[0].games[0].player], [id, "Ada"]);

  await name.fill("Bob");
  await name.press("Enter");
  await click(page, "Undo");
  await figureIs(page, "Moves", end.move_count - 1);
  await page.getByText("Unranked", { exact: true }).waitFor();
  assert.notEqual(await idOf(page), id);
  assert.deepEqual(
    [await server.ask(`2048/games/${id}`), await server.ask("2048/leaderboard")],
    [end, leaders],
  );

  await page.goto(`http://${server.address}/#/2048?id=${id}`);
  await page.getByRole("link", { name: "Review", exact: true }).waitFor();
  await page.getByRole("link", { name: "Leaderboard", exact: true }).click();
  await page.locator("tr.marked").getByText("Ada").waitFor();
  await page.goBack();
  await click(page, "Play again");
  const next = await server.ask(`2048/games/${await idOf(page, id)}`);
  assert.deepEqual([next.player, next.rules.rows, next.ranked], ["Bob", 2, true]);
});

test("a ranked game asks before help unranks it, and a hint shows on the board", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048");
  await page.getByText("Ranked", { exact: true }).waitFor();
  for (const help of ["Hint", "Hand over"]) {
    await click(page, help);
    await click(page.getByRole("alertdialog"), "Keep it ranked");
  }
  await slide(page, server);
  assert.equal((await server.newest("2048")).ranked, true);

  await click(page, "Hint");
  await click(page, "Show the hint");
  await page.getByText("Unranked", { exact: true }).waitFor();
  const { move } = await server.ask("2048/best-move", {
    board: (await server.newest("2048")).board,
  });
  await page.locator(".stage").getByText(move).waitFor();
  await slide(page, server);
  await page.locator(".stage").getByText(move).waitFor({ state: "hidden" });
});

test("after a reload the controls are the game's own, and a refused name is not kept", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048", { expected: NETWORK_NOISE });
  const name = page.getByLabel("Your name");
  await startSquare(page, 6);
  await name.fill("Ada");
  await name.press("Enter");
  await eventually(async () => (await server.newest("2048")).player);
  await name.fill("   ");
  await name.press("Enter");
  await page.getByRole("alert").getByText("cannot be blank").waitFor();
  await page.getByLabel("The bot's pace").selectOption("Slow");
  await click(page, "Hand over");
  await click(page, "Hand it over");
  await page.getByRole("button", { name: "Stop bot" }).waitFor();

  await page.reload();
  await page.getByRole("button", { name: "Stop bot" }).waitFor();
  const labels = ["Rows", "Columns", "The bot's pace", "Your name"];
  const values = labels.map((label) => page.getByLabel(label, { exact: true }).inputValue());
  assert.deepEqual(await Promise.all(values), ["6", "6", "500", "Ada"]);
});
