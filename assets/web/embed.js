/**
 * Defines `<tilewright-game>`, for other sites. It is a plain script, so its tag needs no `type`.
 * `docs/reference/embedding.md` has the element's attributes.
 */

{
  const script = document.currentScript;
  const ELEMENT = "./embed/element.js";
  // A plain script from another origin cannot import by a relative address. As a module, it can.
  import(script instanceof HTMLScriptElement ? String(new URL(ELEMENT, script.src)) : ELEMENT);
}
