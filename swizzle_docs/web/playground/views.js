// The linked views of the last good analysis: results, both grids, the inspector and the stepper.
/** @import {Analysis} from "../engine/types.js" */
/** @import {Sheet} from "./sheets.js" */
import { IDLE, say } from "../engine/basics.js";
import { accessName, title, verdict } from "../engine/text.js";
import { bytesOf, indexAt } from "../engine/tile.js";
import { control, html, one, part, setText } from "./dom.js";
import { Grid } from "./grid.js";
import { inspect } from "./inspector.js";
import { paint, sheets } from "./sheets.js";
import { Stepper } from "./stepper.js";

const SIDES = ["logical", "physical"];

export class Views {
  /** @type {Analysis | null} */
  analysis = null;
  /** @type {Sheet[]} */
  #sheets = [];
  /** @type {number | null} The element pointed at. */
  #index = null;
  #form;
  #grids;

  /** @param {HTMLElement} form */
  constructor(form) {
    this.#form = form;
    this.stepper = new Stepper(form, () => this.#draw());
    this.#grids = SIDES.map((side, at) => new Grid(part(form, side), (cell) => this.#point(at, cell)));
    one(form, ".sw-tools").addEventListener("input", () => this.#draw());
    const measure = () => {
      for (const grid of this.#grids) grid.measure();
      this.#draw();
    };
    measure();
    // In the next frame, since drawing changes the size that is being observed.
    let width = part(form, SIDES[0]).clientWidth;
    new ResizeObserver(([{ target }]) => {
      if (target.clientWidth !== width) requestAnimationFrame(measure);
      width = target.clientWidth;
    }).observe(part(form, SIDES[0]));
    const themeSwitch = { subtree: true, attributeFilter: ["data-md-color-scheme", "data-bs-theme"] };
    new MutationObserver(measure).observe(document.documentElement, themeSwitch);
  }

  /** Whether the example has an error, so that an older one is shown. */
  get stale() {
    return one(this.#form, ".sw-views").dataset.state === "stale";
  }

  /** @param {Analysis} analysis */
  show(analysis) {
    if (analysis.example.tile.name !== this.analysis?.example.tile.name) this.#index = null;
    this.analysis = analysis;
    this.#sheets = sheets(analysis);
    this.setState("fresh");
    this.#draw();
  }

  /** @param {"fresh" | "stale" | "busy"} state @param {string} [text] */
  setState(state, text) {
    one(this.#form, ".sw-views").dataset.state = state;
    one(this.#form, ".sw-views").hidden = this.stale && !this.analysis;
    if (this.analysis) {
      const { example, layout } = this.analysis;
      const name = [...new Set([title(example), example.tile.name])].join(" · ");
      const facts = { name, gpu: example.gpu.label, bytes: bytesOf(example.tile, layout.storage) };
      text ??= say(state === "stale" ? "play.stale" : "play.status", facts);
    }
    setText(part(this.#form, "status"), text ?? "");
  }

  #draw() {
    const [form, analysis] = [this.#form, this.analysis];
    if (!analysis) return;
    const { access, lit, vector } = this.stepper.show(analysis);
    const [colour, labels] = [control(form, "colour").value, control(form, "labels").checked];
    const [colours, slider] = [paint(analysis, colour), control(form, "zoom")];
    const zoom = Number(slider.value) / Number(slider.max);
    for (const [at, grid] of this.#grids.entries())
      grid.show({ sheet: this.#sheets[at], colours, zoom, labels, lit, vector });
    for (const [at, side] of SIDES.entries()) setText(part(form, `${side}-heading`), this.#sheets[at].heading);
    const cramped = labels && !this.#grids.every((grid) => grid.roomy);
    const key = [say("play.key", { what: say(`play.by-${colour}`) }), ...(cramped ? [say("play.zoom-in")] : [])];
    setText(part(form, "key"), key.join(say("text.gap")));
    this.#showResults(analysis, access);
    const { tile } = analysis.example;
    this.#mark(analysis, this.#index ?? indexAt(tile, Math.min(5, tile.rows - 1), Math.min(3, tile.cols - 1)));
  }

  /** The buttons are reused, so that one keeps the focus. @param {Analysis} analysis @param {number} chosen */
  #showResults({ accesses }, chosen) {
    const list = part(this.#form, "results");
    while (list.children.length > accesses.length) list.lastElementChild?.remove();
    accesses.forEach(({ cost, plain, access }, number) => {
      const card = /** @type {HTMLElement} */ (
        list.children[number] ?? list.appendChild(html("button", { type: "button" }))
      );
      const tone = cost.conflicts ? "sw-bad" : "sw-good";
      const { wavefronts, ideal, conflicts } = cost;
      Object.assign(card.dataset, { wavefronts, ideal, conflicts, plain: plain?.wavefronts ?? "" });
      card.ariaPressed = String(number === chosen);
      card.onclick = () => {
        this.stepper.choose(number);
        this.#draw();
      };
      card.replaceChildren(
        html("strong", { class: tone }, String(cost.wavefronts)),
        html("span", {}, `${accessName(access)} · `, html("b", { class: tone }, verdict(cost))),
        html("span", {}, say("play.result", { ...cost, plain: plain?.wavefronts ?? "–" })),
      );
    });
  }

  /** @param {number} side @param {number} cell */
  #point(side, cell) {
    if (!this.analysis) return;
    const index = this.#sheets[side].indexOf(cell);
    if (index === IDLE) {
      for (const [at, grid] of this.#grids.entries()) grid.mark(at === side ? cell : null);
      setText(part(this.#form, "inspector"), say("play.gap", { offset: cell }));
    } else if (index !== this.#index) {
      this.#mark(this.analysis, index);
      this.#grids[1 - side].reveal();
    }
    this.#index = index === IDLE ? null : index;
  }

  /** @param {Analysis} analysis @param {number} index */
  #mark(analysis, index) {
    for (const [at, grid] of this.#grids.entries()) grid.mark(this.#sheets[at].cellOf(index));
    part(this.#form, "inspector").replaceChildren(...inspect(analysis, index));
  }
}
