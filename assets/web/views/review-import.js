/** Takes a replay that is picked, dropped or pasted, and opens its review. */

import { goTo, linkTo } from "../lib/address.js";
import { Problem, isProblem, newKey } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { keepToken } from "../lib/memory.js";
import { card, form, labelled } from "../parts/controls.js";
import { Notice } from "../parts/notice.js";

/** Other text that is pasted on the page was not meant for it. */
const REPLAY_START = /^\s*(\{|\d+x\d+-|replay_)/;

/**
 * @param {import("../lib/types.js").GameName} game
 * @param {unknown} body
 * @param {Notice} notice
 * @returns {Promise<{ id: string, token: string }>}
 */
export async function importReplay(game, body, notice) {
  const { id, token } = await notice.insist("POST", `${game}/replays`, { body, key: newKey() });
  keepToken({ id, token });
  return { id, token };
}

/**
 * @param {Blob} file
 * @param {Notice} notice
 */
function openReplay(file, notice) {
  return notice.attempt(async () => {
    // Without its zero bytes, a file in UTF-16 reads like any other.
    const text = (await file.text()).replaceAll("\0", "");
    const game = /"game"\s*:\s*"blocks"/.test(text) ? "blocks" : "2048";
    const { id } = await importReplay(game, file, notice).catch((refusal) => {
      if (!isProblem(refusal, "malformed") || !refusal.message.includes("not JSON")) throw refusal;
      throw new Problem(
        "malformed",
        "this is not a whole replay from this server or from 2048verse",
      );
    });
    goTo(linkTo("review", { game, id }));
  });
}

/**
 * Listens on the whole page, for as long as the notice's view is shown.
 * @param {Notice} notice
 */
export function takeReplays(notice) {
  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  const take = (event, data) => {
    const text =
      event.type === "paste" &&
      !(event.target instanceof HTMLTextAreaElement) &&
      data?.getData("text");
    const file = data?.files[0] ?? (text && REPLAY_START.test(text) && new Blob([text]));
    if (!file) return;
    event.preventDefault();
    openReplay(file, notice);
  };
  const options = { signal: notice.signal };
  document.addEventListener("dragover", (event) => event.preventDefault(), options);
  document.addEventListener("drop", (event) => take(event, event.dataTransfer), options);
  document.addEventListener("paste", (event) => take(event, event.clipboardData), options);
}

/** @param {AbortSignal} signal */
export function replayCard(signal) {
  const notice = new Notice(signal);
  const text = html("textarea", { rows: 3, required: true, spellcheck: "false" });
  const picker = html("input", {
    type: "file",
    onchange: () => picker.files?.[0] && openReplay(picker.files[0], notice),
  });
  const pasted = form(
    () => openReplay(new Blob([text.value]), notice),
    labelled("Or its text", text),
    html("button", { class: "primary" }, "Review it"),
  );
  pasted.classList.add("wide");
  takeReplays(notice);
  return card(
    "Review your own game",
    html(
      "p",
      { class: "quiet" },
      "Drop or paste a replay anywhere on this page: one of this server's, or a .vrs file from 2048verse.",
    ),
    labelled("A replay file", picker),
    pasted,
    notice.element,
  );
}
