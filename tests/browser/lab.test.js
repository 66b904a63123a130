import assert from "node:assert/strict";
import { test } from "node:test";

import { NETWORK_NOISE, Server, eventually, figure, open, pause } from "./harness.js";

test("a player is bred for edited rules, plays as it learns, and becomes the assist", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab", { expected: NETWORK_NOISE });
  const breeding = page.getByRole("region", { name: "Breed a player" });
  await page.getByLabel("T", { exact: true }).uncheck();
  await page.getByLabel("Width").fill("99");
  await breeding.getByRole("button", { name: "Breed" }).click();
  await breeding.getByRole("alert").getByText("a whole number from 4 to 16").waitFor();

  await page.getByLabel("Width").fill("7");
  await pause(500);
  await breeding.getByRole("button", { name: "Breed" }).click();
  await eventually(async () => (await figure(breeding, "Pieces")) > 2);
  await page.reload();
  await eventually(async () => (await breeding.getByRole("listitem").count()) > 2);
  await breeding.locator("canvas").waitFor();
  await breeding.getByRole("button", { name: "Stop" }).click();
  await breeding.getByRole("progressbar").waitFor({ state: "hidden" });

  const saved = await breeding.getByRole("link", { name: "Save it" }).getAttribute("href");
  await breeding.getByRole("link", { name: "Play with it as your assist" }).click();
  await page.locator(".outline.best").waitFor();
  const { rules, assist } = await server.newest("blocks");
  assert.deepEqual(
    [rules.width, rules.pieces.join(""), assist.model],
    [7, "IOSZJL", saved.split("/").at(-1)],
  );
});

test("a balance test shows its verdict, its report and the game of a finding", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab");
  const balance = page.getByRole("region", { name: "Test the balance" });
  await page
    .getByLabel("As JSON")
    .fill('{"preset": "research", "max_pieces": 30, "scoring": {"per_piece": 100}}');
  assert.equal(await page.getByLabel("For any piece").inputValue(), "100");
  await balance.getByRole("button", { name: "Test" }).click();
  await balance.getByText("Searching").waitFor();
  await balance.getByRole("button", { name: "Stop" }).click();
  await balance.getByText("Exploitable.").waitFor();
  await page
    .frameLocator("iframe")
    .getByRole("heading", { name: "Clearing rows hardly pays" })
    .waitFor();
  await eventually(async () => (await figure(balance, "Move")) !== 1);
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
