import { box, html } from "../lib/dom.js";
import { button } from "./controls.js";

/** A button that copies the page's address. */
export function copyLink() {
  const link = html("input", { readonly: true, hidden: true, "aria-label": "The link" });
  const copy = button("Copy link", async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      copy.textContent = "Copied";
      setTimeout(() => (copy.textContent = "Copy link"), 2000);
    } catch {
      // The clipboard is only for pages on HTTPS or localhost. Elsewhere the link is left selected.
      [link.hidden, link.value] = [false, location.href];
      link.select();
    }
  });
  return box("row", copy, link);
}
