// The second view: the whole tile, logical and physical, with the instruction's cells outlined.
/** @import {Layout} from "../fast/types.js" */
/** @import {Status} from "./status.js" */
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
import { colouringOf, sheets } from "./sheets.js";
import { pickedText } from "./stage.js";
import { save } from "./takeaway.js";

const SIDES = ["logical", "physical"];

// A flat sheet takes the whole width.
const MAX_FLAT_ROWS = 16;
const MIN_FLAT_COLS = 33;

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
  /** @type {Sheet[]} One for each side. */
  #sheets = [];
  /** @type {Layout | undefined} */
  #layout;
  /** The settings that the grids were last drawn with, as JSON to compare. */
  #drawnKey = "";
  /** @type {string | undefined} */
  #swizzleText;
  #box;
  #stage;
  #grids;

  /**
   * @param {HTMLElement} box
   * @param {Stage} stage
   */
  constructor(box, stage) {
    this.#box = box;
    this.#stage = stage;
    this.#grids = SIDES.map((name, side) => new Grid(part(box, name), (cell) => this.#point(side, cell)));
    const redraw = () => {
      if (stage.sight && !box.hidden) this.#draw(stage.sight);
    };
    one(box, ".sw-row").addEventListener("input", redraw);
    onRestyle(box, () => {
      for (const grid of this.#grids) grid.measure();
      this.#drawnKey = "";
      redraw();
    });
    control(box, "save-svg").onclick = () => this.#savePicture();
  }

  /** @param {Status} status */
  show(status) {
    this.#swizzleText = swizzleText(status);
    control(this.#box, "save-svg").disabled = this.#swizzleText === undefined;
    this.#stage.watch(this.#draw);
  }

  get #settings() {
    const slider = control(this.#box, "zoom");
    return {
      colourBy: control(this.#box, "colour").value,
      hasLabels: control(this.#box, "labels").checked,
      zoom: Number(slider.value) / Number(slider.max),
    };
  }

  async #savePicture() {
    const analysis = this.#stage.sight?.analysis;
    if (!analysis || this.#swizzleText === undefined) return;
    const { colourBy, hasLabels } = this.#settings;
    save(analysis, "svg", "image/svg+xml", await picture(analysis, this.#swizzleText, colourBy, hasLabels));
  }

  /** @param {Sight} sight */
  #draw = (sight) => {
    this.#updateGrids(sight);
    for (const [side, grid] of this.#grids.entries()) grid.mark(this.#sheets[side].cellOf(sight.index));
    setText(part(this.#box, "pointed"), pickedText(sight, sight.analysis.example.gpu));
  };

  /** @type {(sight: Sight) => void} Redraws them only if they would differ: a moving pointer changes only the mark. */
  #updateGrids({ analysis, layout, name, result, schedule, now }) {
    const { gpu } = analysis.example;
    const { colourBy, hasLabels, zoom } = this.#settings;
    const outlined = schedule.laneAccesses
      .filter(({ wavefront }) => now === undefined || wavefront === now)
      .map(({ element }) => element);
    const options = { zoom, hasLabels, outlined, vector: result.access.vector };
    const key = JSON.stringify([colourBy, options]);
    const isNewLayout = layout !== this.#layout;
    if (!isNewLayout && key === this.#drawnKey) return;
    if (isNewLayout) this.#sheets = sheets(layout, gpu);
    this.#layout = layout;
    this.#drawnKey = key;

    this.#arrangeGrids();
    const colouring = colouringOf(layout, gpu, colourBy);
    for (const [side, grid] of this.#grids.entries())
      grid.show({ sheet: this.#sheets[side], colouring, ...options });
    const [logical, physical] = this.#sheets;
    setText(part(this.#box, "logical-heading"), logical.heading);
    setText(part(this.#box, "physical-heading"), `${physical.heading} · ${name}`);
    const coloursText = translate("stage.colours", { what: translate(`stage.by-${colourBy}`) });
    setText(part(this.#box, "key"), [coloursText, translate("stage.outlined")].join(translate("text.gap")));
  }

  /** Puts the grids side by side, or one above the other if they are flat. */
  #arrangeGrids() {
    const { classList } = one(this.#box, ".sw-grids");
    const isFlat = this.#sheets.every(({ rows, cols }) => rows <= MAX_FLAT_ROWS && cols >= MIN_FLAT_COLS);
    if (isFlat === classList.contains("sw-flat")) return;
    classList.toggle("sw-flat", isFlat);
    for (const grid of this.#grids) grid.measure();
  }

  /** @type {(side: number, cell: number) => void} Picks a cell's element, and shows it on the other side. */
  #point(side, cell) {
    const index = this.#sheets[side].indexOf(cell);
    const otherGrid = this.#grids[1 - side];
    if (index === IDLE) {
      this.#grids[side].mark(cell);
      otherGrid.mark(null);
      setText(part(this.#box, "pointed"), translate("stage.gap", { offset: cell }));
      return;
    }
    // The stage ignores the element that it has already, but a gap may have taken its mark meanwhile.
    const { sight } = this.#stage;
    if (index === sight?.index) this.#draw(sight);
    else this.#stage.pick(index, false);
    otherGrid.reveal();
  }
}
