import assert from "node:assert/strict";
import { test } from "node:test";

import {
  NETWORK_NOISE,
  PHONE,
  Server,
  click,
  eventually,
  figure,
  figureIs,
  idOf,
  open,
  playToTheEnd,
} from "./harness.js";

async function join(page, name) {
  await page.getByLabel("Your name").fill(name);
  await click(page, "Play");
  await page.getByText("Counts in the challenge").waitFor();
  return idOf(page);
}

test("the daily challenge of blocks is played on a phone, with no help, and is resumed", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/daily", PHONE);
  const card = page.getByRole("region", { name: "Blocks" });
  await card.getByLabel("Your name").fill("Ada");
  await click(card, "Play");
  await page.getByText("Counts in the challenge").waitFor();
  const id = await idOf(page);
  for (const name of ["Left", "Turn clockwise", "Drop"])
    await page.getByRole("button", { name }).tap();
  await figureIs(page, "Pieces", 1);
  for (const name of ["Undo", "Hint", "Hand over", "One touch"]) {
    assert.equal(await page.getByRole("button", { name }).isVisible(), false, name);
  }

  await page.getByRole("link", { name: "Daily" }).click();
  await card.locator("tr.marked").getByText("Ada").waitFor();
  await click(card, "Go on with your game");
  assert.equal(await idOf(page), id);
  await figureIs(page, "Pieces", 1);
});

test("friends race a bot by a link, and see its board only as far as they have come", async (t) => {
  const server = await Server.start(t);
  const host = await open(server, "#/daily");
  await host.getByLabel("A bot").selectOption("random");
  await host.getByLabel("Their pace").selectOption("Flat out");
  await click(host, "Make the race");
  await host.getByText("1 of 3 have joined").waitFor();
  const link = new URL(host.url()).hash;
  const [friend, spectator] = [await open(server, link), await open(server, link)];
  await join(host, "Ada");
  await spectator.getByText("2 of 3 have joined").waitFor();
  assert.equal(await spectator.locator(".board").count(), 0);
  await join(friend, "Bob");
  await spectator.getByRole("button", { name: "Play" }).waitFor({ state: "detached" });

  for (const key of "wasdwasd") await host.keyboard.press(key);
  await eventually(async () => (await figure(host, "Moves")) > 3);
  for (const key of "was") await friend.keyboard.press(key);
  await eventually(async () => (await figure(friend, "Moves")) > 0);
  const slowest = async () => Math.min(await figure(friend, "Moves"), await figure(host, "Moves"));
  await eventually(
    async () => (await spectator.getByText(`at move ${await slowest()}`).count()) === 3,
  );
  await eventually(async () =>
    host.getByText(`random bot, at move ${await slowest()}`).isVisible(),
  );
});

test("a finished attempt leads to its review, and a second is only practice", async (t) => {
  const server = await Server.start(t);
  const { id } = await server.ask("2048/challenges", { size: 2 });
  const page = await open(server, `#/race?game=2048&id=${id}`, { expected: NETWORK_NOISE });
  await join(page, "Ada");
  await playToTheEnd(page);
  await page.getByRole("link", { name: "Review", exact: true }).click();
  await page.getByText("Accuracy").first().waitFor();
  await page.goBack();
  await click(page, "Practise");
  await page.getByText("Practice", { exact: true }).waitFor();
  assert.equal((await server.ask(`2048/challenges/${id}`)).entrants, 1);
});
