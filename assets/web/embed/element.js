/** A game on another site. Its shadow root keeps each side's styles from the other. */

import { addStyles, box, html, put } from "../lib/dom.js";

const STYLES = ["theme", "games", "embed"].map(
  (name) => new URL(`../styles/${name}.css`, import.meta.url),
);

class GameElement extends HTMLElement {
  static observedAttributes = [
    "game",
    "mode",
    "game-id",
    "challenge",
    "size",
    "rules",
    "bot",
    "pace",
  ];

  #content = box("embedded");
  #styled;
  #showing = new AbortController();

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    this.#styled = Promise.all(STYLES.map((address) => addStyles(address, root)));
    root.append(this.#content);
    // The other site's shortcuts must not take the keys that the game has.
    this.#content.addEventListener(
      "keydown",
      (event) => event.defaultPrevented && event.stopPropagation(),
    );
  }

  connectedCallback() {
    this.#show();
  }

  attributeChangedCallback() {
    if (this.isConnected) this.#show();
  }

  disconnectedCallback() {
    this.#showing.abort();
  }

  async #show() {
    this.#showing.abort();
    const { signal } = (this.#showing = new AbortController());
    const loading =
      this.getAttribute("mode") === "watch" ? import("./watch.js") : import("./play.js");
    const [{ show }] = await Promise.all([loading, this.#styled]);
    if (signal.aborted) return;
    const game = this.getAttribute("game") ?? "2048";
    const mode = this.getAttribute("mode") ?? "play";
    if ((game !== "2048" && game !== "blocks") || (mode !== "play" && mode !== "watch")) {
      const text = "A tilewright-game takes game=2048 or game=blocks, and mode=play or mode=watch.";
      return put(this.#content, html("p", { class: "notice", role: "alert" }, text));
    }
    put(
      this.#content,
      show({
        game,
        signal,
        scope: this.#content,
        attribute: (name) => this.getAttribute(name) ?? undefined,
        // A new game's state has its token, which the other site has no use for.
        onState: (state) =>
          this.dispatchEvent(
            new CustomEvent("statechange", { detail: { ...state, token: undefined } }),
          ),
      }),
    );
  }
}

if (!customElements.get("tilewright-game")) customElements.define("tilewright-game", GameElement);
