// One sheet in a scrolling box: its size, its cursor and its input.
/** @import {Picture, Range} from "./layers.js" */

import { one } from "../common/dom.js";
import { div } from "../common/numbers.js";
import { ARROWS } from "../figures/scene.js";
import { HEADER_HEIGHT, Layers } from "./layers.js";
import { DIGIT_WIDTH, labelRoom } from "./sheets.js";

const MIN_CELL_SIZE = 0.25;
const MIN_THIN_CELL_SIZE = 6; // a long, thin tile scrolls, and is not shrunk to a thread
const MAX_CELL_SIZE = 40;
const MAX_EXTENT = 1 << 24; // browsers clip a taller element
const SCROLLBAR_HEIGHT = 16;

/** @type {Record<string, number[]>} Each key's move, down and across. */
const MOVES = { ...ARROWS, PageUp: [-8, 0], PageDown: [8, 0], Home: [0, -Infinity], End: [0, Infinity] };

/** @type {(value: number, count: number) => number} The nearest of 0 to count - 1. */
const clamp = (value, count) => Math.max(Math.min(value, count - 1), 0);

export class Grid {
  /** @type {Picture | null} */
  #picture = null;
  #markedCell = 0;
  #cellSize = 1;
  /** The width of the row numbers. */
  #gutter = 0;
  // These are kept so that drawing need not read the page, which would force a reflow.
  #scroll = { scrollLeft: 0, scrollTop: 0 };
  #room = { width: 0, height: 0 };
  #theme = { ink: "", paper: "" };
  #box;
  #layers;
  #cursor;
  #onPoint;

  /**
   * @param {HTMLElement} box
   * @param {(cell: number) => void} onPoint Called when the pointer or a key goes to a cell.
   */
  constructor(box, onPoint) {
    this.#box = box;
    this.#layers = new Layers(box);
    this.#cursor = one(box, ".sw-cursor");
    this.#onPoint = onPoint;
    box.addEventListener("pointermove", (event) => this.#handlePointer(event));
    box.addEventListener("pointerdown", (event) => this.#handlePointer(event));
    box.addEventListener("keydown", (event) => this.#handleKey(event));
    box.addEventListener("scroll", () => {
      this.#scroll = { scrollLeft: box.scrollLeft, scrollTop: box.scrollTop };
      this.#draw();
    });
  }

  /** @param {PointerEvent} event */
  #handlePointer({ target, offsetX, offsetY }) {
    const isOverCells = target === this.#layers.textCanvas && offsetX >= this.#gutter && offsetY >= HEADER_HEIGHT;
    if (!this.#picture || !isOverCells) return;
    const { cols, cellCount } = this.#picture.sheet;
    const col = div(offsetX - this.#gutter + this.#box.scrollLeft, this.#cellSize);
    const row = div(offsetY - HEADER_HEIGHT + this.#box.scrollTop, this.#cellSize);
    const cell = row * cols + col;
    if (col < cols && cell < cellCount) this.#onPoint(cell);
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    if (!MOVES[event.key] || !this.#picture || event.altKey) return;
    event.preventDefault();
    const [down, across] = MOVES[event.key];
    const { rows, cols, cellCount } = this.#picture.sheet;
    const row = clamp(div(this.#markedCell, cols) + down, rows);
    const col = clamp((this.#markedCell % cols) + across, cols);
    this.#onPoint(clamp(row * cols + col, cellCount));
    this.reveal();
  }

  /** Reads the page's layout and theme. */
  measure() {
    const style = getComputedStyle(this.#box);
    this.#theme = { ink: style.getPropertyValue("--sw-muted"), paper: style.getPropertyValue("--sw-paper") };
    this.#room = { width: this.#box.clientWidth, height: parseFloat(style.maxHeight) - SCROLLBAR_HEIGHT };
    if (this.#picture) this.show(this.#picture);
  }

  /** @param {Picture} picture */
  show(picture) {
    const { rows, cols } = picture.sheet;
    const oldSheet = this.#picture?.sheet;
    const oldCellSize = this.#cellSize;
    this.#picture = picture;
    this.#gutter = Math.round(DIGIT_WIDTH * String(rows - 1).length) + 6;
    this.#cellSize = this.#cellSizeFor(picture);
    const extent = one(this.#box, "div");
    extent.style.width = `${this.#gutter + Math.ceil(cols * this.#cellSize)}px`;
    extent.style.height = `${HEADER_HEIGHT + Math.ceil(rows * this.#cellSize)}px`;
    const { scrollLeft, scrollTop } = this.#scroll;
    if (oldSheet && (scrollLeft || scrollTop)) {
      // The top left cell stays put through a zoom, and another tile starts from its own corner.
      const scale = oldSheet.rows === rows ? this.#cellSize / oldCellSize : 0;
      if (scale !== 1) this.#box.scrollTo(scrollLeft * scale, scrollTop * scale);
    }
    this.#draw();
  }

  /** @param {Picture} picture */
  #cellSizeFor({ sheet: { rows, cols }, colouring, hasLabels, zoom }) {
    const toFitWidth = (this.#room.width - this.#gutter - 1) / cols;
    const toFitHeight = (this.#room.height - HEADER_HEIGHT) / rows;
    const toFit = Math.min(toFitWidth, Math.max(toFitHeight, MIN_THIN_CELL_SIZE), MAX_CELL_SIZE);
    const zoomedOut = Math.max(toFit, MIN_CELL_SIZE, hasLabels ? labelRoom(colouring.highest) : 0);
    const zoomedIn = Math.max(MAX_CELL_SIZE, zoomedOut);
    return Math.min(zoomedOut * (zoomedIn / zoomedOut) ** zoom, MAX_EXTENT / Math.max(rows, cols));
  }

  /** @type {(cell: number | null) => void} Moves the cursor to a cell, or hides it. */
  mark(cell) {
    this.#cursor.hidden = cell === null;
    if (cell === null || !this.#picture) return;
    this.#markedCell = cell;
    this.#box.dataset.cell = String(cell);
    const { cols } = this.#picture.sheet;
    const size = this.#cellSize;
    const left = this.#gutter + (cell % cols) * size;
    const top = HEADER_HEIGHT + div(cell, cols) * size;
    this.#cursor.style.cssText = `left:${left}px;top:${top}px;width:${size}px;height:${size}px`;
  }

  /** Scrolls the marked cell into view. */
  reveal() {
    if (this.#cursor.hidden) return;
    const box = this.#box;
    const size = this.#cellSize;
    const { offsetLeft: left, offsetTop: top } = this.#cursor;
    box.scrollLeft = Math.max(Math.min(box.scrollLeft, left - this.#gutter), left + size - box.clientWidth);
    box.scrollTop = Math.max(Math.min(box.scrollTop, top - HEADER_HEIGHT), top + size - box.clientHeight);
  }

  #draw() {
    const gutter = this.#gutter;
    if (!this.#picture || this.#room.width <= gutter) return;
    const { sheet } = this.#picture;
    const cellSize = this.#cellSize;
    const width = Math.min(this.#room.width, gutter + Math.ceil(sheet.cols * cellSize));
    const height = Math.min(
      this.#room.height + SCROLLBAR_HEIGHT,
      HEADER_HEIGHT + Math.ceil(sheet.rows * cellSize),
    );
    /** @type {(scroll: number, length: number, count: number) => Range} */
    const inView = (scroll, length, count) => ({
      start: clamp(div(scroll, cellSize), count),
      stop: Math.min(div(scroll + length, cellSize) + 1, count),
    });
    const cols = inView(this.#scroll.scrollLeft, width, sheet.cols);
    const rows = inView(this.#scroll.scrollTop, height, sheet.rows);
    const viewport = { cellSize, gutter, width, height, rows, cols, ...this.#scroll, ...this.#theme };
    this.#layers.draw(this.#picture, viewport);
  }
}
