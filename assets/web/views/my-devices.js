/** Moves a player from one device to another, by a link that holds their token. */

import { idIn, linkTo, showInAddress } from "../lib/address.js";
import { ROOT } from "../lib/api.js";
import { box, html } from "../lib/dom.js";
import { become, earlierPlayers, playerName, playerToken } from "../lib/player.js";
import { button, card } from "../parts/controls.js";
import { copyLink } from "../parts/copy-link.js";

/** @param {string | null} name */
const called = (name) => name || "a player with no name";

/**
 * Makes this browser the player of the link that it was opened by, if it was by one.
 * @param {URLSearchParams} fields
 * @param {import("../parts/notice.js").Notice} notice
 * @param {import("../parts/question.js").Question} question
 */
export async function takeLink(fields, notice, question) {
  const token = idIn(fields, "player");
  // The token must not stay where it could be bookmarked or shared.
  showInAddress(linkTo("me"));
  if (!token || token === playerToken()) return;
  const { name } = await notice.insist("GET", "players/me", { token });
  const text = `This browser plays as ${called(playerName())}. Play as ${called(name)} instead? You can switch back here.`;
  if (!playerToken() || (await question.ask(text, "Switch", "Stay"))) become({ token, name });
}

/** @param {() => void} onSwitch */
export function devices(onSwitch) {
  const link = String(new URL(linkTo("me", { player: playerToken() }), ROOT));
  const back = earlierPlayers().map((player) =>
    button(`Switch to ${called(player.name)}`, () => {
      become(player);
      onSwitch();
    }),
  );
  return card(
    "Another device",
    html(
      "p",
      { class: "quiet" },
      "Open this link there to bring your games along. Keep it to yourself: whoever has it is you, and there is no other way back in.",
    ),
    copyLink(() => link),
    back.length > 0 && box("row", ...back),
  );
}
