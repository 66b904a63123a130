import assert from "node:assert/strict";
import { test } from "node:test";

import { NETWORK_NOISE, PHONE, Server, eventually, figure, figureIs, open } from "./harness.js";

const MARKUP = `<img src=x onerror="alert(1)"><b>&amp;</b><script>'</script>`;

test("the first page shows both house bots, and comes back after a restart", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "", { expected: NETWORK_NOISE });
  const [tiles, blocks] = ["2048", "Blocks"].map((name) =>
    page.getByRole("region", { name, exact: true }),
  );
  await eventually(
    async () => (await figure(tiles, "Moves")) > 1 && (await figure(blocks, "Pieces")) > 1,
  );

  await server.kill();
  await tiles.getByText("Reconnecting").waitFor();
  const before = await figure(tiles, "Moves");
  await server.launch();
  await eventually(async () => (await figure(tiles, "Moves")) > before);
  assert.equal(await tiles.getByRole("alert").isVisible(), false);
});

test("the first games are drawn from one round of requests, and then show what the bots think", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/leaderboards");
  const index = await (await fetch(`http://${server.address}/`)).text();
  const named = new Set([...index.matchAll(/"(web\/.+?)"/g)].map(([, path]) => `/${path}`));
  assert.ok(named.size <= 19);
  // Any file that the index does not name is held back.
  let release;
  const drawn = new Promise((resolve) => (release = resolve));
  await page.route("**/web/**", async (route) => {
    if (!named.has(new URL(route.request().url()).pathname)) await drawn;
    await route.continue();
  });
  await page.goto("about:blank");
  await page.goto(`http://${server.address}/`, { waitUntil: "commit" });
  await Promise.all([".tile", ".floor"].map((sign) => page.locator(sign).first().waitFor()));
  release();

  await page.getByText(/chance of making 32768: \d/).waitFor();
  await eventually(async () =>
    (await page.locator(".chance polyline").getAttribute("points")).includes(" "),
  );
  const heights = new Set();
  await eventually(async () => {
    const falling = page.locator(".well .outline + rect");
    (await falling.evaluateAll((all) => all.map((cell) => cell.getAttribute("y")))).forEach((y) =>
      heights.add(y),
    );
    return heights.size > 5;
  });
});

test("live games leaves out those that stand still", async (t) => {
  const server = await Server.start(t);
  await server.ask("2048/games", { player: "Moving", bot: "random", size: 8, pace_ms: 500 });
  for (let count = 0; count < 10; count += 1)
    await server.ask("2048/games", { player: "Abandoned" });
  const list = (await open(server, "")).getByRole("region", { name: "Live games" });
  await list.getByText("Moving").waitFor();
  assert.equal(await list.getByText("Abandoned").count(), 0);
});

test("with reduced motion, the house waits to be asked", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "", { reducedMotion: "reduce" });
  const tiles = page.getByRole("region", { name: "2048", exact: true });
  const still = await figure(tiles, "Moves");
  await tiles.getByRole("button", { name: "Go on" }).click();
  await eventually(async () => (await figure(tiles, "Moves")) > still + 1);
});

test("a bot going flat out is followed to its last move, by a link that is shared", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/watch");
  const form = page.getByRole("region", { name: "New bot game" });
  await form.getByLabel("Bot").selectOption("heuristic");
  await form.getByLabel("Pace").selectOption("Flat out");
  // The game must still be going when Stop is pressed.
  await page.route("**/2048/games", (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), size: 8 } }),
  );
  await form.getByRole("button", { name: "Start" }).click();
  const link = await page.getByLabel("A link to share").inputValue();
  const friend = await open(server, new URL(link).hash);
  await eventually(async () => (await figure(friend, "Moves")) > 100);
  assert.equal(await friend.getByRole("button", { name: "Stop the bot" }).isVisible(), false);

  await page.getByRole("button", { name: "Stop the bot" }).click();
  await page.getByRole("heading", { name: "heuristic bot, stopped" }).waitFor();
  const { move_count } = await server.ask(`2048/games/${link.split("id=")[1]}`);
  await Promise.all([page, friend].map((own) => figureIs(own, "Moves", move_count)));
});

test("a name full of markup stays text, under a policy that forbids markup", async (t) => {
  const server = await Server.start(t);
  const live = await server.ask("blocks/games", { player: MARKUP, bot: "auto", pace_ms: 500 });
  await server.lostGame("2048", { player: MARKUP, size: 2, bot: "random" });

  const page = await open(server, "", { expected: /TrustedHTML/ });
  await page.getByRole("link", { name: MARKUP }).click();
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  await server.ask(`blocks/games/${live.id}`, undefined, { method: "DELETE", token: live.token });
  await page.getByText("This game was deleted.").waitFor();
  await page.goto(`http://${server.address}/#/leaderboards`);
  await page.getByRole("link", { name: MARKUP }).click();
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  assert.equal(await page.locator("main :is(img, b, script)").count(), 0);

  const policy = (await page.reload()).headers()["content-security-policy"];
  assert.ok(policy.includes("script-src 'self';") && !policy.includes("unsafe"));
  await assert.rejects(
    page.evaluate((text) => (document.body.innerHTML = text), MARKUP),
    /TrustedHTML/,
  );
});

test("every view fits a phone, light and dark", async (t) => {
  const server = await Server.start(t);
  await server.ask("2048/games", { player: "W".repeat(64), bot: "auto", pace_ms: 500 });
  const page = await open(server, "#/leaderboards", PHONE);
  const views = {
    watch: "td a",
    2048: ".tile",
    blocks: ".outline",
    analyse: ".bar",
    "analyse?game=blocks": ".outline",
    lab: ":checked",
    daily: "input",
    me: "input",
  };
  for (const [view, sign] of Object.entries(views)) {
    await page.goto(`http://${server.address}/#/${view}`);
    await page.reload();
    await page.locator(sign).first().waitFor({ state: "attached" });
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 375, view);
  }
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await paper(), light);
});
