import { addStyles, box, html } from "../lib/dom.js";
import { Notice } from "../parts/notice.js";
import { balanceTest } from "./lab-balance.js";
import { breeding } from "./lab-breeding.js";
import { runHistory } from "./lab-history.js";
import { RulesEditor } from "./lab-rules.js";
import { Runs } from "./lab-runs.js";

await addStyles(new URL("../styles/lab.css", import.meta.url));

/** @type {import("../lib/types.js").View} */
export function view(_fields, signal) {
  const notice = new Notice(signal);
  const title = html("h1", {}, "Change the rules, and see what learns to beat them");
  const element = box("column", title, notice.element);
  notice.attempt(async () => {
    const { presets } = await notice.insist("GET", "blocks/rules");
    const lab = { editor: new RulesEditor(presets, signal), runs: new Runs(signal), signal };
    const [evolve, balance] = [breeding(lab), balanceTest(lab)];
    const history = runHistory(lab, { evolve: evolve.panel, balance: balance.panel });
    element.append(lab.editor.element, evolve.element, balance.element, history);
  });
  return element;
}
