import assert from "node:assert/strict";
import { test } from "node:test";

import { NETWORK_NOISE, Server, click, open } from "./harness.js";
import { card } from "./lab.js";

const rulesOf = async (page) => JSON.parse(await page.getByLabel("As JSON").inputValue());

test("the lab opens on modern, and names the key at fault as rules are typed", async (t) => {
  const page = await open(await Server.start(t), "#/lab", { expected: NETWORK_NOISE });
  const [alert, sound] = [
    card(page, "Rules").getByRole("alert"),
    page.getByText("These rules can be played."),
  ];
  await sound.waitFor();
  assert.deepEqual(await rulesOf(page), { preset: "modern" });

  await page.getByLabel("As JSON").fill('{"scoring": {"combo": -5}}');
  await alert.getByText("scoring.combo").waitFor();
  assert.equal(await sound.count(), 0);
  await page.getByLabel("As JSON").fill('{"scoring": ');
  await alert.getByText("not JSON").waitFor();
  await page.getByLabel("As JSON").fill("{}");
  await page.getByLabel("Height").fill("99");
  await alert.getByText("height").waitFor();
  await page.getByLabel("Height").fill("9");
  await page.getByLabel("Points for 1, 2, 3 and 4 rows").clear();
  await page.keyboard.type("1, 20, 300");
  await sound.waitFor();
  assert.deepEqual(await rulesOf(page), { height: 9, scoring: { rows: [1, 20, 300] } });
});

test("choosing a preset can be undone, and a reload keeps that and the forms' settings", async (t) => {
  const page = await open(await Server.start(t), "#/lab");
  const own = { width: 8, scoring: { combo: 7 } };
  await page.getByLabel("As JSON").fill(JSON.stringify(own));
  await page.getByLabel("Start from").selectOption("classic");
  await page.getByLabel("Start from").selectOption("sz");
  await page.getByLabel("Height").fill("12");
  const settings = [
    [card(page, "Breed a player").getByLabel("For"), "300"],
    [page.getByLabel("Recipe"), "original"],
    [card(page, "Test the balance").getByLabel("For"), "10"],
    [page.getByLabel("Against"), "classic"],
  ];
  for (const [control, value] of settings) await control.selectOption(value);

  await page.reload();
  for (const [control, value] of settings) assert.equal(await control.inputValue(), value);
  await page.getByText("Brings back modern with scoring.combo 7, width 8.").waitFor();
  await click(page, "Undo");
  assert.deepEqual(await rulesOf(page), own);
  assert.equal(await page.getByLabel("Width").inputValue(), "8");
  await click(page, "Undo");
  assert.deepEqual(await rulesOf(page), { preset: "sz", height: 12 });
});

test("the link to the lab is whole in a window 320 pixels wide", async (t) => {
  const page = await open(await Server.start(t), "#/lab", {
    viewport: { width: 320, height: 568 },
  });
  await card(page, "History").waitFor();
  const nav = page.getByRole("navigation", { name: "Views" });
  assert.equal(await nav.evaluate((own) => own.scrollWidth - own.clientWidth), 0);
});
