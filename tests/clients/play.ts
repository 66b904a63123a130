/** Plays both games through the generated TypeScript client: play.js URL BLOCKS_MODEL. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

import { client } from "../../target/clients/typescript/client.gen.js";
import * as api from "../../target/clients/typescript/index.js";

/** The body of an answer that must be a success. */
async function ok<T>(request: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await request;
  assert.ok(data, JSON.stringify(error));
  return data;
}

/** Plays a small board to its end, and then one move too many. */
async function play2048(): Promise<void> {
  const game = await ok(api.createGameTwenty48({ body: { size: 3 } }));
  const owner = { path: { id: game.id }, auth: game.token };
  let state: api.Twenty48State = game;
  while (!state.over) {
    const query: api.Twenty48Query = { board: state.board, bot: "random", nodes: 2 ** 32 };
    const { move } = await ok(api.bestMoveTwenty48({ body: query }));
    assert.ok(move);
    const seq: number = state.seq;
    state = await ok(api.moveTwenty48({ ...owner, body: { move, seq } }));
    assert.equal(state.seq, seq + 1);
  }

  const { error } = await api.moveTwenty48({ ...owner, body: { move: "left" } });
  assert.equal(error?.code, "game_over");
}

/** Gives the model's hash. */
async function uploadAndDownload(content: Buffer<ArrayBuffer>): Promise<string> {
  const auth = process.env.TILEWRIGHT_API_KEY;
  const { model } = await ok(api.uploadModelBlocks({ auth, body: new Blob([content]) }));
  assert.equal(model, createHash("sha256").update(content).digest("hex"));
  const file = await ok(api.getModelBlocks({ path: { hash: model } }));
  assert.deepEqual(Buffer.from(await file.arrayBuffer()), content);
  return model;
}

/** Places five pieces on the advice of that model. */
async function playBlocks(model: string): Promise<void> {
  const game = await ok(api.createGameBlocks({ body: {} }));
  const owner = { path: { id: game.id }, auth: game.token };
  for (let count = 1; count <= 5; count++) {
    const { move } = await ok(api.hintBlocks({ ...owner, query: { model, depth: 1 } }));
    assert.ok(move);
    const state = await ok(api.moveBlocks({ ...owner, body: { move } }));
    assert.equal(state.move_count, count);
  }
}

const [baseUrl, model] = process.argv.slice(2);
client.setConfig({ baseUrl });
await play2048();
await playBlocks(await uploadAndDownload(readFileSync(model)));
console.log("the TypeScript client played both games");
