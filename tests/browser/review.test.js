import assert from "node:assert/strict";
import { test } from "node:test";

import {
  NETWORK_NOISE,
  Server,
  eventually,
  figure,
  figureIs,
  open,
  pressByKeyboard,
} from "./harness.js";

const VERSE = "3x4-1_¾úM¾ûMcw0bxiDhivoyoëheëyqÂNËìM";

for (const game of ["2048", "blocks"]) {
  test(`on a public server, a review of ${game} lists its mistakes by size, each with a link`, async (t) => {
    const server = await Server.start(t, ["--public"]);
    const { id, token } = await server.lostGame(game, { bot: "random", seed: 1 });
    const job = await server.ask("jobs", { kind: "review", game, game_id: id }, { token });
    const { accuracy, blunders, moves } = await eventually(
      async () => (await server.ask(`jobs/${job.id}`)).result,
    );
    const page = await open(server, `#/review?game=${game}&id=${id}`, { expected: NETWORK_NOISE });
    await page
      .getByRole("img", { name: /^Chance of/ })
      .locator("canvas")
      .waitFor();
    assert.deepEqual(
      [await figure(page, "Accuracy"), await figure(page, "Blunders")],
      [Number(accuracy.toFixed(1)), blunders.length],
    );
    const links = page.getByRole("link", { name: /, a blunder$/ });
    assert.deepEqual(
      (await links.allTextContents()).map((text) => Number(text.split(" ")[1])),
      blunders,
    );
    const worst = page.locator(".mistakes li").first();
    for (const words of [/^Played: /, /^Better: /, /moves on|The game ended/, "What followed"])
      await worst.getByText(words).waitFor();

    const friend = await open(server, await links.last().getAttribute("href"));
    await figureIs(friend, "Move", blunders.at(-1));
    await figureIs(friend, "Score", moves[blunders.at(-1) - 1].score);
    const picture = await friend.locator(".playback :is(.board, .well)").getAttribute("aria-label");
    await friend
      .getByRole("region", { name: "Playback" })
      .getByRole("link", { name: "Analyse" })
      .click();
    await friend.locator(".ranking").waitFor();
    await friend.getByRole("img", { name: picture }).waitFor();
  });
}

test("a game from the leaderboard is stepped through and played back to its score", async (t) => {
  const server = await Server.start(t);
  await server.lostGame("2048", { bot: "random", size: 3 });
  const page = await open(server, "#/leaderboards");
  await page.getByRole("link", { name: "random bot" }).click();
  await page.getByLabel("Place in the game").fill("0");
  await page.getByLabel("Pace").selectOption("0");
  await page.getByRole("heading", { name: "Worst mistakes" }).click();
  await page.keyboard.press("ArrowRight");
  await figureIs(page, "Move", 2);
  await pressByKeyboard(page, "Play");
  await page.getByText("The last position").waitFor();
  assert.equal(await figure(page, "Score"), (await server.newest("2048")).score);
});

test("a replay is reviewed when it is dropped, pasted or picked", async (t) => {
  const server = await Server.start(t);
  const bytes = [...Buffer.from(VERSE, "latin1")];
  const ways = [
    async (page) => {
      const dataTransfer = await page.evaluateHandle((own) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(own)], "game.vrs"));
        return data;
      }, bytes);
      await page.dispatchEvent("main", "drop", { dataTransfer });
    },
    async (page) => {
      await page.getByLabel("Or its text").fill(VERSE);
      await page.getByRole("button", { name: "Review it" }).click();
    },
    (page) =>
      page
        .getByLabel("A replay file")
        .setInputFiles({ name: "game.vrs", mimeType: "text/plain", buffer: Buffer.from(bytes) }),
  ];
  for (const give of ways) {
    const page = await open(server, "#/review");
    await page.getByText("Drop or paste a replay").waitFor();
    await give(page);
    await page.getByRole("heading", { name: "Anonymous, 20 points" }).waitFor();
  }
});

test("a review that is stopped says how far it got, and goes on", async (t) => {
  const server = await Server.start(t);
  const { id } = await server.lostGame("2048", { bot: "snake", depth: 1, seed: 1 });
  const page = await open(server, "#/review");
  // The review must still be running when Stop is pressed.
  await page.route("**/v1/jobs", (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), time_ms: 40, threads: 1 } }),
  );
  await page.locator(`a[href$="${id}"]`).click();
  await page.getByText(/^Running: [1-9]/).waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByText(/^The review stopped after [1-9]\d* of/).waitFor();
  await page.getByRole("button", { name: "Go on" }).click();
  const { move_count } = await server.newest("2048");
  await page.locator(`input[type="range"][max="${move_count}"]`).waitFor();
});
