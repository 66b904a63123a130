import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Mover } from "../../assets/web/lib/pieces.js";
import {
  NETWORK_NOISE,
  PHONE,
  Server,
  eventually,
  figureIs,
  open,
  click,
  idOf,
  pressByKeyboard,
  pauseClock,
} from "./harness.js";

const KEYS = {
  left: "ArrowLeft",
  right: "ArrowRight",
  down: "ArrowDown",
  cw: "x",
  ccw: "z",
  drop: " ",
};

/** The offers on show, each as the cells that its outline fills. */
async function offers(page) {
  await page.locator(".outline.best").waitFor();
  const paths = await page
    .locator(".outline .inside")
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  return paths.map((path) =>
    [...path.matchAll(/M(\d+) -?(\d+)/g)].map(([, x, y]) => [Number(x), Number(y)]),
  );
}

async function tap(page, [x, y]) {
  const well = await page.locator(".well").boundingBox();
  const cell = well.width / 10;
  await page.touchscreen.tap(well.x + (x + 0.5) * cell, well.y + well.height - (y + 0.5) * cell);
}

test("one touch places an offer, or anywhere else, or the held piece", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/blocks", PHONE);
  const shown = await offers(page);
  assert.equal(shown.length, 3);
  assert.equal(await page.getByRole("group", { name: "Next" }).getByRole("img").count(), 5);
  await tap(page, shown[1][2]);
  await figureIs(page, "Pieces", 1);
  assert.deepEqual((await server.newest("blocks")).last.cells, shown[1]);

  await offers(page);
  await tap(page, [9, 15]);
  await figureIs(page, "Pieces", 2);
  const { id, piece, queue, assisted } = await server.newest("blocks");
  const { steps } = await server.ask(`blocks/games/${id}/replay`);
  assert.deepEqual([assisted, steps[1].move.touch], [true, [9, 15]]);

  await offers(page);
  await page.getByRole("button", { name: "Hold" }).tap();
  await page.getByRole("group", { name: "Hold" }).getByRole("img", { name: piece }).waitFor();
  const [best] = await offers(page);
  await page.keyboard.press("1");
  await figureIs(page, "Pieces", 3);
  const after = await server.newest("blocks");
  assert.deepEqual([after.hold, after.last.piece, after.last.cells], [piece, queue[0], best]);
});

test("by keyboard, keys and then gravity place a piece, and assist may be off", async (t) => {
  const server = await Server.start(t, ["--no-assist"]);
  const page = await open(server, "#/blocks", { expected: NETWORK_NOISE });
  await page.getByRole("alert").getByText("has turned assist off").waitFor();
  await page.clock.install();
  await pressByKeyboard(page, "Keyboard");
  await page.getByText("Paused.").waitFor();

  const { placements } = await server.ask("blocks/placements", {
    piece: (await server.newest("blocks")).piece,
  });
  for (const input of placements.at(-1).inputs) await page.keyboard.press(KEYS[input]);
  await figureIs(page, "Pieces", 1);
  assert.deepEqual((await server.newest("blocks")).last.cells, placements.at(-1).cells);

  await page.keyboard.press("ArrowLeft");
  await eventually(async () => {
    await page.clock.runFor(2000);
    return (await server.newest("blocks")).move_count >= 2;
  });
  assert.equal((await server.newest("blocks")).assisted, false);
});

test("choosing the keyboard at the start gives an unassisted game, where Space always drops", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/blocks");
  await offers(page);
  await page.getByRole("button", { name: "Keyboard" }).click();
  await eventually(async () => !(await server.newest("blocks")).assisted);
  const { id, piece } = await server.newest("blocks");
  await page.locator(`a[href$="${id}"]`).first().waitFor();
  await page.getByText("Paused.").waitFor();
  await page.getByRole("button", { name: "Hold" }).click();
  await page.getByRole("group", { name: "Hold" }).getByRole("img").waitFor();
  for (const key of ["c", "ArrowLeft", " "]) await page.keyboard.press(key);
  await figureIs(page, "Pieces", 1);
  assert.equal((await server.newest("blocks")).hold, piece);
});

/** Opens a game that was made through the API, to be played by keyboard, with the page's clock stopped. */
async function openByKeyboard(server, fields, options) {
  const { id, token } = await server.ask("blocks/games", fields);
  const page = await open(server, "#/leaderboards", options);
  await page.evaluate(
    (items) =>
      Object.entries(items).forEach(([name, value]) =>
        localStorage.setItem(`tilewright.${name}`, JSON.stringify(value)),
      ),
    { [`token.${id}`]: token, manner: "Keyboard" },
  );
  await page.clock.install();
  await page.goto(`http://${server.address}/#/blocks?id=${id}`);
  await page.getByText("Paused.").waitFor();
  await pauseClock(page);
  return page;
}

async function press(page, inputs) {
  for (const input of inputs) await page.keyboard.press(KEYS[input]);
}

const landed = (server, count) =>
  eventually(async () => {
    const state = await server.newest("blocks");
    return state.move_count === count && state.last;
  });

test("a T that is dropped into a slot earns no spin, and one that is turned in does", async (t) => {
  const server = await Server.start(t);
  const spot = { field: ["#.........", "#.........", "#.########"], piece: "T" };
  const { placements } = await server.ask("blocks/placements", spot);
  const { inputs, cells } = placements.find(({ spin, lines }) => spin === "mini" && lines === 1);
  for (const [keys, spin] of [
    [["cw", "left", "left", "left", "drop"], "none"],
    [inputs, "mini"],
  ]) {
    await press(await openByKeyboard(server, spot), keys);
    const last = await landed(server, 1);
    assert.deepEqual([last.cells, last.spin], [cells, spin]);
  }
});

test("a piece that lands sideways has the whole lock delay", async (t) => {
  const server = await Server.start(t);
  const page = await openByKeyboard(server, { field: ["####......"], piece: "O" });
  await press(page, Array(18).fill("down"));
  await page.clock.runFor(700);
  await press(page, ["left"]);
  await page.clock.runFor(400);
  await press(page, ["left"]);
  await page.clock.runFor(600);
  assert.deepEqual((await landed(server, 1)).cells[0], [2, 1]);
});

test("a piece that sticks out under research rules comes back, and is never sent", async (t) => {
  const server = await Server.start(t);
  const field = Array(19).fill("..#######.");
  const page = await openByKeyboard(server, { rules: "research", field, piece: "O" });
  await press(page, ["drop"]);
  await page.getByRole("alert").getByText("sticks out there").waitFor();
  await press(page, ["left", "left", "left", "left", "drop"]);
  assert.deepEqual((await landed(server, 1)).cells[0], [0, 0]);
});

test("the piece waits while a control has the keys, and they come back to it", async (t) => {
  const server = await Server.start(t);
  const page = await openByKeyboard(server, { rules: "classic", piece: "O", queue: "OO" });
  await press(page, ["left"]);
  await page.getByLabel("Your name").click();
  await page.clock.runFor(60_000);
  assert.equal((await server.newest("blocks")).move_count, 0);
  await page.clock.resume();
  await page.getByText("classic rules, 10×20").waitFor();
  await page.keyboard.type("Ada x");
  await page.keyboard.press("Enter");
  await press(page, ["drop"]);
  assert.deepEqual((await landed(server, 1)).cells[0], [3, 0]);

  await figureIs(page, "Pieces", 1);
  await click(page, "Undo");
  await figureIs(page, "Pieces", 0);
  await page.getByLabel("Rules").click();
  await page.keyboard.press("Escape");
  await press(page, ["right", "drop"]);
  assert.deepEqual((await landed(server, 1)).cells[0], [5, 0]);
  assert.equal(await page.getByLabel("Rules").inputValue(), "");
  assert.equal((await server.newest("blocks")).player, "Ada x");
});

test("a reload keeps a held piece, and one touch asks before it makes a game assisted", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/blocks");
  const shown = await idOf(page);
  await page.getByText("Ranked, assisted").waitFor();
  await click(page, "Keyboard");
  await idOf(page, shown);
  await page.keyboard.press(" ");
  await figureIs(page, "Pieces", 1);
  await page.keyboard.press("c");
  await page.reload();
  const { piece } = await server.newest("blocks");
  await page.getByRole("group", { name: "Hold" }).getByRole("img", { name: piece }).waitFor();

  await click(page, "One touch");
  await click(page, "Keep the keyboard");
  assert.equal((await server.newest("blocks")).assisted, false);
  await click(page, "One touch");
  await click(page, "Use one touch");
  await page.getByText("Ranked, assisted").waitFor();
});

test("the page's piece moves as the server's does, under every movement", async (t) => {
  const server = await Server.start(t);
  const vectors = readFileSync("tests/data/placements.jsonl", "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse);
  const odd = [
    { name: "V", shape: ["#.", "##"] },
    { name: "N", shape: ["....", "##..", ".###"] },
  ];
  const turning = [
    { preset: "versus", all_spin: "mini" },
    {
      preset: "versus",
      kicks: { i: "srs_plus", half_turn: "short", own: { "*": { NE: [[0, -1]] } } },
    },
  ];
  const cases = [
    ...["modern", "classic", "research", ...turning].flatMap((rules) =>
      vectors.map(({ field, piece }) => ({ rules, field, piece })),
    ),
    ...odd.flatMap(({ name }) =>
      vectors.map(({ field }) => ({ rules: { pieces: odd }, field, piece: name })),
    ),
  ];
  let count = 0;
  for (const spot of cases) {
    const { rules, field } = await server.ask("blocks/position", spot);
    for (const { inputs, cells, spin } of (await server.ask("blocks/placements", spot))
      .placements) {
      const mover = new Mover(rules, field, spot.piece);
      inputs.forEach((input) => mover.press(input));
      assert.deepEqual(
        [mover.cells.map(String).sort(), mover.spin],
        [cells.map(String).sort(), spin],
        JSON.stringify([spot, inputs]),
      );
      count += 1;
    }
  }
  assert.ok(count > 1000);
});

test("under garbage, incoming rows are shown and rise, and a piece turns over", async (t) => {
  const server = await Server.start(t, ["--no-assist"]);
  const page = await open(server, "#/blocks", { expected: NETWORK_NOISE });
  const first = await idOf(page);
  await page.getByLabel("Rules").selectOption({ label: "versus, under garbage" });
  await click(page, "Start");
  await idOf(page, first);
  await page.getByText("versus rules under garbage").waitFor();

  const rules = { preset: "versus", garbage: { chance: 1, rows: [2] } };
  const { id, token } = await server.ask("blocks/games", { rules, piece: "T" });
  await page.evaluate(
    ([name, own]) => localStorage.setItem(name, JSON.stringify(own)),
    [`tilewright.token.${id}`, token],
  );
  await page.goto(page.url().replace(/id=.*/, `id=${id}`));
  await page.getByRole("img", { name: "with T to place" }).waitFor();
  await click(page, "Keyboard");
  for (const key of "a ") await page.keyboard.press(key);
  await page.getByRole("img", { name: "2 rows incoming: ...TTT.... ....T....." }).waitFor();
  await page.keyboard.press(" ");
  await eventually(async () => (await page.locator(".rubble").count()) === 18);
});
