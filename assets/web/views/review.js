/**
 * Finds or starts a game's review, and shows it.
 * @import { GameName, Job, Review, State } from "../lib/types.js"
 */

import { gameIn, idIn, linkTo } from "../lib/address.js";
import { isProblem, unlessGone } from "../lib/api.js";
import { box, html, put, whole } from "../lib/dom.js";
import { recall, remember, tokenOf } from "../lib/memory.js";
import { button, card } from "../parts/controls.js";
import { gameList } from "../parts/game-list.js";
import { JobPanel } from "../parts/job.js";
import { Notice } from "../parts/notice.js";
import { analyseFrame } from "./analyse-frame.js";
import { importReplay, replayCard, takeReplays } from "./review-import.js";
import { report } from "./review-report.js";

/** Fewer than the server reviews at once, since a live game may have moved on. */
const MOST_MOVES = 45_000;

/** @type {import("../lib/types.js").View} */
export function view(fields, signal) {
  const [game, id, place] = [gameIn(fields), idIn(fields, "id"), box("column")];
  if (!id) {
    const notice = new Notice(signal);
    notice.attempt(async () => put(place, await gameList("over", "review", notice)));
    return analyseFrame(
      "Review",
      box("pair", replayCard(signal), card("Pick a finished game", notice.element, place)),
    );
  }

  /** @type {State} */
  let state;
  let shown = new AbortController();
  const panel = new JobPanel("reviewing", signal, (/** @type {Job<Review>} */ job) => {
    shown.abort();
    shown = new AbortController();
    const { result, status } = job;
    const goOn = () =>
      panel.notice.attempt(async () => (await panel.resume(job.id)) || start(panel, game, state));
    const link = (/** @type {number} */ move) =>
      linkTo("review", { game, id, job: job.id, move: String(move) });
    const reached = `The review stopped after ${whole((result?.next_move ?? 1) - 1)} of ${whole(state.move_count)} moves.`;
    const isCutShort = status === "cancelled" && result?.next_move !== null;
    put(
      place,
      isCutShort && box("row progress", html("p", {}, reached), button("Go on", goOn)),
      result?.moves.length
        ? report(
            state,
            result,
            { link, first: Number(fields.get("move")) },
            AbortSignal.any([signal, shown.signal]),
          )
        : status === "done" && html("p", {}, "There are no moves to review."),
    );
  });
  takeReplays(panel.notice);
  panel.notice.attempt(async () => {
    const linkedId = idIn(fields, "job");
    state = await panel.notice.insist("GET", `${game}/games/${id}`, { token: tokenOf(id) });
    const linked =
      linkedId && (await panel.notice.insist("GET", `jobs/${linkedId}`).catch(unlessGone));
    if (linked && linked.kind === "review" && linked.game === game) return panel.follow(linked);
    const isWanted = (/** @type {string} */ status, /** @type {string | undefined} */ own) =>
      own === subjectOf(state) && status !== "failed";
    if (!(await panel.reattach(isWanted))) await start(panel, game, state);
  });
  return analyseFrame("Review", panel.element, place);
}

/** @param {State} state */
function subjectOf({ id, seq }) {
  return `${id} ${seq}`;
}

/**
 * A public server reviews a game only for the holder of its token, so anyone else reviews a copy.
 * So does the player of a game that a challenge still hides.
 * @param {JobPanel<Review>} panel
 * @param {GameName} game
 * @param {State} state
 */
async function start(panel, game, state) {
  const submit = (/** @type {{ id: string, token?: string }} */ { id, token }) => {
    const first_move = Math.max(state.move_count - MOST_MOVES, 1);
    return panel.submit(
      { kind: "review", game, game_id: id, first_move },
      { token, apiKey: recall("api-key") },
      subjectOf(state),
    );
  };
  const token = tokenOf(state.id);
  await submit({ id: state.id, token }).catch(async (refusal) => {
    if (!isProblem(refusal, "missing_token", "wrong_token", "feature_disabled", "game_hidden"))
      throw refusal;
    remember("api-key", null);
    const replay = await panel.notice.insist("GET", `${game}/games/${state.id}/replay`, { token });
    await submit(await importReplay(game, replay, panel.notice));
  });
}
