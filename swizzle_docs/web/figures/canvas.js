// Scenes on a canvas, for the playground. Three panels of SVG text take longer than a frame to lay out and paint.
/** @import {Places} from "./glide.js" */
/** @import {Label, Scene} from "./scene.js" */
import { setProperties } from "../common/dom.js";
import { GLIDE_MS, glide, placesOf } from "./glide.js";
import { BASELINE_DROP, CHIP_RADIUS, chipInk, LABEL_SIZE, PANEL_WIDTH } from "./scene.js";

const MIN_WIDTH = 240;
/** @type {Record<string, CanvasTextAlign>} By SVG's text-anchor. */
const TEXT_ALIGN = { start: "left", middle: "center", end: "right" };

/** @type {(box: HTMLElement, redraw: () => void) => void} Now, and whenever the box's width or the theme changes. */
export function onRestyle(box, redraw) {
  let width = box.clientWidth;
  new ResizeObserver(() => {
    // In the next frame, since drawing changes the size that is being observed.
    if (box.clientWidth && box.clientWidth !== width) requestAnimationFrame(redraw);
    width = box.clientWidth;
  }).observe(box);
  const themeSwitch = { subtree: true, attributeFilter: ["data-md-color-scheme", "data-bs-theme"] };
  new MutationObserver(redraw).observe(document.documentElement, themeSwitch);
  redraw();
}

export class SceneCanvas {
  /** The width that a scene may have. */
  maxWidth = PANEL_WIDTH;
  /** @type {Scene | undefined} */
  #scene;
  #paintedJson = "";
  #shownAt = -GLIDE_MS;
  /** @type {Places} */
  #places = new Map();
  /** @type {Record<string, string>} The theme's, by role. */
  #colours = {};
  #stopGlide = () => {};

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = /** @type {HTMLCanvasElement} */ (element);
  }

  /** Reads the page's layout, and forgets what was drawn. Drawing reads none, so that it forces no reflow. */
  measure() {
    this.maxWidth = Math.max(this.element.parentElement?.clientWidth || this.maxWidth, MIN_WIDTH);
    this.#colours = {};
    this.#paintedJson = "";
    this.#places = new Map();
    this.#shownAt = -GLIDE_MS;
  }

  /** @type {(event: MouseEvent) => number | undefined} The lane, bit or element that the pointer is on. */
  valueAt({ offsetX, offsetY }) {
    return this.#scene?.at(offsetX, offsetY);
  }

  /** @type {(scene: Scene, alt: string) => void} */
  show(scene, alt) {
    const canvas = this.element;
    this.#scene = scene;
    setProperties(canvas, { ariaLabel: alt });
    const json = JSON.stringify(scene);
    if (json === this.#paintedJson) return;
    this.#paintedJson = json;

    // A new size costs a new bitmap, so it does not shrink during a drag. Nor would a glide ever arrive then.
    const isDrag = performance.now() - this.#shownAt < GLIDE_MS;
    this.#shownAt = performance.now();
    const height = Math.max(scene.height, isDrag ? canvas.height / devicePixelRatio : 0);
    setProperties(canvas, {
      width: Math.round(scene.width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    });
    setProperties(canvas.style, { width: `${scene.width}px`, height: `${height}px` });
    const to = placesOf(scene.chips);
    // Setting a font lays the page out, so the painting waits until the caller has changed all else.
    queueMicrotask(() => {
      this.#stopGlide();
      this.#stopGlide = glide(isDrag ? to : this.#places, to, GLIDE_MS, (places) => this.#paint(scene, places));
    });
  }

  /** @param {string} role */
  #colour(role) {
    this.#colours[role] ??= getComputedStyle(this.element).getPropertyValue(`--sw-${role}`);
    return this.#colours[role];
  }

  /** @type {(scene: Scene, places: Places) => void} */
  #paint({ boxes, chips, lines, labels }, places) {
    const canvas = this.element;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    let fontSize = 0;
    /** @type {(...label: Label) => void} */
    const write = (x, y, text, ink, anchor, size) => {
      if (size !== fontSize) context.font = `${size}px Helvetica, Arial, sans-serif`;
      fontSize = size;
      context.fillStyle = this.#colour(ink);
      context.textAlign = TEXT_ALIGN[anchor];
      context.fillText(text, x, y);
    };
    this.#places = places;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
    for (const [x, y, width, height, fill] of boxes) {
      context.fillStyle = this.#colour(fill);
      context.fillRect(x, y, width, height);
    }
    for (const [_x, _y, width, height, fill, text, key] of chips) {
      const [x, y] = places.get(key) ?? [];
      context.fillStyle = this.#colour(fill);
      context.beginPath();
      context.roundRect(x, y, width, height, CHIP_RADIUS);
      context.fill();
      write(x + width / 2, y + height / 2 + BASELINE_DROP, text, chipInk(fill), "middle", LABEL_SIZE);
    }
    for (const [points, ink, weight] of lines) {
      context.strokeStyle = this.#colour(ink);
      context.lineWidth = weight;
      context.stroke(new Path2D(`M${points}`));
    }
    for (const label of labels) write(...label);
  }
}
