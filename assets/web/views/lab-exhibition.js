/**
 * A bred player at play.
 * @import { FieldState } from "../lib/types.js"
 */

import { newKey, request, sleep } from "../lib/api.js";
import { box } from "../lib/dom.js";
import { pauseButton } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";
import { Screen } from "../parts/screen.js";

const PACE_MS = 120;
const INTERMISSION_MS = 1000;

/**
 * Game after game by the latest champion. The page makes the moves, so nothing plays on once it is closed.
 * @param {string} rules
 * @param {() => string} model
 * @param {AbortSignal} signal
 */
export function exhibit(rules, model, signal) {
  const [notice, screen] = [new Notice(signal), new Screen("blocks")];
  let isPaused = false;
  const pause = pauseButton((own) => (isPaused = own));

  async function playOne() {
    /** @type {FieldState & { token: string }} */
    let state = await notice.insist("POST", "blocks/games", {
      body: { rules, player: "The lab's champion" },
      key: newKey(),
    });
    const [path, token] = [`blocks/games/${state.id}`, state.token];
    const discard = () => request("DELETE", path, { token, keepalive: true }).catch(() => {});
    addEventListener("pagehide", discard);
    try {
      for (screen.show(state); !state.over;) {
        await sleep(PACE_MS, signal);
        if (isPaused || document.hidden) continue;
        const { move } = await notice.insist("GET", `${path}/hint?model=${model()}`, { token });
        state = await notice.insist("POST", `${path}/moves`, {
          body: { move, seq: state.seq },
          token,
        });
        screen.show(state);
      }
      await sleep(INTERMISSION_MS, signal);
    } finally {
      removeEventListener("pagehide", discard);
      discard();
    }
  }

  notice.attempt(async () => {
    for (;;) await playOne();
  });
  return box("column", screen.element, notice.element, box("row centred", pause));
}
