/** Delay, double taps and two tabs. */

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  NETWORK_NOISE,
  PHONE,
  Server,
  click,
  delay,
  eventually,
  figureIs,
  idOf,
  open,
  openTab,
  startSquare,
} from "./harness.js";

/** Makes a legal move in that game of 2048, and waits to see it. */
async function slide(page, server, id) {
  const { legal_moves, move_count } = await server.ask(`2048/games/${id}`);
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[legal_moves[0]]);
  await figureIs(page, "Moves", move_count + 1);
}

/** Timers still run. The page drops keys that have waited long, which on a busy machine any may. */
function stopClock(page) {
  return page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
}

/** Two clicks with no trip to the browser between them, which a busy machine could stretch. */
function doubleClick(target) {
  return target.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const place = {
      bubbles: true,
      cancelable: true,
      clientX: x + width / 2,
      clientY: y + height / 2,
    };
    for (const detail of [1, 2])
      element.dispatchEvent(new MouseEvent("click", { ...place, detail }));
  });
}

test("with 150 ms of delay, keys that follow a drop go to the next pieces", async (t) => {
  const server = await Server.start(t, ["--no-assist"]);
  const page = await open(server, "#/blocks", { expected: NETWORK_NOISE });
  await idOf(page);
  await click(page, "Keyboard");
  await page.getByText("Paused.").waitFor();
  await stopClock(page);
  await delay(page, 150);
  const [left, right] = ["ArrowLeft", "ArrowRight"].map((key) => Array(5).fill(key));
  for (const key of [" ", ...left, " ", "c", ...right, " "]) await page.keyboard.press(key);
  await figureIs(page, "Pieces", 3);
  const { steps } = await server.ask(`blocks/games/${await idOf(page)}/replay`);
  const reaches = (step, column) => step.move.cells.some(([x]) => x === column);
  assert.deepEqual(
    [reaches(steps[1], 0), reaches(steps[2], 9), steps[2].move.use_hold],
    [true, true, true],
  );
});

test("with 150 ms of delay, a drop straight after Start or Undo is made", async (t) => {
  const server = await Server.start(t, ["--no-assist"]);
  const page = await open(server, "#/blocks", { expected: NETWORK_NOISE });
  const first = await idOf(page);
  await click(page, "Keyboard");
  await stopClock(page);
  await delay(page, 150);
  await click(page, "Start");
  await page.keyboard.press(" ");
  await figureIs(page, "Pieces", 1);
  const id = await idOf(page, first);
  await page.keyboard.press("u");
  await click(page, "Undo anyway");
  await page.keyboard.press(" ");
  await eventually(async () => (await server.ask(`blocks/games/${id}`)).seq === 3);
});

test("quick taps on Drop each place a piece if another button comes between", async (t) => {
  const server = await Server.start(t, ["--no-assist"]);
  const page = await open(server, "#/blocks", { ...PHONE, expected: NETWORK_NOISE });
  await idOf(page);
  await click(page, "Keyboard");
  await stopClock(page);
  await page.locator(".pad").evaluate((pad) => {
    for (const name of ["Drop", "Drop", "Left", "Drop", "Right", "Drop"])
      pad.querySelector(`[aria-label=${name}]`).click();
  });
  await figureIs(page, "Pieces", 3);
});

test("a player whom the server does not know is kept, and their token opens their game", async (t) => {
  const [server, other] = [await Server.start(t), await Server.start(t)];
  const page = await open(server, "#/2048", { expected: NETWORK_NOISE });
  const id = await idOf(page);
  const token = await page.evaluate(() => localStorage.getItem("tilewright.player-token"));
  await page.evaluate((name) => localStorage.removeItem(name), `tilewright.token.${id}`);
  await page.reload();
  await page.getByRole("heading", { name: "Your game" }).waitFor();
  await slide(page, server, id);

  const elsewhere = await open(other, "#/leaderboards", { expected: NETWORK_NOISE });
  await elsewhere.evaluate((own) => localStorage.setItem("tilewright.player-token", own), token);
  await elsewhere.getByRole("navigation").getByRole("link", { name: "My games" }).click();
  await elsewhere.getByRole("button", { name: "Switch to" }).waitFor();
});

test("with 150 ms of delay, no slide and no pick of an offer is dropped", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048");
  await startSquare(page, 16);
  await delay(page, 150);
  // From the second on, each of these has tiles to carry across the board.
  for (const key of "adadadadadad") await page.keyboard.press(key);
  await eventually(async () => (await server.newest("2048")).move_count >= 11);

  await page.getByRole("link", { name: "Blocks" }).click();
  await page.locator(".outline.best").waitFor();
  await stopClock(page);
  for (const key of "1111") await page.keyboard.press(key);
  await figureIs(page, "Pieces", 4);
});

test("a server that hangs is reported, and the move is made when it answers", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048", { expected: NETWORK_NOISE });
  const id = await idOf(page);
  const { legal_moves } = await server.ask(`2048/games/${id}`);
  server.signal("SIGSTOP");
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[legal_moves[0]]);
  await page.getByRole("alert").getByText("The server is not answering").waitFor();
  server.signal("SIGCONT");
  await figureIs(page, "Moves", 1);
  await page.getByRole("alert").waitFor({ state: "hidden" });
});

test("a double click starts one game, hands over once and places one piece", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048", PHONE);
  const first = await idOf(page);
  await doubleClick(page.getByRole("button", { name: "Start" }));
  const id = await idOf(page, first);
  await page.keyboard.press("h");
  await click(page, "Show the hint");
  await page.getByText("Unranked").waitFor();
  await doubleClick(page.getByRole("button", { name: "Hand over" }));
  await eventually(async () => (await server.ask(`2048/games/${id}`)).move_count > 3);
  assert.equal((await server.ask("2048/games")).games.length, 2);

  await page.getByRole("link", { name: "Blocks" }).click();
  await page.locator(".outline.best").waitFor();
  // The page's clock stands still, so the second tap is a double however long the next offers take.
  await stopClock(page);
  await page.locator(".well").tap();
  await figureIs(page, "Pieces", 1);
  await page.locator(".outline.best").waitFor();
  await page.locator(".well").tap();
  await page.locator(".well").tap({ position: { x: 2, y: 2 } });
  await figureIs(page, "Pieces", 2);
  const { steps } = await server.ask(`blocks/games/${await idOf(page)}/replay`);
  assert.equal(steps[1].move.touch[0], 0);
});

test("two tabs share a game until one starts another, and neither game is lost", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/2048");
  const first = await idOf(page);
  await slide(page, server, first);
  const tab = await openTab(page, "#/2048");
  assert.equal(await idOf(tab), first);
  await slide(tab, server, first);
  await figureIs(page, "Moves", 2);

  const second = await startSquare(tab, 5);
  await slide(tab, server, second);
  await page.reload();
  await figureIs(page, "Moves", 2);
  await slide(page, server, first);

  await tab.getByRole("navigation").getByRole("link", { name: "My games" }).click();
  await tab
    .getByRole("listitem")
    .filter({ hasText: "4×4" })
    .getByRole("link", { name: "Resume" })
    .click();
  await figureIs(tab, "Moves", 3);
});

test("my games are renamed, deleted and taken to another device, whose own are kept", async (t) => {
  const server = await Server.start(t);
  const home = await open(server, "#/2048", { permissions: ["clipboard-read", "clipboard-write"] });
  const [phone, kept] = [await open(server, "#/2048", PHONE), await idOf(home)];
  await slide(phone, server, await idOf(phone));
  await slide(home, server, kept);
  await slide(home, server, await startSquare(home, 3));
  await home.getByRole("navigation").getByRole("link", { name: "My games" }).click();
  const [small, large] = ["3×3", "4×4"].map((hasText) =>
    home.getByRole("listitem").filter({ hasText }),
  );
  await click(small, "Delete");
  await click(small, "Delete it");
  await small.waitFor({ state: "detached" });
  await click(large, "Rename");
  await home.keyboard.type("<b>Lunch</b>\n");
  await home.getByRole("heading", { name: "<b>Lunch</b>" }).waitFor();
  await click(home, "Copy link");

  await phone.goto(await eventually(() => home.evaluate(() => navigator.clipboard.readText())));
  await click(phone, "Switch");
  await phone.getByRole("heading", { name: "<b>Lunch</b>" }).waitFor();
  assert.ok(phone.url().endsWith("#/me"));
  await phone.getByRole("link", { name: "Resume" }).click();
  await figureIs(phone, "Moves", 1);
  await slide(phone, server, kept);
  await phone.goBack();
  await click(phone, "Switch to a player with no name");
  await phone.getByRole("heading", { name: "2048, 4×4" }).waitFor();
});
