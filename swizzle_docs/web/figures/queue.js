// The live form of `queue_scene` in figures/accesses.py. A test holds the two to the same shapes.
/** @import {Schedule, Turn} from "../engine/types.js" */
import { div, range, say } from "../engine/basics.js";

/**
 * As in figures/scene.py.
 * @typedef {{width: number, height: number, boxes: [number, number, number, number, string][],
 *   lines: [number[][], string][], labels: [number, number, string, string, string][]}} Scene
 */
/** @typedef {{room: number, tall: boolean, bare?: boolean, now?: number}} Look `now` is the wavefront to light. */

const [ROW, ACROSS, GUTTER] = [9, 288, 48];

/** @type {(schedule: Schedule) => number[]} The lines of memory that it touches. */
export const linesOf = ({ turns, rule }) =>
  [...new Set(turns.map(({ word }) => div(word, rule.banks)))].sort((a, b) => a - b);

/** @type {(byte: number) => string} */
const short = (byte) => (byte < 1e6 ? `${byte}` : byte < 1e8 ? `${byte >> 10}K` : `${byte >> 20}M`);

/** @type {(schedule: Schedule, look: Look) => Scene} */
export function queueScene(schedule, { room, tall, bare, now }) {
  const [{ turns, wavefronts, ideal, rule }, touched] = [schedule, linesOf(schedule)];
  const [left, top, pitch, step] = bare ? [0, 0, 6, tall ? 4 : ROW] : [GUTTER, 16, ROW, tall ? 5 : ROW];
  const [verdict, cell] = [wavefronts > ideal ? "bad" : "good", ACROSS / rule.banks];
  const axis = top + room * pitch + (bare ? 8 : 22);
  const queued = (/** @type {Turn} */ turn) => axis + 3 + turn.wavefront * step + turn.phase * 5;
  const bottom = Math.max(...turns.map(queued)) + step;

  /** @type {Scene["boxes"]} */
  const boxes = touched.map((_, row) => [left, top + row * pitch, ACROSS - 1, pitch - 1, "cell"]);
  for (const turn of turns) {
    const role = now === undefined || turn.wavefront > now ? verdict : turn.wavefront === now ? "y" : "muted";
    for (const word of range(turn.words, turn.word)) {
      const [x, y] = [left + (word % rule.banks) * cell, top + touched.indexOf(div(word, rule.banks)) * pitch];
      boxes.push([x, y, cell - 1, pitch - 1, role], [x, queued(turn), cell - 1, step - 1, role]);
    }
  }
  /** @type {(x: number, y: number, toX: number, toY: number, role: string) => Scene["lines"][0]} */
  const line = (x, y, toX, toY, role) => [
    [
      [x, y],
      [toX, toY],
    ],
    role,
  ];
  const edges = range(rule.banks - 1, 1).map((bank) => left + bank * cell - 0.5);
  const lines = edges.map((x) => line(x, top, x, top + touched.length * pitch, "paper"));
  lines.push(line(left, axis, left + ACROSS - 1, axis, "muted"));
  /** @type {Scene["labels"]} */
  const labels = [
    [left - 4, 11, say("axis.byte"), "muted", "end"],
    [left - 6, axis - 5, say("axis.bank"), "muted", "end"],
    [left - 4, bottom, `× ${wavefronts}`, verdict, "end"],
  ];
  for (let row = 0; row < touched.length; row += touched.length > 8 ? 4 : 2)
    labels.push([left - 4, top + row * pitch + 8, short(touched[row] * rule.line), "muted", "end"]);
  for (let bank = 0; bank < rule.banks; bank += Math.ceil(rule.banks / 8))
    labels.push([left + (bank + 0.5) * cell - 0.5, axis - 5, `${bank}`, "muted", "middle"]);
  return { width: left + ACROSS, height: bottom + 4, boxes, lines, labels: bare ? [] : labels };
}
