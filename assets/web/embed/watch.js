/** An embedded game to watch: the house's, a stored one, or a challenge. */

import { box, put } from "../lib/dom.js";
import { pauseButton } from "../parts/controls.js";
import { readChallenge } from "../parts/join.js";
import { Notice } from "../parts/notice.js";
import { Race } from "../parts/race.js";
import { Spectator } from "../parts/spectator.js";

/** @param {import("../lib/types.js").Embedding} embedding */
export function show({ game, signal, attribute, onState }) {
  const [challenge, id] = [attribute("challenge"), attribute("game-id")];
  if (challenge) {
    const [notice, place] = [new Notice(signal), box("column")];
    notice.attempt(async () => {
      const race = new Race(
        game,
        (await readChallenge(notice, game, encodeURIComponent(challenge))).id,
        notice,
      );
      put(place, race.boards, race.standings);
    });
    return box("column", notice.element, place);
  }
  const spectator = new Spectator(game, signal, onState);
  if (id) {
    spectator.watchGame(encodeURIComponent(id));
    return spectator.element;
  }
  const pause = pauseButton((isPaused) =>
    spectator.watchHouse(attribute("bot") ?? "auto", attribute("pace") ?? "300", isPaused),
  );
  return box("column", spectator.element, box("row centred", pause));
}
