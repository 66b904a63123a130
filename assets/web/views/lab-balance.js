/**
 * Tests the balance of some rules.
 * @import { Lab } from "./lab-run-panel.js"
 */

import { html } from "../lib/dom.js";
import { PRESETS, card, form, labelled } from "../parts/controls.js";
import { RunPanel } from "./lab-run-panel.js";
import { DURATIONS, setting } from "./lab-settings.js";
import { verdictView } from "./lab-verdict.js";

const PURPOSE =
  "Looks for a simple or narrow way of playing that these rules reward, and shows you a game of it.";

/** @param {Lab} lab */
export function balanceTest(lab) {
  const seconds = setting("test-seconds", [["", "As long as a verdict takes"], ...DURATIONS]);
  const baseline = setting("baseline", [["", "Their preset"], ...PRESETS]);
  const panel = new RunPanel("balance", lab, verdictView);
  const start = () =>
    panel.start({
      baseline: baseline.value || undefined,
      seconds: Number(seconds.value) || undefined,
    });
  const controls = form(
    start,
    labelled("For", seconds),
    labelled("Against", baseline),
    html("button", { class: "primary" }, "Test"),
  );
  const purpose = html("p", { class: "quiet" }, PURPOSE);
  return { element: card("Test the balance", purpose, controls, panel.element), panel };
}
