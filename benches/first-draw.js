/**
 * How long a first visit takes to draw both house games, over slow networks that a relay on loopback
 * imitates. Start a server, and give its port: `node benches/first-draw.js 2048`.
 */

import { execSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";

import { chromium } from "playwright-core";

const VISITS = 5;
const NETWORKS = [
  { roundTripMs: 0, megabits: 1000 },
  { roundTripMs: 50, megabits: 10 },
  { roundTripMs: 150, megabits: 1.6 },
];

/**
 * Opening a connection takes a round trip, and all connections share the bandwidth.
 * @param {number} port
 * @param {{ roundTripMs: number, megabits: number }} network
 */
async function relay(port, { roundTripMs, megabits }) {
  let freeAt = 0;
  const listener = createServer({ noDelay: true }, (near) => {
    const [far, openAt] = [
      connect({ port, host: "127.0.0.1", noDelay: true }),
      Date.now() + roundTripMs,
    ];
    let sent = Promise.resolve();
    /** @type {(to: import("node:net").Socket, bytes: Buffer, leavesAt: number) => void} */
    const pass = (to, bytes, leavesAt) => {
      const due = new Promise((wake) => setTimeout(wake, leavesAt + roundTripMs / 2 - Date.now()));
      sent = sent.then(() => due).then(() => void to.write(bytes));
    };
    near.on("data", (bytes) => pass(far, bytes, Math.max(Date.now(), openAt)));
    far.on("data", (bytes) =>
      pass(
        near,
        bytes,
        (freeAt = Math.max(freeAt, Date.now()) + (8 * bytes.length) / (1000 * megabits)),
      ),
    );
    near.on("error", () => {}).on("close", () => far.destroy());
    far.on("error", () => {}).on("close", () => near.destroy());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return listener;
}

const executablePath = process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim();
const browser = await chromium.launch({ executablePath });
console.log("round trip ms, Mbit/s, files before the first draw, and each visit's ms");
for (const network of NETWORKS) {
  const [listener, times] = [await relay(Number(process.argv[2]), network), []];
  let files = 0;
  for (let visit = 0; visit < VISITS; visit += 1) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${listener.address().port}/`, { waitUntil: "commit" });
    const drawn = await page.waitForFunction(() => {
      const count = performance
        .getEntriesByType("resource")
        .filter(({ name }) => name.includes("/web/")).length;
      return (
        document.querySelector(".tile") &&
        document.querySelector(".floor") && [performance.now(), 1 + count]
      );
    });
    const [ms, count] = await drawn.jsonValue();
    times.push(Math.round(ms));
    files = count;
    await page.close();
  }
  console.log(network.roundTripMs, network.megabits, files, times.sort((a, b) => a - b).join(" "));
  listener.close();
}
await browser.close();
