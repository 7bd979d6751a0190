// The second view: the whole tile, logical and physical, with the instruction's cells outlined.
/** @import {Layout} from "../fast/types.js" */
/** @import {Status} from "./bench.js" */
/** @import {Sheet} from "./sheets.js" */
/** @import {Sight, Stage} from "./stage.js" */

import { control, one, part, setText } from "../common/dom.js";
import { translate } from "../common/site.js";
import { IDENTITY } from "../fast/layout.js";
import { IDLE } from "../fast/tile.js";
import { onRestyle } from "../figures/canvas.js";
import { tripleText } from "../figures/names.js";
import { Grid } from "./grid.js";
import { picture } from "./picture.js";
import { paint, sheets } from "./sheets.js";
import { pickedText } from "./stage.js";
import { save } from "./takeaway.js";

const SIDES = ["logical", "physical"];

/** @type {(status: Status) => string | undefined} For the saved picture. Only a triple's can be had without Python. */
function swizzleText({ state, analysis, examination }) {
  if (state !== "fresh" || !analysis) return undefined;
  const { swizzle, tile } = analysis.example;
  const statedTriple = swizzle?.kind === "triple" && !swizzle.onBytes ? swizzle.triple : undefined;
  const triple = swizzle ? (examination?.result?.triple ?? statedTriple) : IDENTITY;
  if (!triple || tile.strides) return examination?.result?.expression;
  return triple.bits ? tripleText(triple) : "";
}

export class Whole {
  /** @type {Sheet[]} */
  #sheets = [];
  /** @type {Layout | undefined} */
  #layout;
  #drawn = "";
  /** @type {string | undefined} */
  #swizzleText;
  #box;
  #stage;
  #grids;

  /** @param {HTMLElement} box @param {Stage} stage */
  constructor(box, stage) {
    this.#box = box;
    this.#stage = stage;
    this.#grids = SIDES.map((side, at) => new Grid(part(box, side), (cell) => this.#point(at, cell)));
    const redraw = () => stage.sight && !box.hidden && this.#draw(stage.sight);
    one(box, ".sw-row").addEventListener("input", redraw);
    onRestyle(box, () => {
      for (const grid of this.#grids) grid.measure();
      this.#drawn = "";
      redraw();
    });
    control(box, "save-svg").onclick = async () => {
      const analysis = stage.sight?.analysis;
      if (!analysis || this.#swizzleText === undefined) return;
      const colour = control(box, "colour").value;
      const text = await picture(analysis, this.#swizzleText, colour, control(box, "labels").checked);
      save(analysis, "svg", "image/svg+xml", text);
    };
  }

  /** @param {Status} status */
  show(status) {
    this.#swizzleText = swizzleText(status);
    control(this.#box, "save-svg").disabled = this.#swizzleText === undefined;
    this.#stage.watch(this.#draw);
  }

  /** @param {Sight} sight */
  #draw = (sight) => {
    const [box, { layout, served, now, each }, { gpu }] = [this.#box, sight, sight.analysis.example];
    const [colour, labels, slider] = [
      control(box, "colour").value,
      control(box, "labels").checked,
      control(box, "zoom"),
    ];
    const lit = served.laneAccesses
      .filter(({ wavefront }) => (now ?? wavefront) === wavefront)
      .map((turn) => turn.element);
    const look = { zoom: Number(slider.value) / Number(slider.max), labels, lit, vector: each.access.vector };
    // A moving pointer changes only the mark.
    if (layout !== this.#layout || JSON.stringify([colour, look]) !== this.#drawn) {
      if (layout !== this.#layout) this.#sheets = sheets(layout, gpu);
      [this.#layout, this.#drawn] = [layout, JSON.stringify([colour, look])];
      // A flat tile takes the whole width.
      const [grids, isFlat] = [
        one(box, ".sw-grids"),
        this.#sheets.every(({ rows, cols }) => rows <= 16 && cols > 32),
      ];
      if (grids.matches(".sw-flat") !== grids.classList.toggle("sw-flat", isFlat))
        for (const grid of this.#grids) grid.measure();
      const colours = paint(layout, gpu, colour);
      for (const [at, grid] of this.#grids.entries()) grid.show({ sheet: this.#sheets[at], colours, ...look });
      const headings = [this.#sheets[0].heading, `${this.#sheets[1].heading} · ${sight.name}`];
      for (const [at, side] of SIDES.entries()) setText(part(box, `${side}-heading`), headings[at]);
      const key = [
        translate("stage.colours", { what: translate(`stage.by-${colour}`) }),
        translate("stage.outlined"),
      ];
      setText(part(box, "key"), key.join(translate("text.gap")));
    }
    for (const [at, grid] of this.#grids.entries()) grid.mark(this.#sheets[at].cellOf(sight.index));
    setText(part(box, "pointed"), pickedText(sight, gpu));
  };

  /** @param {number} side @param {number} cell */
  #point(side, cell) {
    const [index, { sight }] = [this.#sheets[side].indexOf(cell), this.#stage];
    if (index === IDLE) {
      for (const [at, grid] of this.#grids.entries()) grid.mark(at === side ? cell : null);
      return setText(part(this.#box, "pointed"), translate("stage.gap", { offset: cell }));
    }
    if (index === sight?.index) this.#draw(sight);
    else this.#stage.pick(index, false);
    this.#grids[1 - side].reveal();
  }
}
