/** One challenge, to join or to watch. Its address is the link that is shared. */

import { gameIn, goTo, idIn, linkTo } from "../lib/address.js";
import { box, html, put } from "../lib/dom.js";
import { GAMES, card } from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";
import { joinForm, readChallenge } from "../parts/join.js";
import { Notice } from "../parts/notice.js";
import { Race } from "../parts/race.js";

/** @type {import("../lib/types.js").View} */
export function view(fields, signal) {
  const [game, notice, heading] = [gameIn(fields), new Notice(signal), html("h1", {}, "A race")];
  const [entrance, place] = [box("column"), box("split even")];
  notice.attempt(async () => {
    const challenge = await readChallenge(notice, game, idIn(fields, "id"));
    const title = Object.fromEntries(GAMES)[game];
    heading.textContent = challenge.date
      ? `${title}: the challenge of ${challenge.date}`
      : `${title}: a race`;
    let offered = "";
    const race = new Race(game, challenge.id, notice, ({ open, joinable }) => {
      // Replacing the form would lose a name that is being typed.
      if (offered === `${open} ${joinable}`) return;
      offered = `${open} ${joinable}`;
      const onJoined = (/** @type {string} */ id) => goTo(linkTo(game, { id }));
      put(entrance, joinForm(game, { ...challenge, open, joinable }, notice, onJoined));
    });
    race.ownId = challenge.own?.id;
    const rule =
      "Everyone gets the same luck, and one attempt that counts. Send the link to those who should race or watch.";
    put(
      place,
      box(
        "column",
        card("Take part", html("p", { class: "quiet" }, rule), entrance, copyLink()),
        card("Standings", race.standings),
      ),
      race.boards,
    );
  });
  return box("column", heading, notice.element, place);
}
