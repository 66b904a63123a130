import assert from "node:assert/strict";
import { test } from "node:test";

import { Server, click, eventually, figure, figureIs, open } from "./harness.js";
import { card, onAnotherServer, runs } from "./lab.js";

const RULES = { preset: "research", max_pieces: 30, scoring: { per_piece: 100 } };
const NAME = "research with max_pieces 30, scoring.per_piece 100";

/** Tests rules that pay for any piece, which takes no search to find, and gives the job. */
async function testBriefly(server, page, rules = RULES) {
  const balance = card(page, "Test the balance");
  await page.getByLabel("As JSON").fill(JSON.stringify(rules));
  const answer = page.waitForResponse("**/v1/jobs");
  await click(balance, "Test");
  const { id, token } = await (await answer).json();
  await eventually(async () => (await server.ask(`jobs/${id}`)).progress);
  await server.ask(`jobs/${id}`, undefined, { token, method: "DELETE" });
  await balance.getByText("Exploitable.").waitFor();
  return server.ask(`jobs/${id}`);
}

/** Reloads the page, which then finds these fields in the job's result. */
async function reloadWith(page, job, fields) {
  const json = { ...job, result: { ...job.result, ...fields } };
  await page.route(`**/v1/jobs/${job.id}`, (route) => route.fulfill({ json }));
  await page.reload();
}

function cells(replay, source) {
  return replay.getByRole("row", { name: source }).getByRole("cell").allTextContents();
}

test("a finding's game plays by itself with the source of its points, and makes no game", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab");
  const { request, result } = await testBriefly(server, page);
  assert.deepEqual([request.seconds, request.rounds], [undefined, undefined]);
  assert.equal(await page.getByLabel("For any piece").inputValue(), "100");
  await page.frameLocator("iframe").getByRole("heading", { name: "Balance test" }).waitFor();

  const replay = card(page, "Replay");
  await eventually(async () => (await figure(replay, "Move")) !== 1);
  await replay.getByLabel("Place in the game").fill("1");
  await click(replay, "Forward");
  await figureIs(replay, "Move", 3);
  await replay.getByRole("button", { name: "Play" }).waitFor();
  assert.deepEqual((await cells(replay, "Per piece")).slice(1, 3), ["+100", "300"]);
  assert.deepEqual(await cells(replay, "All attack"), []);

  await replay.getByLabel("Pace").selectOption("0");
  await click(replay, "Play");
  await replay.getByText("The game after 30 moves.").waitFor();
  const { score } = result.findings[0].replay.result;
  assert.equal(await figure(replay, "Score"), score);
  assert.equal((await cells(replay, "Rows"))[2], String(score - 3000));
  assert.deepEqual((await server.ask("blocks/games")).games, []);
});

test("each finding says what to look at and why, and its game shows any attack", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab", { reducedMotion: "reduce" });
  const job = await testBriefly(server, page);
  const game = await server.ask("blocks/games", {
    rules: "versus",
    piece: "I",
    field: Array(4).fill("#########.").concat(".#########"),
  });
  const move = { cells: [1, 2, 3, 4].map((y) => [9, y]) };
  await server.ask(`blocks/games/${game.id}/moves`, { move }, game);
  const replay = await server.ask(`blocks/games/${game.id}/replay`);
  const finding = {
    title: "<b>Fours</b>",
    strategy: "few patterns 1: avoid `#/.`",
    evidence: "So.",
    advice: "Look here.",
    keys: ["scoring.combo"],
    replay,
  };
  await reloadWith(page, job, {
    changes: [{ key: "scoring.combo", baseline: 50, rules: 1000 }],
    findings: [job.result.findings[0], finding],
  });
  for (const text of [
    "<b>Fours</b>",
    "The strategy, few patterns 1: avoid #/..",
    "Look here.",
    "Caused by scoring.combo, changed from 50 to 1000.",
  ])
    await page.getByText(text).waitFor();
  await click(page, "Watch its game");
  await page.getByText("I clears 4 rows, for 800 points.").waitFor();
  const attack = page.getByRole("table").filter({ hasText: "All attack" });
  assert.deepEqual(await cells(attack, "Rows"), ["Rows", "+4", "4", "100%"]);
});

test("a verdict names its rules, says when they are not the editor's, and outlives its job", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab");
  await testBriefly(server, page);
  const warning = page
    .getByText("This result is not for the rules in the editor.")
    .filter({ visible: true });
  await page.getByLabel("Width").fill("10");
  assert.equal(await warning.count(), 0);
  await page.getByLabel("Width").fill("5");
  await warning.waitFor();
  await page.reload();
  await warning.waitFor();
  await page.getByRole("heading", { name: `Rules: ${NAME}` }).waitFor();
  await click(page, "Use its rules");
  await warning.waitFor({ state: "hidden" });
  assert.equal(await page.getByLabel("Width").inputValue(), "10");

  const later = await onAnotherServer(t, page);
  await later.getByText("The server no longer has this test's report").waitFor();
  await later.getByText("Exploitable.").waitFor();
  await runs(later).filter({ hasText: NAME }).getByText("Test: exploitable").waitFor();
  await click(later, "Run it again");
  await runs(later).nth(1).waitFor();
});

test("the history warns when the browser will not store it", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab");
  const warning = page.getByText("will not outlast this page");
  await warning.waitFor({ state: "hidden" });
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await click(page, "Breed");
  await warning.waitFor();
});

test("an inconclusive test offers to search longer, on its own rules", async (t) => {
  const server = await Server.start(t);
  const page = await open(server, "#/lab");
  const job = await testBriefly(server, page);
  await page.getByLabel("Start from").selectOption("classic");
  const inconclusive = { verdict: "inconclusive", findings: [], seconds: 10.2 };
  await reloadWith(page, job, { ...inconclusive, more_seconds: null });
  await page.getByText("Inconclusive.").waitFor();
  assert.equal(await page.getByRole("button", { name: "longer" }).count(), 0);

  await reloadWith(page, job, { ...inconclusive, more_seconds: 45 });
  const asked = page.waitForRequest("**/v1/jobs");
  await click(page, "Test again, for 45 seconds longer");
  assert.deepEqual((await asked).postDataJSON(), { ...job.request, seconds: 56 });
});
