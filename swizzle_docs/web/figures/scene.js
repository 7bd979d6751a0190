// A laid-out drawing, as in figures/scene.py. A test holds each live figure to the shapes of its still form.

/** @typedef {[x: number, y: number, width: number, height: number, colour: string]} Box */
/** @typedef {{heading: string, scene: Scene, alt: string, colour: string, wide?: Scene}} Panel */

export const [PANEL, WIDE, GUTTER, LEADING] = [336, 720, 48, 18];
/** @type {Record<string, number[]>} Each key's move, down and along. */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const [FONT, NOTE] = [11, 13];

/** @type {(text: string, size?: number) => number} */
export const textWidth = (text, size = FONT) =>
  ([...text].reduce((sum, letter) => sum + (letter >= "\u2e80" ? 100 : 54), 0) * size) / 100;

/** @type {(text: string, width: number) => string[]} */
export function wrap(text, width) {
  const lines = [""];
  for (const word of text.match(/(?:[^ \u2e80-\uffef]+|[\u2e80-\uffef])[，。：、；）]* */g) ?? []) {
    if (lines.at(-1) && textWidth(lines.at(-1) + word.trimEnd(), NOTE) > width) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.filter(Boolean).map((line) => line.trimEnd());
}

export class Scene {
  /** @type {Box[]} */
  boxes = [];
  /** @type {[...Box, text: string, key: string][]} */
  chips = [];
  /** @type {[points: number[], colour: string, width: number][]} Each has its x and y in turn. */
  lines = [];
  /** @type {[x: number, y: number, text: string, colour: string, anchor: string, size: number][]} */
  labels = [];
  /** @type {number[][]} */
  #spots = [];

  /** @param {number} width */
  constructor(width, height = 0) {
    this.width = width;
    this.height = height;
  }

  /** @param {number} x @param {number} y @param {string | number} text */
  label(x, y, text, colour = "muted", anchor = "middle", size = FONT) {
    this.labels.push([x, y, `${text}`, colour, anchor, size]);
  }

  /** Makes a box stand for a lane, a bit or an element. @param {Box} box @param {number} value */
  spot([x, y, wide, high], value) {
    this.#spots.push([x, y, wide, high, value]);
  }

  /** What a point stands for, if anything. @param {number} x @param {number} y */
  at(x, y) {
    return this.#spots.find(
      ([left, top, wide, high]) => x >= left && x < left + wide && y >= top && y < top + high,
    )?.[4];
  }

  /** @param {number[]} points */
  line(points, colour = "muted", width = 1) {
    this.lines.push([points, colour, width]);
  }

  /** @param {Box} box @param {string | number} text @param {string} ink */
  cell(box, text, ink, size = FONT) {
    this.boxes.push(box);
    this.label(box[0] + box[2] / 2, box[1] + box[3] / 2 + 4, text, ink, "middle", size);
  }

  /** @param {Box} box @param {number} weight */
  outline([x, y, wide, high, colour], weight) {
    this.line([x, y, x + wide, y, x + wide, y + high, x, y + high, x, y], colour, weight);
  }

  /** @param {number} x @param {number} top @param {string} text @param {string} colour */
  write(x, top, text, colour) {
    for (const [n, line] of wrap(text, this.width - x).entries()) {
      this.label(x, top + (n + 1) * LEADING - 4, line, colour, "start", NOTE);
      this.height = Math.max(this.height, top + (n + 1) * LEADING + 2);
    }
  }
}
