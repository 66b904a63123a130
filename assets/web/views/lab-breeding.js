/**
 * Breeds a player, or loads one from its file.
 * @import { Lab } from "./lab-run-panel.js"
 */

import { newKey } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { button, card, form, labelled } from "../parts/controls.js";
import { championView, upload } from "./lab-champion.js";
import { RunPanel } from "./lab-run-panel.js";
import { DURATIONS, setting } from "./lab-settings.js";

/** @param {Lab} lab */
export function breeding(lab) {
  const seconds = setting("breeding-seconds", DURATIONS, "60");
  const recipe = setting("recipe", ["guided", "original"]);
  const panel = new RunPanel("evolve", lab, championView);

  /**
   * A player's file has no rules, so it plays under those in the editor.
   * @param {File} file
   */
  const load = (file) =>
    panel.jobs.withKey(async (apiKey) => {
      const [id, request] = [newKey(), { rules: lab.editor.text }];
      await panel.notice.insist("POST", "blocks/rules", { body: request });
      const model = await upload(file, apiKey, panel.notice);
      lab.runs.add({
        id,
        kind: "evolve",
        request,
        created_at: new Date().toISOString(),
        status: "loaded",
        fileName: file.name,
        player: { model, curve: [], file: await file.text() },
      });
      panel.open(id);
    });
  const picker = html("input", { type: "file", hidden: true });
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    // Otherwise the same file could not be picked again.
    picker.value = "";
    if (file) panel.notice.attempt(() => load(file));
  });

  const controls = form(
    () => panel.start({ seconds: Number(seconds.value), recipe: recipe.value }),
    labelled("For", seconds),
    labelled("Recipe", recipe),
    html("button", { class: "primary" }, "Breed"),
    button("Load a saved player", () => picker.click()),
    picker,
  );
  return { element: card("Breed a player", controls, panel.element), panel };
}
