import { box, html } from "../lib/dom.js";
import { button } from "./controls.js";

/** @param {() => string} address What it copies. The default is the page's own. */
export function copyLink(address = () => location.href) {
  const link = html("input", { readonly: true, hidden: true, "aria-label": "The link" });
  const copy = button("Copy link", async () => {
    try {
      await navigator.clipboard.writeText(address());
      copy.textContent = "Copied";
      setTimeout(() => (copy.textContent = "Copy link"), 2000);
    } catch {
      // The clipboard is only for pages on HTTPS or localhost. Elsewhere the link is left selected.
      [link.hidden, link.value] = [false, address()];
      link.select();
    }
  });
  return box("row", copy, link);
}
