import { addStyles, box, html } from "../lib/dom.js";
import { balanceTest } from "./lab-balance.js";
import { breeding } from "./lab-breeding.js";
import { rulesEditor } from "./lab-rules.js";

await addStyles(new URL("../styles/lab.css", import.meta.url));

/** @type {import("../lib/types.js").View} */
export function view(_fields, signal) {
  const { element, rules } = rulesEditor(signal);
  return box(
    "column",
    html("h1", {}, "Change the rules, and see what learns to beat them"),
    element,
    breeding(rules, signal),
    balanceTest(rules, signal),
  );
}
