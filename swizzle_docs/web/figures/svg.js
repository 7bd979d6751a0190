// Panels on the page, as figures/svg.py and templates/figures.html write them.
// A redraw changes only the shapes that differ, and shapes of one colour make one path: drawn afresh, element by
// element, a figure takes several frames on a slow device.
/** @import {Attributes} from "../common/dom.js" */
/** @import {Places} from "./glide.js" */
/** @import {Chip, Panel, Scene} from "./scene.js" */
import { html, one, setText, svg } from "../common/dom.js";
import { GLIDE_MS, glide, placesIn, placesOf } from "./glide.js";
import { BASELINE_DROP, CHIP_RADIUS, chipInk, LABEL_SIZE, PANEL_WIDTH, WIDE_PANEL_WIDTH } from "./scene.js";

/** @typedef {{key: string, attributes: Attributes, text?: string}} Shape */

const MAX_ZOOM = 1.1;

/** @type {(role: string) => string} */
const cssColour = (role) => `var(--sw-${role})`;

/** @type {(ink: string, anchor: string, size: number) => string} */
const textStyle = (ink, anchor, size) => `fill:${cssColour(ink)};text-anchor:${anchor};font-size:${size}px`;

/** @type {(x: number, y: number, width: number, height: number) => string} */
const rectanglePath = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}z`;

/** @type {(node: Element, attributes: Attributes, previous: Attributes) => void} */
function updateAttributes(node, attributes, previous) {
  for (const name in attributes)
    if (attributes[name] !== previous[name]) node.setAttribute(name, `${attributes[name]}`);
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

  /** @param {Shape[]} shapes */
  draw(shapes) {
    const stale = this.#drawn;
    this.#drawn = new Map();
    for (const { key, attributes, text } of shapes) {
      const previous = stale.get(key);
      const node = previous?.node ?? this.group.appendChild(svg(this.tag));
      updateAttributes(node, attributes, previous?.attributes ?? {});
      if (text !== undefined && text !== previous?.text) {
        if (node.firstChild) node.firstChild.nodeValue = text;
        else node.append(text);
      }
      stale.delete(key);
      this.#drawn.set(key, { node, attributes, text });
    }
    for (const { node } of stale.values()) node.remove();
  }

  /** @param {{style: string, path: string}[]} parts Those of one style become one element. */
  drawPaths(parts) {
    const pathByStyle = new Map();
    for (const { style, path } of parts) pathByStyle.set(style, (pathByStyle.get(style) ?? "") + path);
    this.draw([...pathByStyle].map(([style, d]) => ({ key: style, attributes: { style, d } })));
  }
}

/** One panel's elements. They outlast each drawing, and so keep the focus. */
class PanelView {
  /** From the back to the front. */
  #layers = {
    boxes: new Layer("path"),
    chips: new Layer("path"),
    chipNames: new Layer("text"),
    lines: new Layer("path"),
    labels: new Layer("text"),
  };
  #drawing = svg(
    "svg",
    { class: "sw-svg", role: "img" },
    ...Object.values(this.#layers).map(({ group }) => group),
  );
  /** @type {Attributes} */
  #attributes = {};
  /** @type {Places | undefined} */
  #places;
  #size = { width: 0, height: 0 };
  #stopGlide = () => {};

  /** @param {Element} node A panel as it was built, or an empty one. */
  constructor(node) {
    this.node = node;
    node.setAttribute("data-redrawn", "");
  }

  /** @type {(panel: Panel, isPageWide: boolean) => void} */
  show(panel, isPageWide) {
    const scene = isPageWide && panel.wide ? panel.wide : panel.scene;
    const heading = one(this.node, "p");
    const scroller = one(this.node, "div");
    this.node.classList.toggle("sw-wide", Boolean(panel.wide) || scene.width > PANEL_WIDTH);
    if (!heading.matches(`.sw-${panel.colour}`)) heading.className = `sw-heading sw-${panel.colour}`;
    setText(heading, panel.heading);
    this.#frame(scene, panel.alt);
    this.#drawStillShapes(scene);

    // The first glide starts from Python's drawing, of which the page has a wide one and then a narrow one.
    const builtDrawing = isPageWide ? scroller.firstElementChild : scroller.lastElementChild;
    const from = this.#places ?? placesIn(builtDrawing ?? scroller);
    const { chips } = scene;
    this.#stopGlide();
    this.#stopGlide = glide(from, placesOf(chips), GLIDE_MS, (places) => this.#drawChips(chips, places));
    if (!this.#drawing.isConnected) scroller.replaceChildren(this.#drawing);
  }

  /** @type {(scene: Scene, alt: string) => void} Sizes and describes the drawing. */
  #frame(scene, alt) {
    const { width } = scene;
    // At one width it never grows shorter, since a new size lays out all its text again.
    const height = Math.max(scene.height, width === this.#size.width ? this.#size.height : 0);
    this.#size = { width, height };
    const style = `min-width:${width}px;max-width:${width * MAX_ZOOM}px`;
    const attributes = { viewBox: `0 0 ${width} ${height}`, "aria-label": alt, style };
    updateAttributes(this.#drawing, attributes, this.#attributes);
    this.#attributes = attributes;
  }

  /** @param {Scene} scene */
  #drawStillShapes({ boxes, lines, labels }) {
    this.#layers.boxes.drawPaths(
      boxes.map(([x, y, width, height, fill]) => ({
        style: `fill:${cssColour(fill)}`,
        path: rectanglePath(x, y, width, height),
      })),
    );
    this.#layers.lines.drawPaths(
      lines.map(([points, ink, weight]) => ({
        style: `fill:none;stroke:${cssColour(ink)};stroke-width:${weight}`,
        path: `M${points}`,
      })),
    );
    this.#layers.labels.draw(
      labels.map(([x, y, text, ink, anchor, size]) => ({
        key: `${x} ${y}`,
        attributes: { x, y, style: textStyle(ink, anchor, size) },
        text,
      })),
    );
  }

  /** @type {(chips: Chip[], places: Places) => void} */
  #drawChips(chips, places) {
    const strokeWidth = 2 * CHIP_RADIUS; // a stroke with round joins rounds the corners
    const bodies = [];
    const names = [];
    for (const [_x, _y, width, height, fill, text, key] of chips) {
      const [x, y] = places.get(key) ?? [];
      bodies.push({
        style: `fill:${cssColour(fill)};stroke:${cssColour(fill)};stroke-width:${strokeWidth};stroke-linejoin:round`,
        path: rectanglePath(x + CHIP_RADIUS, y + CHIP_RADIUS, width - strokeWidth, height - strokeWidth),
      });
      const style = textStyle(chipInk(fill), "middle", LABEL_SIZE);
      const baseline = y + height / 2 + BASELINE_DROP;
      const attributes = { x: x + width / 2, y: baseline, style, "data-key": key, "data-colour": fill };
      names.push({ key, attributes, text });
    }
    this.#places = places;
    this.#layers.chips.drawPaths(bodies);
    this.#layers.chipNames.draw(names);
  }
}

const emptyPanel = () =>
  html("div", { class: "sw-panel" }, html("p"), html("div", { class: "sw-scroll", tabindex: 0 }));

/** A figure's panels. It never grows shorter, so that the page below stays still while a slider moves. */
export class Board {
  /** @type {PanelView[]} */
  #views = [];
  /** @type {Panel[]} */
  #panels = [];
  #width = 0;
  #isWatchingSize = false;
  #holder;

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.#holder = holder;
  }

  /** @param {Panel[]} panels */
  show(panels) {
    const holder = this.#holder;
    if (!this.#isWatchingSize) this.#watchSize();
    this.#panels = panels;
    while (holder.children.length > panels.length) holder.lastElementChild?.remove();
    this.#views.length = panels.length;
    for (const [n, panel] of panels.entries()) {
      this.#views[n] ??= new PanelView(holder.children[n] ?? holder.appendChild(emptyPanel()));
      this.#views[n].show(panel, this.#width >= WIDE_PANEL_WIDTH);
    }
  }

  /** Keeps the greatest height so far, until the width changes. */
  #watchSize() {
    const { style } = this.#holder;
    const { width, height } = this.#holder.getBoundingClientRect();
    this.#isWatchingSize = true;
    this.#width = width;
    style.minHeight = `${height}px`;
    new ResizeObserver(([{ contentRect }]) => {
      if (Math.abs(contentRect.width - this.#width) < 1) {
        style.minHeight = `${contentRect.height}px`;
        return;
      }
      // In the next frame, since drawing changes the size that is being observed.
      requestAnimationFrame(() => {
        this.#width = contentRect.width;
        style.minHeight = "";
        this.show(this.#panels);
      });
    }).observe(this.#holder);
  }
}
