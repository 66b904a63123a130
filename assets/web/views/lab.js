import { addStyles, box, html } from "../lib/dom.js";
import { Notice } from "../parts/notice.js";
import { balanceTest } from "./lab-balance.js";
import { breeding } from "./lab-breeding.js";
import { RulesEditor } from "./lab-rules.js";

await addStyles(new URL("../styles/lab.css", import.meta.url));

/** @type {import("../lib/types.js").View} */
export function view(_fields, signal) {
  const notice = new Notice(signal);
  const title = html("h1", {}, "Change the rules, and see what learns to beat them");
  const element = box("column", title, notice.element);
  notice.attempt(async () => {
    const { presets } = await notice.insist("GET", "blocks/rules");
    const editor = new RulesEditor(presets, signal);
    const rules = () => editor.text;
    element.append(editor.element, breeding(rules, signal), balanceTest(rules, signal));
  });
  return element;
}
