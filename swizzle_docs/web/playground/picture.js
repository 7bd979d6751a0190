// Both grids as one SVG file, under the layout and its counts.
/** @import {Analysis} from "../fast/types.js" */

import { svg } from "../common/dom.js";
import { div } from "../common/numbers.js";
import { site, translate } from "../common/site.js";
import { IDLE } from "../fast/tile.js";
import { LEADING, textWidth, wrap } from "../figures/scene.js";
import { inkOn, labelRoom, paint, pixels, sample, sheets } from "./sheets.js";

const MARGIN = 16;
const AXIS = 24;
const WIDTH = 640;

/** The largest tile would otherwise hold the page up. */
const breathe = () => new Promise((done) => setTimeout(done));

/** @type {(analysis: Analysis, swizzle: string, colour: string, labels: boolean) => Promise<string>} */
export async function picture(analysis, swizzle, colour, labels) {
  const { example, layout, accesses } = analysis;
  const colours = paint(layout, example.gpu, colour);
  /** @type {(x: number, y: number, words: string, more?: Record<string, string | number>) => SVGElement} */
  const text = (x, y, words, more) => svg("text", { x, y, ...more }, words);
  const { padding, major, panel, inner, start } = layout.tile;
  const storage = { padding, start, major: major !== "row", panel: panel < inner && panel };
  const lines = [
    translate("stage.stored", { tile: layout.tile.name, swizzle: swizzle || translate("text.none"), ...storage }),
    translate("text.predicted-for", { gpu: example.gpu.label }),
    ...accesses
      .filter(({ cost }) => cost.total)
      .map(({ access, cost }) => `${access.name} · ${translate("play.count-help", cost)}`),
    translate("stage.colours", { what: translate(`stage.by-${colour}`) }),
  ].flatMap((line) => wrap(line, WIDTH));
  const parts = [
    text(MARGIN, 24, example.title, { "font-size": 15 }),
    ...lines.map((line, at) => text(MARGIN, 44 + at * LEADING, line, { "font-size": 13 })),
  ];
  let [top, width] = [26 + lines.length * LEADING, Math.max(WIDTH, textWidth(example.title, 16))];
  for (const sheet of sheets(layout, example.gpu)) {
    const labelled = labels && sheet.cells <= site.maxLabelled;
    const size = labelled
      ? Math.ceil(labelRoom(colours.highest)) + 4
      : Math.min(1024 / Math.max(sheet.rows, sheet.cols), 20);
    const [wide, high] = [sheet.cols, sheet.rows].map((count) => Math.max(count * size, 16));
    await breathe();
    const canvas = pixels(sheet, colours, sample(0, sheet.rows, 1024), sample(0, sheet.cols, 1024));
    await breathe();
    const href = canvas.toDataURL();
    parts.push(text(MARGIN, top + 28, sheet.heading, { "font-size": 13 }));
    const cells = svg("g", { transform: `translate(${MARGIN + AXIS} ${top + 50})`, "text-anchor": "middle" });
    for (const row of labelled ? sample(0, sheet.rows, sheet.rows) : []) {
      cells.append(text(-4, (row + 0.5) * size + 4, String(row), { "text-anchor": "end" }));
    }
    for (let col = 0; labelled && col < sheet.cols; col += 2)
      cells.append(text((col + 0.5) * size, -4, String(col)));
    cells.append(
      svg("rect", { width: wide, height: high, fill: "#ddd" }),
      svg("image", {
        href,
        width: wide,
        height: high,
        preserveAspectRatio: "none",
        style: "image-rendering:pixelated",
      }),
    );
    for (let cell = 0; labelled && cell < sheet.cells; cell++) {
      const index = sheet.indexOf(cell);
      if (index === IDLE) continue;
      const [label, x, y] = [colours.label(index), (cell % sheet.cols) + 0.5, div(cell, sheet.cols) + 0.5];
      cells.append(text(x * size, y * size + 4, String(label), { fill: inkOn(colours.tone(label)) }));
    }
    parts.push(cells);
    [top, width] = [top + 50 + high, Math.max(width, AXIS + wide)];
  }
  const root = svg(
    "svg",
    {
      width: width + 2 * MARGIN,
      height: top + MARGIN,
      "font-family": "Helvetica,Arial,sans-serif",
      "font-size": 11,
    },
    svg("title", {}, example.title),
    svg("rect", { width: "100%", height: "100%", fill: "#fff" }),
    ...parts,
  );
  return new XMLSerializer().serializeToString(root);
}
