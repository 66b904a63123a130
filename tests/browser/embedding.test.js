import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { Server, click, eventually, figure, figureIs, open } from "./harness.js";

/** Rules that would show if they reached the game, some of them by inheritance or through `rem`. */
const LOUD = `
  html { font-size: 3px; }
  * { color: red !important; font-style: italic !important; letter-spacing: 9px; text-transform: uppercase; --card: red; }
  body { direction: rtl; }
  button, .tile, .board, div { border: 9px dotted lime; }`;

/** Serves one page from another origin, and gives its host. */
async function otherSite(t, server, body) {
  const site = createServer((request, response) => {
    const isLoud = request.url.includes("loud");
    const script = request.url.includes("bare")
      ? ""
      : `<script src="http://${server.address}/web/embed.js"></script>`;
    response.setHeader("Content-Type", "text/html");
    response.end(
      `<!doctype html><link rel="icon" href="data:,"><style>${isLoud ? LOUD : ""}</style>${script}${body}`,
    );
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  return `localhost:${site.address().port}`;
}

function stylesOf(locator) {
  return locator.evaluate((element) => {
    const style = getComputedStyle(element);
    return Object.fromEntries(
      [...style]
        .filter((name) => !name.startsWith("--"))
        .map((name) => [name, style.getPropertyValue(name)]),
    );
  });
}

test("another site plays both games, each by its own keys, and keeps them over a reload", async (t) => {
  const server = await Server.start(t);
  const site = await otherSite(
    t,
    server,
    `<input><tilewright-game size="5"></tilewright-game><tilewright-game game="blocks" rules="classic"></tilewright-game>`,
  );
  const page = await open(server, "", { site });
  const [tiles, blocks] = [0, 1].map((place) => page.locator("tilewright-game").nth(place));
  await blocks.locator(".outline.best").waitFor();
  await figureIs(tiles, "Moves", 0);
  await tiles.evaluate((element) =>
    element.addEventListener("statechange", ({ detail }) => (window.latest = detail)),
  );
  await page.locator("body > input").pressSequentially("wasd1");
  await blocks.locator(".well").click();
  await figureIs(blocks, "Pieces", 1);
  assert.equal(await figure(tiles, "Moves"), 0);

  await tiles.locator(".board").click();
  const { legal_moves, rules } = await server.newest("2048");
  await page.keyboard.press({ up: "w", left: "a", down: "s", right: "d" }[legal_moves[0]]);
  await figureIs(tiles, "Moves", 1);
  assert.deepEqual([rules.rows, await page.evaluate(() => window.latest.move_count)], [5, 1]);
  await page.reload();
  await Promise.all([figureIs(tiles, "Moves", 1), figureIs(blocks, "Pieces", 1)]);
});

test("no style crosses between the site and the game", async (t) => {
  const server = await Server.start(t);
  const site = await otherSite(
    t,
    server,
    `<button class="primary tile">Own</button><tilewright-game></tilewright-game>`,
  );
  const page = await open(server, "?bare", { site });
  const own = () => stylesOf(page.getByRole("button", { name: "Own" }));
  const inside = async () => {
    await page.locator(".hollow").first().waitFor();
    return Promise.all(
      [".embedded", ".badge", ".controls > button", ".hollow", "dd"].map((part) =>
        stylesOf(page.locator(part).first()),
      ),
    );
  };
  const alone = await own();
  await page.goto(`http://${site}/`);
  const plain = await inside();
  assert.deepEqual(await own(), alone);
  await page.goto(`http://${site}/?loud`);
  assert.deepEqual(await inside(), plain);
});

test("another site watches the house, a game and a race, and joins a challenge", async (t) => {
  const server = await Server.start(t, ["--public"]);
  const game = await server.ask("2048/games", { bot: "random", size: 8, pace_ms: 200 });
  const race = await server.ask("blocks/challenges", { seats: 2 });
  await server.ask("blocks/games", { challenge: race.id, bot: "auto", pace_ms: 500 });
  const attributes = [
    `mode="watch" game="blocks"`,
    `mode="watch" game-id="${game.id}"`,
    `mode="watch" game="blocks" challenge="${race.id}"`,
    `game="blocks" challenge="${race.id}"`,
    `game="chess"`,
  ];
  const site = await otherSite(
    t,
    server,
    attributes.map((own) => `<tilewright-game ${own}></tilewright-game>`).join(""),
  );
  const page = await open(server, "", { site });
  const [house, stored, stands, entry, unknown] = attributes.map((_, place) =>
    page.locator("tilewright-game").nth(place),
  );
  await eventually(
    async () => (await figure(house, "Pieces")) > 1 && (await figure(stored, "Moves")) > 1,
  );
  await unknown.getByText("game=2048 or game=blocks").waitFor();

  await entry.getByLabel("Your name").fill("Ada");
  await click(entry, "Play");
  await entry.getByText("Paused.").waitFor();
  await page.keyboard.press(" ");
  await figureIs(entry, "Pieces", 1);
  await stands.getByText("Ada, at move").waitFor();
});
