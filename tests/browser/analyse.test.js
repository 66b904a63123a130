import assert from "node:assert/strict";
import { test } from "node:test";

import { NETWORK_NOISE, Server, eventually, figure, open, pressByKeyboard } from "./harness.js";

test("a pasted board is ranked, edited by a tap, and kept in the address", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/analyse", { expected: NETWORK_NOISE });
  await page.getByLabel("Board", { exact: true }).fill("2,4,6/0,0,0");
  await page.getByRole("alert").getByText("column 3: 6 is not a power of two").waitFor();
  await page.getByLabel("Board", { exact: true }).fill("[[2,4,8],[0,0,0]]");
  await page
    .getByRole("img", { name: "Board: 2 4 8, 0 0 0" })
    .click({ position: { x: 30, y: 30 } });
  await page.getByRole("img", { name: "Board: 4 4 8, 0 0 0" }).waitFor();

  const friend = await open(server, new URL(page.url()).hash);
  await friend.locator(".ranking").waitFor();
  const { moves } = await server.ask("2048/best-move", { board: "4,4,8/0,0,0" });
  const shown = await friend.locator(".ranking td:first-child").allTextContents();
  assert.deepEqual(
    shown.map((text) => text.slice(2)),
    moves.map(({ move }) => move),
  );
});

test("a pasted fumen is drawn, ranked and edited", async (t) => {
  const server = await Server.start(t);
  const { fumen } = await server.ask("blocks/placements", {
    field: "#########./#########.",
    piece: "I",
  });
  const page = await open(server, "#/analyse?game=blocks&piece=I&bot=dt10");
  await page.getByLabel("Field", { exact: true }).fill(fumen);
  await page.getByRole("button", { name: "1. I at column 10, clears 2" }).waitFor();
  const well = await page.locator(".well").boundingBox();
  await page.mouse.click(well.x + 5, well.y + well.height - 5);
  await page.getByRole("button", { name: "I at column 10, clears 1" }).waitFor();
  assert.match(decodeURIComponent(page.url()), /field=.{9}\.\n\..{8}\./);
});

for (const game of ["2048", "blocks"]) {
  test(`a game of ${game} from the leaderboard is stepped through, blunder by blunder`, async (t) => {
    const server = await Server.start(t);
    const { id } = await server.ask(`${game}/games`, { bot: "random", pace_ms: 0 });
    await eventually(async () => (await server.newest(game)).over);
    const page = await open(server, "#/leaderboards");
    await page.getByRole("link", { name: "random bot" }).click();
    await page.getByText("Move 1").waitFor();
    const job = await server.ask("jobs", { kind: "review", game, game_id: id });
    const { accuracy, blunders } = await eventually(
      async () => (await server.ask(`jobs/${job.id}`)).result,
    );
    assert.deepEqual(
      [await figure(page, "Accuracy"), await figure(page, "Blunders")],
      [Number(accuracy.toFixed(1)), blunders.length],
    );

    await page.keyboard.press("ArrowRight");
    await page.getByText(/^Move 2\b/).waitFor();
    await pressByKeyboard(page, "Next blunder");
    await page.getByText(`Move ${blunders.find((number) => number > 2)}, a blunder`).waitFor();
    await page.getByRole("img", { name: "What each move lost" }).locator("canvas").waitFor();
  });
}
