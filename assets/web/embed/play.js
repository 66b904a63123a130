/**
 * An embedded game to play: a free one, or an attempt at a challenge.
 * @import { Embedding } from "../lib/types.js"
 */

import { box, html, put } from "../lib/dom.js";
import { button, debounced } from "../parts/controls.js";
import { joinForm, readChallenge } from "../parts/join.js";
import { nameField } from "../parts/name-field.js";
import { Notice } from "../parts/notice.js";
import { Race } from "../parts/race.js";
import { control as control2048 } from "../play/2048.js";
import { control as controlBlocks } from "../play/blocks.js";
import { PlayArea } from "../play/play-area.js";

/** @param {Embedding} embedding */
export function show(embedding) {
  const { game, attribute } = embedding;
  const challenge = attribute("challenge");
  if (challenge) return attempt(embedding, challenge);
  const size = attribute("size");
  // A size that is no number goes as it is, for the server to name the fault.
  const fields = game === "2048" ? { size: Number(size) || size } : { rules: attribute("rules") };
  const area = playArea(embedding, JSON.stringify(fields));
  area.session.resume("", fields);
  const start = button(
    "New game",
    debounced(() => area.session.start(fields).then(() => area.takeKeys())),
  );
  const name = nameField(
    (typed) => area.session.rename(typed),
    () => area.takeKeys(),
  );
  return box("column", area.element, box("row centred", name, start), help(area));
}

/**
 * @param {Embedding} embedding
 * @param {string} slot
 */
function playArea({ game, signal, scope, onState }, slot) {
  const area = new PlayArea(game, game === "2048" ? control2048 : controlBlocks, {
    signal,
    scope,
    slot,
  });
  area.listeners.push(onState);
  // The leaderboard and the review are on the server's page, which must not replace this one.
  const links = area.element.querySelectorAll("a");
  for (const link of links) link.target = "_blank";
  // That page lacks this site's tokens, and so cannot show a challenge's game.
  area.listeners.push(({ challenge }) =>
    links.forEach((link) => (link.hidden = Boolean(challenge))),
  );
  return area;
}

/** @param {PlayArea} area */
function help({ controller }) {
  return html("details", {}, html("summary", { class: "quiet" }, "How to play"), controller.help);
}

/**
 * @param {Embedding} embedding
 * @param {string} name
 */
function attempt(embedding, name) {
  const { game, signal } = embedding;
  const [notice, top, place] = [new Notice(signal), box("column"), box("column")];
  notice.attempt(async () => {
    const challenge = await readChallenge(notice, game, encodeURIComponent(name));
    const race = new Race(game, challenge.id, notice);
    race.ownId = challenge.own?.id;
    /** @param {string} id */
    function play(id) {
      const area = playArea(embedding, "");
      race.ownId ??= id;
      put(top, area.element, help(area));
      area.session.resume(id);
      area.takeKeys();
    }
    put(top, joinForm(game, challenge, notice, play));
    put(place, top, race.standings, race.boards);
  });
  return box("column", notice.element, place);
}
