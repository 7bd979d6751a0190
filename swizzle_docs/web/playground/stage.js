// What the pictures share: the layout on show, the player's position, and the picked element.
/** @import {Data} from "../common/site.js" */
/** @import {Analysis, BankRule, Gpu, LaneAccess, Layout, Swizzle, Triple, TripleSwizzle} from "../fast/types.js" */
/** @import {Fix} from "../python/answers.js" */
/** @import {Status} from "./status.js" */
/** @import {Position} from "./player.js" */
import { part, setProperties } from "../common/dom.js";
import { div } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { mainAccess } from "../fast/analysis.js";
import { takes } from "../fast/instructions.js";
import { IDENTITY, place, tripleSwizzle } from "../fast/layout.js";
import { address, bankAt, elementName, makeTile } from "../fast/tile.js";
import { layoutName } from "../figures/names.js";
import { Figures } from "./figures.js";
import { Player } from "./player.js";

/**
 * What a view draws, beside the player's position.
 * @typedef {object} Subject
 * @property {Analysis} analysis
 * @property {Layout} layout The analysis's own, or that of a fix in preview.
 * @property {string} name The layout's.
 * @property {TripleSwizzle | null} swizzle Null where no triple is known to give the layout.
 * @property {number} index The picked element.
 * @property {LaneAccess} [picked] The lane that asks for it.
 */
/** @typedef {Position & Subject} Sight All that a view draws. */

const USUAL_LANE = 5; // it has bits set, so that the XOR has something to show

/**
 * Says where the picked element lands.
 * @param {Sight} sight
 * @param {BankRule | Gpu} banks Some instructions see fewer banks than their GPU has.
 */
export function pickedText({ layout: { tile, stored, offsets }, swizzle, index, picked }, banks) {
  const operandOf = (/** @type {number} */ offset) => (swizzle?.onBytes ? address(tile, offset) : offset);
  return translate("stage.element", {
    element: elementName(tile, index),
    kind: translate(swizzle?.onBytes ? "figure.address" : "figure.offset"),
    before: operandOf(stored[index]),
    after: offsets[index] !== stored[index] && `${operandOf(offsets[index])}`,
    bank: bankAt(tile, offsets[index], banks),
    lane: picked && `L${picked.lane}`,
  });
}

/** @type {(swizzle: Swizzle, equivalent?: Triple | null) => TripleSwizzle | null} For the bit diagram. */
function asTriple(swizzle, equivalent) {
  if (swizzle?.kind === "triple" && swizzle.triple.bits) return swizzle;
  if (!swizzle || swizzle.kind === "triple") return tripleSwizzle(IDENTITY);
  return equivalent ? tripleSwizzle(equivalent) : null;
}

export class Stage {
  /** @type {Sight | undefined} */
  sight;
  /** @type {Analysis | undefined} */
  #analysis;
  /** @type {Triple | null | undefined} The one that Python found to give the layout. */
  #triple;
  #accessNumber = 0;
  /** @type {Data | undefined} */
  #draft;
  /** What the access on show asks for, as text to compare. */
  #accessKey = "";
  #isFresh = false;
  /** @type {{fix: Fix, layout: Layout} | undefined} */
  #preview;
  /** @type {number | undefined} */
  #pickedIndex;
  /** @type {((sight: Sight) => void) | null} */
  #watcher = null;
  #root;
  #player;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#player = new Player(part(root, "player"), () => {
      this.#pickedIndex = undefined;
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
  show({ state, draft, analysis, examination, chosen, isBriefWait }) {
    // TMA has no lanes, so another access is drawn in its place.
    const keepsChosen = !analysis || analysis.accesses[chosen]?.access.isCounted;
    const number = keepsChosen ? chosen : mainAccess(analysis);
    const hasLanes = Boolean(analysis?.accesses[number].access.isCounted);
    this.#isFresh = state === "fresh" && hasLanes;
    this.#root.toggleAttribute("data-blank", !hasLanes);
    const isBrieflyBusy = isBriefWait && state === "busy";
    if (!isBrieflyBusy) {
      for (const name of ["player", "lanes", "whole"])
        setProperties(part(this.#root, name), { inert: !this.#isFresh });
    }
    // Python's answer to the same draft must not stop what the reader is playing.
    if (draft !== this.#draft || number !== this.#accessNumber || !this.#isFresh) this.#player.go();
    this.#draft = draft;
    if (!this.#isFresh || !analysis) return;

    const { tile } = analysis.layout;
    const accessKey = JSON.stringify([tile.name, tile.major, analysis.example.gpu.label, draft.accesses[number]]);
    if (accessKey !== this.#accessKey) {
      this.#player.go({});
      this.#pickedIndex = undefined;
    }
    this.#accessKey = accessKey;
    this.#analysis = analysis;
    this.#accessNumber = number;
    this.#triple = examination?.result?.triple;
    this.#draw();
  }

  /**
   * Shows a fix's layout in place of the analysis's own, or ends the preview.
   * @param {Fix | undefined} fix
   */
  preview(fix) {
    if (fix === this.#preview?.fix) return;
    this.#preview = fix && this.#isFresh ? { fix, layout: place(makeTile(fix.tile), fix.swizzle) } : undefined;
    this.#root.toggleAttribute("data-preview", Boolean(this.#preview));
    this.#draw();
  }

  /**
   * Picks an element.
   * @param {number} index
   * @param {boolean} seek Whether to turn to an instruction that asks for it.
   * @returns {void}
   */
  pick(index, seek) {
    if (!this.sight || (!seek && index === this.sight.index)) return;
    const { result, instruction, schedule, now, phase } = this.sight;
    const asksForIt = takes(index, result.access.vector);
    const askers = schedule.laneAccesses.filter(({ element }) => asksForIt(element));
    const asker = askers.find((laneAccess) => laneAccess.phase === phase) ?? askers[0];
    const laneElsewhere = seek && !asker ? result.lanes.findIndex(asksForIt) : -1;
    this.#pickedIndex = index;
    if (laneElsewhere >= 0) {
      this.#player.go({ instruction: div(laneElsewhere, schedule.rule.phaseOfLane.length) });
      this.#draw();
      return this.pick(index, true);
    }
    // A pointer that only passes by leaves the player alone.
    const mayMovePlayer = seek || now === undefined;
    if (asker && asker.phase !== phase && mayMovePlayer) this.#player.go({ instruction, phase: asker.phase });
    this.#draw();
  }

  #draw() {
    const analysis = this.#analysis;
    const preview = this.#preview;
    if (!analysis || !this.#watcher) return;
    const layout = preview?.layout ?? analysis.layout;
    const position = this.#player.locate(analysis.accesses[this.#accessNumber], analysis.layout, layout);
    const lit = position.phaseAccesses.filter(
      ({ wavefront }) => position.now === undefined || wavefront === position.now,
    );
    const index = this.#pickedIndex ?? lit[Math.min(USUAL_LANE, lit.length - 1)].element;
    const asksForIt = takes(index, position.result.access.vector);
    const picked = [...lit, ...position.schedule.laneAccesses].find(({ element }) => asksForIt(element));
    const swizzle = preview ? asTriple(preview.fix.swizzle) : asTriple(analysis.example.swizzle, this.#triple);
    const name = preview ? translate("stage.preview", preview.fix) : layoutName(layout);
    this.sight = { ...position, analysis, layout, name, swizzle, index, picked };
    this.#watcher(this.sight);
  }
}
