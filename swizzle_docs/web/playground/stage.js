// What the pictures share: the layout on show, the player's place, and the picked element.
/** @import {Analysis, Cute, Example, Hardware, Layout, Rule, Turn} from "../engine/types.js" */
/** @import {Cure} from "./offers.js" */
/** @import {Status} from "./main.js" */
/** @import {Spot} from "./player.js" */
import { takes } from "../engine/access.js";
import { focus } from "../engine/analysis.js";
import { spellingsOf } from "../engine/annotated.js";
import { div, say } from "../engine/basics.js";
import { cute, lower } from "../engine/cute.js";
import { place } from "../engine/layout.js";
import { layoutName } from "../engine/text.js";
import { address, bankAt, element } from "../engine/tile.js";
import { IDENTITY } from "../engine/xor.js";
import { part, setProperties } from "./dom.js";
import { Figures } from "./figures.js";
import { cureName } from "./offers.js";
import { Player } from "./player.js";

/**
 * `index` is the picked element, and `picked` the lane that asks for it. `swizzle` is null where no triple gives the layout.
 * @typedef {Spot & {analysis: Analysis, layout: Layout, name: string, swizzle?: Cute | null, index: number, picked?: Turn}} Sight
 */

/** @type {(sight: Sight, banks: Rule | Hardware) => string} Some instructions see fewer banks than their GPU has. */
export function pickedText({ layout, swizzle, index, picked }, banks) {
  const [{ tile }, places] = [layout, [layout.stored[index], layout.offsets[index]]];
  const [before, after] = places.map((place) => (swizzle?.onBytes ? address(tile, place) : place));
  const kind = say(swizzle?.onBytes ? "figure.address" : "figure.offset");
  const bank = bankAt(tile, places[1], banks);
  return say("stage.element", {
    element: element(tile, index),
    kind,
    before,
    after,
    bank,
    lane: picked && `L${picked.lane}`,
  });
}

export class Stage {
  /** @type {Sight | undefined} */
  sight;
  /** @type {Analysis | undefined} */
  #analysis;
  #access = 0;
  #isFresh = false;
  /** @type {{cure: Cure, layout: Layout} | undefined} */
  #preview;
  /** @type {number | undefined} */
  #index;
  /** @type {((sight: Sight) => void) | null} */
  #watcher = null;
  #root;
  #player;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#player = new Player(part(root, "player"), () => {
      this.#index = undefined;
      this.#draw();
    });
    this.figures = new Figures(part(root, "lanes"), this);
  }

  /** @param {((sight: Sight) => void) | null} watcher Draws the view that is open. */
  watch(watcher) {
    if (watcher === this.#watcher) return;
    this.#watcher = watcher;
    this.#player.go();
    this.#draw();
  }

  /** @param {Status} status */
  show({ state, analysis: last, chosen: open }) {
    // TMA has no lanes, so another access is drawn in its place.
    const chosen = last?.accesses[open]?.cost.total ? open : last ? focus(last) : 0;
    const analysis = last?.accesses[chosen].cost.total ? last : undefined;
    this.#isFresh = state === "fresh" && Boolean(analysis);
    for (const name of ["player", "lanes", "whole"])
      setProperties(part(this.#root, name), { inert: !this.#isFresh });
    this.#player.go();
    if (!this.#isFresh || !analysis) return this.#root.toggleAttribute("data-blank", !analysis);
    const subject = (/** @type {Analysis=} */ each, /** @type {number} */ access) =>
      JSON.stringify([
        each?.example.tile.name,
        each?.example.tile.major,
        each?.example.gpu.key,
        each?.accesses[access].access.stated,
      ]);
    if (subject(analysis, chosen) !== subject(this.#analysis, this.#access)) {
      this.#player.go({});
      this.#index = undefined;
    }
    [this.#analysis, this.#access] = [analysis, chosen];
    this.#root.toggleAttribute("data-blank", false);
    this.#draw();
  }

  /** @param {Cure | undefined} cure */
  preview(cure) {
    if (cure === this.#preview?.cure) return;
    const placed = (/** @type {Example} */ { tile, swizzle }) => place(tile, lower(swizzle, tile));
    this.#preview = cure && this.#isFresh ? { cure, layout: placed(cure.example) } : undefined;
    this.#root.toggleAttribute("data-preview", Boolean(this.#preview));
    this.#draw();
  }

  /** Picks an element. With `seek`, it turns to an instruction that asks for it. @param {number} index @param {boolean} seek @returns {void} */
  pick(index, seek) {
    if (!this.sight || (!seek && index === this.sight.index)) return;
    const { each, number, served, now, phase } = this.sight;
    const asks = takes(index, each.access.vector);
    const askers = served.turns.filter((turn) => asks(turn.element));
    const here = askers.find((turn) => turn.phase === phase) ?? askers[0];
    const elsewhere = seek && !here ? each.lanes.findIndex(asks) : -1;
    this.#index = index;
    if (elsewhere >= 0) {
      this.#player.go({ number: div(elsewhere, served.rule.lanes) });
      this.#draw();
      return this.pick(index, true);
    }
    // A pointer that only passes by leaves the player alone.
    if (here && here.phase !== phase && (seek || now === undefined))
      this.#player.go({ number, phase: here.phase });
    this.#draw();
  }

  #draw() {
    const [analysis, preview] = [this.#analysis, this.#preview];
    if (!analysis || !this.#watcher) return;
    const layout = preview?.layout ?? analysis.layout;
    const spot = this.#player.locate(analysis.accesses[this.#access], analysis.layout, layout);
    const turns = spot.turns.filter(({ wavefront }) => (spot.now ?? wavefront) === wavefront);
    // Lane 5 has bits set, so that the XOR has something to show.
    const index = this.#index ?? turns[Math.min(5, turns.length - 1)].element;
    const asks = takes(index, spot.each.access.vector);
    const picked = [...turns, ...spot.served.turns].find((turn) => asks(turn.element));
    const stated = preview ? (preview.cure.example.swizzle ?? cute(IDENTITY)) : analysis.stated;
    const triple = stated?.kind === "cute" || preview ? null : spellingsOf(analysis).elements.value;
    const swizzle =
      stated?.kind === "cute" ? (stated.triple.bits ? stated : cute(IDENTITY)) : triple && cute(triple);
    const name = preview ? say("play.preview", { name: cureName(preview.cure) }) : layoutName(layout);
    this.sight = { ...spot, analysis, layout, name, swizzle, index, picked };
    this.#watcher(this.sight);
  }
}
