// Both grids as one SVG file, under the layout and its counts.
/** @import {Attributes} from "../common/dom.js" */
/** @import {Analysis} from "../fast/types.js" */
/** @import {Colouring, Sheet} from "./sheets.js" */

import { svg } from "../common/dom.js";
import { div, range } from "../common/numbers.js";
import { site, translate } from "../common/site.js";
import { IDLE } from "../fast/tile.js";
import { BASELINE_DROP, LABEL_SIZE, LEADING, NOTE_SIZE, textWidth, wrap } from "../figures/scene.js";
import { countText } from "./form.js";
import { colouringOf, inkOn, labelRoom, paintCells, sample, sheets } from "./sheets.js";

const MARGIN = 16;
const GUTTER = 24;
const TEXT_WIDTH = 640;
const TITLE_SIZE = 15;
const TITLE_BASELINE = 24;
const SUMMARY_BASELINE = 44;
const HEADING_BASELINE = 28; // from the end of what stands above
const GRID_TOP = 50; // likewise
const MAX_CELL_SIZE = 20;
const MIN_GRID_SIZE = 16;
const MAX_GRID_SIZE = 1024;

/** Lets the page respond, which the largest tile would otherwise hold up. */
const yieldToPage = () => new Promise((resolve) => setTimeout(resolve));

/** @type {(x: number, y: number, content: string | number, attributes?: Attributes) => SVGElement} */
const text = (x, y, content, attributes) => svg("text", { x, y, ...attributes }, String(content));

/** @type {(analysis: Analysis, swizzleText: string, colourBy: string) => string[]} */
function summaryLines({ example, layout: { tile }, accesses }, swizzleText, colourBy) {
  return [
    translate("stage.stored", {
      tile: tile.name,
      swizzle: swizzleText || translate("text.none"),
      padding: tile.padding,
      start: tile.start,
      major: tile.major !== "row",
      panel: tile.panel < tile.inner && tile.panel,
    }),
    translate("text.predicted-for", { gpu: example.gpu.label }),
    ...accesses.filter(({ cost }) => cost.total).map((result) => `${result.access.name} · ${countText(result)}`),
    translate("stage.colours", { what: translate(`stage.by-${colourBy}`) }),
  ].flatMap((sentence) => wrap(sentence, TEXT_WIDTH));
}

/** @type {(group: SVGElement, sheet: Sheet, cellSize: number) => void} */
function numberAxes(group, { rows, cols }, cellSize) {
  for (const row of range(rows))
    group.append(text(-4, (row + 0.5) * cellSize + BASELINE_DROP, row, { "text-anchor": "end" }));
  for (let col = 0; col < cols; col += 2) group.append(text((col + 0.5) * cellSize, -4, col));
}

/** @type {(group: SVGElement, sheet: Sheet, colouring: Colouring, cellSize: number) => void} */
function labelCells(group, sheet, colouring, cellSize) {
  for (const cell of range(sheet.cellCount)) {
    const index = sheet.indexOf(cell);
    if (index === IDLE) continue;
    const label = colouring.label(index);
    const x = ((cell % sheet.cols) + 0.5) * cellSize;
    const y = (div(cell, sheet.cols) + 0.5) * cellSize + BASELINE_DROP;
    group.append(text(x, y, label, { fill: inkOn(colouring.tone(label)) }));
  }
}

/**
 * Draws one sheet. Returns its group and its size.
 * @param {Sheet} sheet
 * @param {Colouring} colouring
 * @param {boolean} hasLabels
 * @param {number} top
 */
async function drawGrid(sheet, colouring, hasLabels, top) {
  const { rows, cols } = sheet;
  const cellSize = hasLabels
    ? Math.ceil(labelRoom(colouring.highest)) + 4
    : Math.min(MAX_GRID_SIZE / Math.max(rows, cols), MAX_CELL_SIZE);
  const width = Math.max(cols * cellSize, MIN_GRID_SIZE);
  const height = Math.max(rows * cellSize, MIN_GRID_SIZE);
  await yieldToPage();
  const canvas = paintCells(sheet, colouring, sample(0, rows, MAX_GRID_SIZE), sample(0, cols, MAX_GRID_SIZE));
  await yieldToPage();
  const href = canvas.toDataURL();

  const group = svg("g", { transform: `translate(${MARGIN + GUTTER} ${top})`, "text-anchor": "middle" });
  if (hasLabels) numberAxes(group, sheet, cellSize);
  group.append(
    svg("rect", { width, height, fill: "#ddd" }),
    svg("image", { href, width, height, preserveAspectRatio: "none", style: "image-rendering:pixelated" }),
  );
  if (hasLabels) labelCells(group, sheet, colouring, cellSize);
  return { group, width, height };
}

/**
 * Returns the file's text.
 * @param {Analysis} analysis
 * @param {string} swizzleText Empty where there is no swizzle.
 * @param {string} colourBy
 * @param {boolean} wantsLabels A sheet with too many cells goes without.
 */
export async function picture(analysis, swizzleText, colourBy, wantsLabels) {
  const { example, layout } = analysis;
  const colouring = colouringOf(layout, example.gpu, colourBy);
  const summary = summaryLines(analysis, swizzleText, colourBy);
  const parts = [
    svg("title", {}, example.title),
    svg("rect", { width: "100%", height: "100%", fill: "#fff" }),
    text(MARGIN, TITLE_BASELINE, example.title, { "font-size": TITLE_SIZE }),
    ...summary.map((line, row) =>
      text(MARGIN, SUMMARY_BASELINE + row * LEADING, line, { "font-size": NOTE_SIZE }),
    ),
  ];
  let bottom = SUMMARY_BASELINE + (summary.length - 1) * LEADING;
  let width = Math.max(TEXT_WIDTH, textWidth(example.title, TITLE_SIZE + 1));
  for (const sheet of sheets(layout, example.gpu)) {
    const hasLabels = wantsLabels && sheet.cellCount <= site.maxLabelled;
    const grid = await drawGrid(sheet, colouring, hasLabels, bottom + GRID_TOP);
    parts.push(text(MARGIN, bottom + HEADING_BASELINE, sheet.heading, { "font-size": NOTE_SIZE }), grid.group);
    bottom += GRID_TOP + grid.height;
    width = Math.max(width, GUTTER + grid.width);
  }
  const size = { width: width + 2 * MARGIN, height: bottom + MARGIN };
  const font = { "font-family": "Helvetica,Arial,sans-serif", "font-size": LABEL_SIZE };
  return new XMLSerializer().serializeToString(svg("svg", { ...size, ...font }, ...parts));
}
