// One sheet in a scrolling box: its size, its cursor and its input.
/** @import {Picture} from "./layers.js" */

import { one } from "../common/dom.js";
import { div } from "../common/numbers.js";
import { ARROWS } from "../figures/scene.js";
import { Layers, TOP } from "./layers.js";
import { labelRoom } from "./sheets.js";

const LARGEST = 40;
const MAX_EXTENT = 1 << 24; // browsers clip a taller element
/** @type {Record<string, number[]>} */
const MOVES = {
  ...ARROWS,
  PageUp: [-8, 0],
  PageDown: [8, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** @type {(value: number, count: number) => number} */
const within = (value, count) => Math.max(Math.min(value, count - 1), 0);

export class Grid {
  /** @type {Picture | null} */
  #picture = null;
  #box;
  #layers;
  #cursor;
  #cell = 0;
  #size = 1;
  #left = 0;
  #scrolled = { scrollLeft: 0, scrollTop: 0 };
  #room = { width: 0, height: 0, ink: "", paper: "" };

  /** @param {HTMLElement} box @param {(cell: number) => void} point */
  constructor(box, point) {
    this.#box = box;
    this.#layers = new Layers(box);
    this.#cursor = one(box, ".sw-cursor");
    const pointer = (/** @type {PointerEvent} */ { target, offsetX, offsetY }) => {
      if (!this.#picture || target !== this.#layers.words || offsetX < this.#left || offsetY < TOP) return;
      const { cols, cells } = this.#picture.sheet;
      const [x, y] = [offsetX - this.#left + box.scrollLeft, offsetY - TOP + box.scrollTop].map((at) =>
        div(at, this.#size),
      );
      if (x < cols && y * cols + x < cells) point(y * cols + x);
    };
    box.addEventListener("pointermove", pointer);
    box.addEventListener("pointerdown", pointer);
    box.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (!move || !this.#picture || event.altKey) return;
      event.preventDefault();
      const { rows, cols, cells } = this.#picture.sheet;
      const cell =
        within(div(this.#cell, cols) + move[0], rows) * cols + within((this.#cell % cols) + move[1], cols);
      point(within(cell, cells));
      this.reveal();
    });
    box.addEventListener("scroll", () => {
      this.#scrolled = { scrollLeft: box.scrollLeft, scrollTop: box.scrollTop };
      this.#draw();
    });
  }

  /** Reads the page's layout and theme. Drawing does not, so that it forces no reflow. */
  measure() {
    const style = getComputedStyle(this.#box);
    const [ink, paper] = ["muted", "paper"].map((role) => style.getPropertyValue(`--sw-${role}`));
    this.#room = { width: this.#box.clientWidth, height: parseFloat(style.maxHeight) - 16, ink, paper };
    if (this.#picture) this.show(this.#picture);
  }

  /** @param {Picture} picture */
  show(picture) {
    const [before, sizeBefore] = [this.#picture, this.#size];
    this.#picture = picture;
    const { rows, cols } = picture.sheet;
    this.#left = Math.round(6.2 * String(rows - 1).length) + 6;
    const across = (this.#room.width - this.#left - 1) / cols;
    // A long, thin tile scrolls, and is not shrunk to a thread.
    const fit = Math.min(
      Math.max(Math.min(across, (this.#room.height - TOP) / rows), Math.min(across, 6), 0.25),
      LARGEST,
    );
    const least = Math.max(fit, picture.labels ? labelRoom(picture.colours.highest) : 0);
    this.#size = Math.min(
      least * (Math.max(LARGEST, least) / least) ** picture.zoom,
      MAX_EXTENT / Math.max(rows, cols),
    );
    const extent = one(this.#box, "div");
    extent.style.width = `${this.#left + Math.ceil(cols * this.#size)}px`;
    extent.style.height = `${TOP + Math.ceil(rows * this.#size)}px`;
    const { scrollLeft, scrollTop } = this.#scrolled;
    if (before && (scrollLeft || scrollTop)) {
      // The top left cell stays put through a zoom, and another tile starts from its own corner.
      const scale = before.sheet.rows === rows ? this.#size / sizeBefore : 0;
      if (scale !== 1) this.#box.scrollTo(scrollLeft * scale, scrollTop * scale);
    }
    this.#draw();
  }

  /** @param {number | null} cell */
  mark(cell) {
    this.#cursor.hidden = cell === null;
    if (cell === null || !this.#picture) return;
    const [{ cols }, size] = [this.#picture.sheet, this.#size];
    this.#cell = cell;
    this.#box.dataset.cell = String(cell);
    const [left, top] = [this.#left + (cell % cols) * size, TOP + div(cell, cols) * size];
    this.#cursor.style.cssText = `left:${left}px;top:${top}px;width:${size}px;height:${size}px`;
  }

  /** Scrolls the marked cell into view. */
  reveal() {
    const [box, { offsetLeft, offsetTop }] = [this.#box, this.#cursor];
    if (this.#cursor.hidden) return;
    box.scrollLeft = Math.max(
      Math.min(box.scrollLeft, offsetLeft - this.#left),
      offsetLeft + this.#size - box.clientWidth,
    );
    box.scrollTop = Math.max(Math.min(box.scrollTop, offsetTop - TOP), offsetTop + this.#size - box.clientHeight);
  }

  #draw() {
    if (!this.#picture || this.#room.width <= this.#left) return;
    const [{ sheet }, size, left, room] = [this.#picture, this.#size, this.#left, this.#room];
    const width = Math.min(room.width, left + Math.ceil(sheet.cols * size));
    const height = Math.min(room.height + 16, TOP + Math.ceil(sheet.rows * size));
    /** @type {(scroll: number, length: number, count: number) => number[]} */
    const inView = (scroll, length, count) => [
      within(div(scroll, size), count),
      Math.min(div(scroll + length, size) + 1, count),
    ];
    const { scrollLeft, scrollTop } = this.#scrolled;
    const [cols, rows] = [inView(scrollLeft, width, sheet.cols), inView(scrollTop, height, sheet.rows)];
    const { ink, paper } = room;
    const view = { size, left, width, height, scrollLeft, scrollTop, rows, cols, ink, paper };
    this.#layers.draw(this.#picture, view);
  }
}
