/** Building elements. A string is only ever a text node or an attribute, so users' text stays text. */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is a listener, named like `onclick`.
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  put(element, ...children);
  return element;
}

/**
 * Replaces an element's children, leaving out those that are absent.
 * @param {Element} element
 * @param {...Child} children
 */
export function put(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Leaves text that is the same alone, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} className
 * @param {...Child} children
 */
export function box(className, ...children) {
  return html("div", { class: className }, ...children);
}

export function allowsMotion() {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** @param {number} number */
export function whole(number) {
  return Math.round(number).toLocaleString("en");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Only a certainty reads as 0% or 100%.
 * @param {number} share From 0 to 1.
 */
export function percent(share) {
  if (share === 0 || share === 1) return `${100 * share}%`;
  if (share < 0.001) return "<0.1%";
  return share > 0.999 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

/**
 * Adds a style sheet that only some views need. It settles once that has loaded, or has failed to.
 * @param {URL} address
 * @param {ParentNode} place
 */
export function addStyles(address, place = document.head) {
  return new Promise((settle) =>
    place.append(
      html("link", { rel: "stylesheet", href: String(address), onload: settle, onerror: settle }),
    ),
  );
}
