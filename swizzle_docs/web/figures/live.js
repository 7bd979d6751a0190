// A figure that the reader handles. plugin/directives/live.py describes it, and draws it as it first stands.
/** @import {Priced, Cute, Data, Example, Schedule} from "../engine/types.js" */
import { price } from "../engine/analysis.js";
import { fill, say } from "../engine/basics.js";
import { schedule } from "../engine/cost.js";
import { readExample, toData } from "../engine/example.js";
import { lowerAccess } from "../engine/lanes.js";
import { problemsOf } from "../engine/problems.js";
import { accessName } from "../engine/text.js";
import { control, one, setText } from "../playground/dom.js";
import { toHash } from "../playground/link.js";
import { Page } from "./cells.js";
import { labPanels } from "./lab.js";
import { BEAT, passText, queuePanel } from "./queue.js";
import { ARROWS } from "./scene.js";
import { showStatus, status } from "./status.js";
import { Board } from "./svg.js";

export class Live {
  /** @type {number | undefined} The wavefront that is being served, while the reader plays or steps. */
  #now;
  #timer = 0;
  /** @type {{change: string, example: Example, analysis: Priced | null, problem: string} | undefined} */
  #last;
  /** @type {Data} */
  #spec;
  #root;
  #board;
  #view;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#board = new Board(one(root, ".sw-panels"));
    this.#view = root.dataset.sw;
    this.#spec = JSON.parse(root.dataset.spec ?? "");
  }

  /** @param {Event} event */
  handle(event) {
    // The first drawing is the slowest, so it is made as the reader draws near.
    if (event.type === "pointerenter" || event.type === "focusin") return this.#last ?? this.#draw();
    if (event instanceof SubmitEvent) return this.#press(event.submitter?.getAttribute("name"));
    if (event.type !== "input" && !this.#pick(event)) return;
    this.#pause();
    this.#now = undefined;
    this.#draw();
  }

  /** The example as the knobs have it. Picking and playing leave it as it is, so its analysis is kept. */
  get #state() {
    const values = [...this.#root.querySelectorAll("input")].map(({ name, value }) => [name, value]);
    const change = fill(JSON.stringify(this.#spec.change), Object.fromEntries(values));
    if (this.#last?.change !== change) {
      const example = readExample({ ...this.#spec.example, ...JSON.parse(change) });
      try {
        this.#last = { change, example, analysis: price(example), problem: "" };
      } catch (error) {
        this.#last = { change, example, analysis: null, problem: problemsOf(error)[0].message };
      }
    }
    return this.#last;
  }

  get #page() {
    const [{ example, analysis }, { access }] = [this.#state, this.#spec];
    const { vector } = analysis?.accesses[access].access ?? lowerAccess(example.keys.accesses[access], example);
    const [y, x] = ["y", "x"].map((name) => Number(control(this.#root, name).value));
    return new Page(example.tile, vector, y, x);
  }

  /** @returns {Schedule[]} As `sides` in figures/queue.py. */
  get #sides() {
    const [{ analysis }, { access, side }] = [this.#state, this.#spec];
    if (!analysis) return [];
    const { layout, plain, accesses } = analysis;
    const [each, changed] = [accesses[access], layout.moved || layout.tile.padding];
    const after = schedule(layout, each, each.shown);
    if (!changed || !each.plain || side === "after") return [after];
    const before = schedule(plain, each, each.plain.telling);
    return side === "before" ? [before] : [before, after];
  }

  /** Moves the picked element for a click or an arrow key on the tile. @param {Event} event */
  #pick(event) {
    const page = this.#page;
    let place = null;
    if (event instanceof KeyboardEvent) {
      const [down, along] = ARROWS[event.key];
      const [y, x] = [page.y + down * page.high, page.x + along * page.wide];
      if (y >= 0 && y < page.tile.rows && x >= 0 && x < page.tile.cols) place = [y, x];
    } else if (event instanceof MouseEvent) {
      const toScene = this.#root.querySelector("svg")?.getScreenCTM()?.inverse();
      place = page.at(new DOMPoint(event.clientX, event.clientY).matrixTransform(toScene));
    }
    if (place) [control(this.#root, "y").value, control(this.#root, "x").value] = place.map(String);
    return place;
  }

  /** @param {string | null | undefined} button */
  #press(button) {
    const playing = this.#timer;
    this.#pause();
    if (button !== "play") return this.#step(button === "back" ? -1 : 1);
    if (playing) return;
    this.#timer = setInterval(() => this.#step(1), BEAT);
    setText(control(this.#root, "play"), say("live.pause"));
    this.#step(1);
  }

  #pause() {
    if (this.#timer) setText(control(this.#root, "play"), say("live.play"));
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  /** Past either end, the figure is at rest again. @param {number} by */
  #step(by) {
    const count = Math.max(0, ...this.#sides.map(({ wavefronts }) => wavefronts));
    const next = (this.#now ?? (by > 0 ? -1 : count)) + by;
    this.#now = next >= 0 && next < count ? next : undefined;
    if (this.#now === undefined) this.#pause();
    this.#draw();
  }

  #draw() {
    const [root, view, now, { example, analysis, problem }] = [this.#root, this.#view, this.#now, this.#state];
    let text = analysis && (view === "lab" || view === "padding") ? status(analysis) : "";
    let panels;
    if (view === "lab" || view === "element") {
      const swizzle = /** @type {Cute} */ (example.swizzle);
      panels = labPanels(analysis, this.#spec.access, swizzle, this.#page, view === "lab");
      if (view === "element") text = panels[1].alt;
    } else {
      const name = analysis && view === "stride" ? accessName(analysis.accesses[0].access) : undefined;
      const sides = this.#sides;
      panels = sides.map((served) => queuePanel(served, { name, now }));
      if (now !== undefined)
        text = passText(
          sides.reduce((a, b) => (b.wavefronts > a.wavefronts ? b : a)),
          now,
        );
    }
    this.#board.show(panels);
    showStatus(root, problem ? say("live.illegal", { problem }) : text, problem ? "bad" : "");
    for (const { name, value } of root.querySelectorAll("input")) setText(one(root, `.sw-knob-${name} b`), value);
    /** @type {HTMLAnchorElement} */ (one(root, "figcaption a")).hash = toHash(toData(example));
  }
}
