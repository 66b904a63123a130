import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { NETWORK_NOISE, Server, click, eventually, figure, open, pause } from "./harness.js";
import { card, onAnotherServer, runs } from "./lab.js";

/** Breeds until there is a champion, and gives its model. */
async function breedBriefly(page, name) {
  const breeding = card(page, "Breed a player");
  await breeding.getByLabel("For").selectOption("Five minutes");
  await click(breeding, "Breed");
  await breeding.getByRole("heading", { name: `Rules: ${name}`, exact: true }).waitFor();
  await eventually(async () => (await breeding.getByRole("listitem").count()) > 2);
  await click(breeding, "Stop");
  await breeding.getByRole("progressbar").waitFor({ state: "hidden" });
  return shownModel(page);
}

async function shownModel(page) {
  const link = page.getByRole("link", { name: "Play with it as your assist" });
  return /model=(\w+)/.exec(await link.getAttribute("href"))[1];
}

async function savePlayer(page) {
  const saving = page.waitForEvent("download");
  await card(page, "Breed a player").getByRole("link", { name: "Save it" }).click();
  return readFileSync(await (await saving).path());
}

function loadPlayer(page, buffer) {
  const file = { name: "mine.txt", mimeType: "text/plain", buffer };
  return page.locator("input[type=file]").setInputFiles(file);
}

test("a player is bred for edited rules, plays as it learns, and becomes the assist", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab", { expected: NETWORK_NOISE });
  const breeding = card(page, "Breed a player");
  await page.getByLabel("T", { exact: true }).uncheck();
  await page.getByLabel("Width").fill("99");
  await breeding.getByRole("button", { name: "Breed" }).click();
  await breeding.getByRole("alert").getByText("a whole number from 4 to 16").waitFor();

  await page.getByLabel("Width").fill("7");
  await breeding.getByLabel("For").selectOption("Five minutes");
  await pause(500);
  await breeding.getByRole("button", { name: "Breed" }).click();
  await eventually(async () => (await figure(breeding, "Pieces")) > 2);
  await page.reload();
  await eventually(async () => (await breeding.getByRole("listitem").count()) > 2);
  await breeding.getByRole("img", { name: "Height" }).waitFor();
  await breeding.locator("canvas").waitFor();
  await breeding.getByRole("button", { name: "Stop" }).click();
  await breeding.getByRole("progressbar").waitFor({ state: "hidden" });

  const model = await shownModel(page);
  await breeding.getByRole("link", { name: "Play with it as your assist" }).click();
  await page.locator(".outline.best").waitFor();
  const { rules, assist } = await server.newest("blocks");
  assert.deepEqual([rules.width, rules.pieces.join(""), assist.model], [7, "IOSZJL", model]);
});

test("breeding again keeps the champion, even when the server has expired it", async (t) => {
  const page = await open(await Server.start(t), "#/lab", { expected: NETWORK_NOISE });
  await page.getByLabel("Start from").selectOption("sz");
  const first = await breedBriefly(page, "sz");
  await page.getByLabel("Width").fill("6");
  assert.notEqual(await breedBriefly(page, "sz with width 6"), first);
  await page.reload();
  await runs(page)
    .nth(1)
    .getByText(/^Breeding: mean score/)
    .waitFor();
  assert.deepEqual(await runs(page).locator("strong").allTextContents(), ["sz with width 6", "sz"]);
  await click(runs(page).nth(1), "Show");
  await page.getByRole("heading", { name: "Rules: sz", exact: true }).waitFor();
  assert.equal(await shownModel(page), first);

  await page.waitForFunction(() => JSON.parse(localStorage["tilewright.lab.runs"])[1].player.file);
  const later = await onAnotherServer(t, page);
  await eventually(async () => (await figure(card(later, "Breed a player"), "Pieces")) > 0);
  assert.equal(await shownModel(later), first);
  assert.equal(
    createHash("sha256")
      .update(await savePlayer(later))
      .digest("hex"),
    first,
  );

  await click(runs(later).nth(1), "Remove");
  await click(later, "Remove it");
  await later.getByRole("link", { name: "Save it" }).waitFor({ state: "hidden" });
  await later.reload();
  await runs(later).first().waitFor();
  assert.equal(await runs(later).count(), 1);
});

test("a saved player is loaded back, and any other file is refused", async (t) => {
  const page = await open(await Server.start(t), "#/lab");
  await page.getByLabel("Start from").selectOption("sz");
  const model = await breedBriefly(page, "sz");
  const [file, patterns] = [await savePlayer(page), await page.locator(".patterns").innerHTML()];

  const other = await open(await Server.start(t), "#/lab", { expected: NETWORK_NOISE });
  await loadPlayer(other, file.subarray(0, -4));
  await other.getByRole("alert").getByText("cut short").waitFor();
  assert.equal(await runs(other).count(), 0);
  await loadPlayer(other, file);
  await runs(other).getByText("Player loaded from mine.txt").waitFor();
  await other.reload();
  await eventually(async () => (await figure(other, "Pieces")) > 0);
  assert.equal(await shownModel(other), model);
  assert.equal(await other.locator(".patterns").innerHTML(), patterns);
});

test("the job that an older release remembered joins the history", async (t) => {
  const server = await Server.start(t);
  const request = { kind: "evolve", game: "blocks", rules: '{"preset": "sz"}', rounds: 1 };
  const { id, token } = await server.ask("jobs", request);
  const page = await open(server, "#/leaderboards");
  await page.evaluate(
    (job) => localStorage.setItem("tilewright.job.evolve", job),
    JSON.stringify({ id, token, request }),
  );
  await page.getByRole("link", { name: "Lab" }).click();
  await runs(page)
    .getByText(/^Breeding: mean score/)
    .waitFor();
  await page.getByRole("heading", { name: "Rules: sz" }).waitFor();
});

test("on a public server, the lab asks for a key", async (t) => {
  const server = await Server.start(t, ["--public", "--api-key", "a-key-for-these-tests"]);
  const page = await open(server, "#/lab", { expected: NETWORK_NOISE });
  await page.getByRole("button", { name: "Breed" }).click();
  await page.getByRole("alert").getByText("need an API key").waitFor();
  await page.getByLabel("API key").fill("a-key-for-these-tests");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Play with it as your assist" }).waitFor();
});
