/** A line chart that follows its place's width and the page's colours. */

import { addStyles, html } from "../lib/dom.js";
import uPlot from "../vendor/uPlot.esm.js";

await addStyles(new URL("../vendor/uPlot.min.css", import.meta.url));

const HEIGHT = 200;

/** @typedef {{ label: string, colour: string, isPoints?: boolean }} Series The colour is a CSS variable's name. */

export class Chart {
  #plot;

  /**
   * @param {string} title
   * @param {string} across What x counts.
   * @param {Series[]} series
   * @param {AbortSignal} signal
   * @param {number} [top] Fixes the scale of y.
   */
  constructor(title, across, series, signal, top) {
    const element = html("div", { class: "chart", role: "img", "aria-label": title });
    // A canvas cannot read `light-dark()`, but a computed colour has it resolved.
    const colour = (/** @type {string} */ name) => () => {
      element.style.outlineColor = `var(${name})`;
      return getComputedStyle(element).outlineColor;
    };
    const axis = {
      stroke: colour("--quiet"),
      grid: { stroke: colour("--line"), width: 1 },
      ticks: { show: false },
    };
    const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
    const line = (/** @type {Series} */ { label, colour: name, isPoints }) => ({
      label,
      stroke: colour(name),
      width: 1.5,
      paths: isPoints ? () => null : undefined,
      points: { show: Boolean(isPoints), size: 8, fill: colour(name) },
    });
    this.element = element;
    this.#plot = new uPlot(
      {
        width: 300,
        height: HEIGHT,
        scales: {
          x: { time: false },
          y: { range: (_plot, _least, most) => [0, top ?? (1.05 * most || 1)] },
        },
        legend: { markers: { show: false } },
        cursor: { drag: { x: false }, y: false },
        axes: [
          { ...axis, size: 28 },
          { ...axis, values: (_plot, ticks) => ticks.map((tick) => short.format(tick)) },
        ],
        series: [{ label: across }, ...series.map(line)],
      },
      [[], ...series.map(() => [])],
      element,
    );
    const sizes = new ResizeObserver(() =>
      requestAnimationFrame(() =>
        this.#plot.setSize({ width: element.clientWidth, height: HEIGHT }),
      ),
    );
    sizes.observe(element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener(
      "change",
      () => this.#plot.redraw(),
      { signal },
    );
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      this.#plot.destroy();
    });
  }

  /**
   * @param {number[]} across
   * @param {...(number | null)[]} values One list for each series.
   */
  show(across, ...values) {
    this.#plot.setData([across, ...values]);
  }

  /** @param {number} across Where the cursor is to stand. */
  pointAt(across) {
    this.#plot.setCursor({ left: this.#plot.valToPos(across, "x"), top: 1 });
  }

  /** @param {(index: number) => void} action */
  onPick(action) {
    this.#plot.over.addEventListener("click", ({ offsetX }) =>
      action(this.#plot.posToIdx(offsetX)),
    );
  }
}
