// Scenes on a canvas, for the playground. Three panels of SVG text take longer than a frame to lay out and paint.
/** @import {Places} from "./glide.js" */
/** @import {Scene} from "./scene.js" */
import { setProperties } from "../common/dom.js";
import { FLIGHT, glide } from "./glide.js";
import { PANEL } from "./scene.js";

/** @type {Record<string, CanvasTextAlign>} */
const ALIGN = { start: "left", middle: "center", end: "right" };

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

export class Easel {
  /** The width that a scene may have. */
  room = PANEL;
  /** @type {Scene | undefined} */
  #scene;
  #drawn = "";
  #shownAt = -FLIGHT;
  /** @type {Places} */
  #places = new Map();
  /** @type {Record<string, string>} */
  #colours = {};
  #stop = () => {};

  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
  }

  /** Reads the page's layout. Drawing does not, so that it forces no reflow. */
  measure() {
    this.room = Math.max(this.canvas.parentElement?.clientWidth || this.room, 240);
    [this.#colours, this.#drawn, this.#places, this.#shownAt] = [{}, "", new Map(), -FLIGHT];
  }

  /** What the pointer is on. @param {MouseEvent} event */
  at({ offsetX, offsetY }) {
    return this.#scene?.at(offsetX, offsetY);
  }

  /** @param {Scene} scene @param {string} alt */
  show(scene, alt) {
    const [{ canvas }, { width, height, chips }, drawn] = [this, scene, JSON.stringify(scene)];
    this.#scene = scene;
    setProperties(canvas, { ariaLabel: alt });
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    // A new size costs a new bitmap, so it does not shrink during a drag. Nor would a glide ever arrive then.
    const isDrag = performance.now() - this.#shownAt < FLIGHT;
    const high = Math.max(height, isDrag ? canvas.height / devicePixelRatio : 0);
    this.#shownAt = performance.now();
    setProperties(canvas, {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(high * devicePixelRatio),
    });
    setProperties(canvas.style, { width: `${width}px`, height: `${high}px` });
    const to = new Map(chips.map(([x, y, , , , , key]) => [key, [x, y]]));
    // Setting a font lays the page out, so the painting waits until the caller has changed all else.
    queueMicrotask(() => {
      this.#stop();
      this.#stop = glide(isDrag ? to : this.#places, to, FLIGHT, (places) => this.#paint(scene, places));
    });
  }

  /** @param {Scene} scene @param {Places} places */
  #paint({ boxes, chips, lines, labels }, places) {
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const colour = (/** @type {string} */ role) =>
      (this.#colours[role] ??= getComputedStyle(this.canvas).getPropertyValue(`--sw-${role}`));
    let font = 0;
    /** @type {(...label: Scene["labels"][number]) => void} */
    const write = (x, y, text, ink, anchor, size) => {
      if (size !== font) [pen.font, font] = [`${size}px Helvetica, Arial, sans-serif`, size];
      [pen.fillStyle, pen.textAlign] = [colour(ink), ALIGN[anchor]];
      pen.fillText(text, x, y);
    };
    this.#places = places;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.canvas.width / devicePixelRatio, this.canvas.height / devicePixelRatio);
    for (const [x, y, wide, high, fill] of boxes) {
      pen.fillStyle = colour(fill);
      pen.fillRect(x, y, wide, high);
    }
    for (const [, , wide, high, fill, text, key] of chips) {
      const [x, y] = places.get(key) ?? [];
      pen.fillStyle = colour(fill);
      pen.beginPath();
      pen.roundRect(x, y, wide, high, 3);
      pen.fill();
      write(x + wide / 2, y + high / 2 + 4, text, fill === "cell" ? "muted" : "paper", "middle", 11);
    }
    for (const [points, ink, weight] of lines) {
      [pen.strokeStyle, pen.lineWidth] = [colour(ink), weight];
      pen.stroke(new Path2D(`M${points}`));
    }
    for (const label of labels) write(...label);
  }
}
