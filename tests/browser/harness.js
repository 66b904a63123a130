/** Starts the server and Chromium. Any test fails if the console is not clean. */

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import { chromium } from "playwright-core";

/** Only turns a hang into a failure. No test measures speed. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);
const BINARY = process.env.BINARY ?? "target/debug/tilewright";
/** What Chromium itself logs of a request that failed or was refused. */
export const NETWORK_NOISE = /^Failed to load resource|^WebSocket connection to/;
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

export class Server {
  address = "127.0.0.1:0";
  /** @type {import("playwright-core").BrowserContext[]} */
  visitors = [];
  /** @type {string[]} */
  complaints = [];
  #folder = mkdtempSync(join(tmpdir(), "tilewright-"));
  /** @type {import("node:child_process").ChildProcess} */
  #process;

  /**
   * @param {import("node:test").TestContext} test It is stopped when that ends.
   * @param {string[]} flags
   */
  static async start(test, flags = []) {
    const server = new Server();
    test.after(async () => {
      await Promise.all(server.visitors.map((visitor) => visitor.close()));
      await server.kill();
      rmSync(server.#folder, { recursive: true });
      assert.deepEqual(server.complaints, []);
    });
    await server.launch(flags);
    return server;
  }

  /** On the same port and database as before, if it has run before. */
  async launch(flags = []) {
    const database = `sqlite://${join(this.#folder, "games.db")}`;
    const options = { env: { RUST_LOG: "off" }, stdio: ["ignore", "pipe", "inherit"] };
    this.#process = spawn(
      BINARY,
      ["--listen", this.address, "--database", database, ...flags],
      options,
    );
    const [line] = await Promise.race([
      once(createInterface(this.#process.stdout), "line"),
      once(this.#process, "exit"),
    ]);
    this.address = line.replace("listening on http://", "");
  }

  /** @param {NodeJS.Signals} name */
  signal(name) {
    this.#process.kill(name);
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  /**
   * @param {string} path Below `/v1/`.
   * @param {object} [body] Makes it a POST.
   */
  async ask(path, body, { token, method = body ? "POST" : "GET" } = {}) {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(`http://${this.address}/v1/${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const text = await response.text();
    assert.ok(response.ok, text);
    return text && JSON.parse(text);
  }

  /** @param {string} game */
  async newest(game) {
    return (await this.ask(`${game}/games?limit=1`)).games[0];
  }

  /**
   * Has a bot play a game to its end.
   * @param {string} game
   * @param {object} fields
   */
  async lostGame(game, fields) {
    const { id, token } = await this.ask(`${game}/games`, { pace_ms: 0, ...fields });
    await eventually(async () => (await this.newest(game)).over);
    return { id, token };
  }
}

/** @type {Promise<import("playwright-core").Browser> | undefined} */
let browser;
after(async () => (await browser)?.close());

/**
 * A first visit, in a browser of its own.
 * @param {Server} server
 * @param {string} view
 * @param {import("playwright-core").BrowserContextOptions & { expected?: RegExp, site?: string }} options
 *   `site` is the host to visit, if not the server.
 */
export async function open(server, view, { expected, site = server.address, ...options } = {}) {
  const executablePath = process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim();
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const [context, { complaints }] = [await (await browser).newContext(options), server];
  context.setDefaultTimeout(PATIENCE_MS);
  context.on(
    "console",
    (message) => expected?.test(message.text()) || complaints.push(message.text()),
  );
  context.on("weberror", (failure) => complaints.push(failure.error().stack));
  context.on(
    "request",
    (request) =>
      [server.address, site].includes(new URL(request.url()).host) ||
      complaints.push(request.url()),
  );
  server.visitors.push(context);
  const page = await context.newPage();
  await page.goto(`http://${site}/${view}`);
  return page;
}

/**
 * Another tab of the same browser.
 * @param {import("playwright-core").Page} page
 * @param {string} view
 */
export async function openTab(page, view) {
  const tab = await page.context().newPage();
  await tab.goto(String(new URL(view, page.url())));
  return tab;
}

/**
 * Holds back each of the page's requests to the API.
 * @param {import("playwright-core").Page} page
 * @param {number} ms
 */
export function delay(page, ms) {
  return page.route("**/v1/**", async (route) => {
    await pause(ms);
    await route.continue();
  });
}

/**
 * Stops the clock that a test has installed. It can only stop ahead of now, so it skips a minute.
 * @param {import("playwright-core").Page} page
 */
export async function pauseClock(page) {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000);
}

/** @param {number} ms */
export function pause(ms) {
  return new Promise((wake) => setTimeout(wake, ms));
}

/**
 * The id of the game that a tab is playing, once it has one that is not `other`.
 * @param {import("playwright-core").Page} page
 * @param {string} [other]
 */
export function idOf(page, other) {
  return eventually(async () => {
    const [, id] = /#\/(?:2048|blocks)\?id=(.+)/.exec(page.url()) ?? [];
    return id !== other && id;
  });
}

/**
 * Slides a game of 2048 every way in turn until it is over.
 * @param {import("playwright-core").Page} page
 */
export function playToTheEnd(page) {
  return eventually(async () => {
    for (const key of "wasd") await page.keyboard.press(key);
    return page.getByText("Game over").isVisible();
  });
}

/**
 * Starts a game of 2048 with that many cells a side, and gives its id.
 * @param {import("playwright-core").Page} page
 * @param {number} side
 */
export async function startSquare(page, side) {
  const before = await idOf(page);
  await page.getByLabel("Rows", { exact: true }).selectOption(String(side));
  await page.getByLabel("Columns").selectOption(String(side));
  await page.getByRole("button", { name: "Start" }).click();
  return idOf(page, before);
}

/**
 * @param {import("playwright-core").Page | import("playwright-core").Locator} place
 * @param {string} name
 */
export function click(place, name) {
  return place.getByRole("button", { name, exact: true }).click();
}

/**
 * Asks again and again until `probe` gives something true, and gives that.
 * @template T
 * @param {() => Promise<T>} probe
 */
export async function eventually(probe) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS;) {
    const answer = await probe();
    if (answer) return answer;
    await pause(25);
  }
  assert.fail(`gave up waiting for ${probe}`);
}

/**
 * The number under a name, such as Score, once there is one.
 * @param {import("playwright-core").Page | import("playwright-core").Locator} place
 * @param {string} name
 */
export async function figure(place, name) {
  const text = await place.locator(`dt:text-is("${name}") + dd`).textContent();
  return parseFloat(text.replaceAll(",", ""));
}

/**
 * @param {import("playwright-core").Page | import("playwright-core").Locator} place
 * @param {string} name
 * @param {number} value
 */
export function figureIs(place, name, value) {
  return eventually(async () => (await figure(place, name)) === value);
}

/**
 * Presses Tab until that control has the focus, and then Enter.
 * @param {import("playwright-core").Page} page
 * @param {string} text
 */
export async function pressByKeyboard(page, text) {
  await eventually(async () => {
    await page.keyboard.press("Tab");
    return page.evaluate(
      (wanted) =>
        document.activeElement.matches("a, button") &&
        document.activeElement.textContent === wanted,
      text,
    );
  });
  await page.keyboard.press("Enter");
}
