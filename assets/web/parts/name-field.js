/** The field in which a player gives their name. */

import { html } from "../lib/dom.js";
import { playerName } from "../lib/player.js";
import { labelled } from "./controls.js";

/**
 * @param {(name: string) => Promise<unknown>} save Once it settles, the field shows the name that stands.
 * @param {() => void} onEnter
 */
export function nameField(save, onEnter = () => {}) {
  const input = html("input", {
    maxlength: 64,
    autocomplete: "nickname",
    enterkeyhint: "done",
    value: playerName(),
  });
  input.addEventListener("change", async () => {
    const typed = input.value;
    await save(typed);
    if (input.value === typed) input.value = playerName();
  });
  input.addEventListener(
    "keydown",
    ({ key, isComposing }) => key === "Enter" && !isComposing && onEnter(),
  );
  return labelled("Your name", input);
}
