import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { promisify } from "node:util";

import { Server } from "./harness.js";

test("the example client plays both games", async (t) => {
  const server = await Server.start(t);
  for (const game of ["2048", "blocks"]) {
    const flags = [game, "--server", `http://${server.address}`, "--max-moves", "30"];
    const { stdout } = await promisify(execFile)("python3", ["examples/play.py", ...flags]);
    const { id, score } = await server.newest(game);
    assert.ok(score > 0);
    assert.equal(stdout, `game ${id}: ${score} points in 30 moves\n`);
  }
});

test("the example spectator prints a game as it goes on", async (t) => {
  const server = await Server.start(t);
  const spectator = spawn("python3", ["examples/spectate.py", server.address], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = new Set();
  for await (const line of createInterface(spectator.stdout)) {
    if (lines.add(line).size === 3) break;
  }
  spectator.kill();
  assert.equal([...lines].filter((line) => /^\d+ \[\[\d+, /.test(line)).length, 3);
});
