// Panels on the page, as figures/svg.py and templates/figures.html write them.
// A redraw changes only the shapes that differ, and shapes of one colour make one path: drawn afresh, element by
// element, a figure takes several frames on a slow device.
/** @import {Places} from "./glide.js" */
/** @import {Panel, Scene} from "./scene.js" */
import { html, one, setText, svg } from "../common/dom.js";
import { FLIGHT, glide, placesIn } from "./glide.js";
import { PANEL, WIDE } from "./scene.js";

/** @typedef {Record<string, string | number>} Attributes */

const paint = (/** @type {string} */ colour) => `var(--sw-${colour})`;

/** @type {(node: Element, attributes: Attributes, were: Attributes) => void} */
function patch(node, attributes, were) {
  for (const name in attributes)
    if (attributes[name] !== were[name]) node.setAttribute(name, `${attributes[name]}`);
}

/** Elements of one tag, each kept from one drawing to the next by its key. */
class Layer {
  group = svg("g");
  /** @type {Map<string, {node: SVGElement, attributes: Attributes, text?: string}>} */
  #drawn = new Map();

  /** @param {string} tag */
  constructor(tag) {
    this.tag = tag;
  }

  /** @param {[key: string, attributes: Attributes, text?: string][]} shapes */
  draw(shapes) {
    const stale = this.#drawn;
    this.#drawn = new Map();
    for (const [key, attributes, text] of shapes) {
      const was = stale.get(key);
      const node = was?.node ?? this.group.appendChild(svg(this.tag, {}, ...(text === undefined ? [] : [text])));
      patch(node, attributes, was?.attributes ?? {});
      if (was && node.firstChild && text !== was.text) node.firstChild.nodeValue = text ?? "";
      stale.delete(key);
      this.#drawn.set(key, { node, attributes, text });
    }
    for (const { node } of stale.values()) node.remove();
  }

  /** @param {[style: string, outline: string][]} parts */
  trace(parts) {
    const paths = new Map();
    for (const [style, outline] of parts) paths.set(style, (paths.get(style) ?? "") + outline);
    this.draw([...paths].map(([style, d]) => [style, { style, d }]));
  }
}

/** One panel's elements. They outlast each drawing, and so keep the focus. */
class Frame {
  #layers = ["path", "path", "text", "path", "text"].map((tag) => new Layer(tag));
  #drawing = svg("svg", { class: "sw-svg", role: "img" }, ...this.#layers.map(({ group }) => group));
  /** @type {Attributes} */
  #attributes = {};
  /** @type {Places | undefined} */
  #places;
  #size = [0, 0];
  #stop = () => {};

  /** @param {Element} node A panel as it was built, or an empty one. */
  constructor(node) {
    this.node = node;
    node.setAttribute("data-redrawn", "");
  }

  /** @param {Panel} panel @param {boolean} roomy */
  show(panel, roomy) {
    const { heading, colour, alt, wide } = panel;
    const [title, frame, scene] = [one(this.node, "p"), one(this.node, "div"), (roomy && wide) || panel.scene];
    const [{ width, chips }, [boxes, , , lines, labels]] = [scene, this.#layers];
    this.node.classList.toggle("sw-wide", Boolean(wide) || width > PANEL);
    if (!title.matches(`.sw-${colour}`)) title.className = `sw-heading sw-${colour}`;
    setText(title, heading);
    // It grows no shorter either, since a new size lays out all its text again.
    const height = Math.max(scene.height, width === this.#size[0] ? this.#size[1] : 0);
    this.#size = [width, height];
    const style = `min-width:${width}px;max-width:${width * 1.1}px`;
    const attributes = { viewBox: `0 0 ${width} ${height}`, "aria-label": alt, style };
    patch(this.#drawing, attributes, this.#attributes);
    this.#attributes = attributes;

    boxes.trace(scene.boxes.map(([x, y, w, h, fill]) => [`fill:${paint(fill)}`, `M${x} ${y}h${w}v${h}h${-w}z`]));
    lines.trace(
      scene.lines.map(([points, ink, weight]) => [
        `fill:none;stroke:${paint(ink)};stroke-width:${weight}`,
        `M${points}`,
      ]),
    );
    labels.draw(
      scene.labels.map(([x, y, text, ink, anchor, size]) => {
        const style = `fill:${paint(ink)};text-anchor:${anchor};font-size:${size}px`;
        return [`${x} ${y}`, { x, y, style }, text];
      }),
    );
    const from = this.#places ?? placesIn((roomy ? frame.firstElementChild : frame.lastElementChild) ?? frame);
    const to = new Map(chips.map(([x, y, , , , , key]) => [key, [x, y]]));
    this.#stop();
    this.#stop = glide(from, to, FLIGHT, (places) => this.#place(chips, places));
    if (!this.#drawing.isConnected) frame.replaceChildren(this.#drawing);
  }

  /** @param {Scene["chips"]} chips @param {Places} places */
  #place(chips, places) {
    const [, shapes, names] = this.#layers;
    const placed = chips.map(([, , w, h, fill, text, key]) => ({
      at: places.get(key) ?? [],
      w,
      h,
      fill,
      text,
      key,
    }));
    this.#places = places;
    // A stroke with round joins rounds the corners.
    shapes.trace(
      placed.map(({ at: [x, y], w, h, fill }) => [
        `fill:${paint(fill)};stroke:${paint(fill)};stroke-width:6;stroke-linejoin:round`,
        `M${x + 3} ${y + 3}h${w - 6}v${h - 6}h${6 - w}z`,
      ]),
    );
    names.draw(
      placed.map(({ at: [x, y], w, h, fill, text, key }) => {
        const style = `fill:${paint(fill === "cell" ? "muted" : "paper")};text-anchor:middle;font-size:11px`;
        return [key, { x: x + w / 2, y: y + h / 2 + 4, style, "data-key": key, "data-colour": fill }, text];
      }),
    );
  }
}

/** A figure's panels. It never grows shorter, so that the page below stays still while a slider moves. */
export class Board {
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Panel[]} */
  #panels = [];
  #width = 0;
  #watching = false;
  #holder;

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.#holder = holder;
  }

  /** @param {Panel[]} panels */
  show(panels) {
    const holder = this.#holder;
    if (!this.#watching) this.#watch();
    [this.#panels, this.#watching] = [panels, true];
    while (holder.children.length > panels.length) holder.lastElementChild?.remove();
    this.#frames.length = panels.length;
    for (const [at, panel] of panels.entries()) {
      const empty = () =>
        html("div", { class: "sw-panel" }, html("p"), html("div", { class: "sw-scroll", tabindex: 0 }));
      this.#frames[at] ??= new Frame(holder.children[at] ?? holder.appendChild(empty()));
      this.#frames[at].show(panel, this.#width >= WIDE);
    }
  }

  #watch() {
    const { style } = this.#holder;
    const { width, height } = this.#holder.getBoundingClientRect();
    [this.#width, style.minHeight] = [width, `${height}px`];
    new ResizeObserver(([{ contentRect }]) => {
      if (Math.abs(contentRect.width - this.#width) < 1) style.minHeight = `${contentRect.height}px`;
      else
        requestAnimationFrame(() => {
          [this.#width, style.minHeight] = [contentRect.width, ""];
          this.show(this.#panels);
        });
    }).observe(this.#holder);
  }
}
