// The first view: an instruction's lanes on the tile, their queue, and one element's bits. Each picks for all three.
/** @import {Sight, Stage} from "./stage.js" */

import { one, part, setProperties, setText } from "../common/dom.js";
import { translate } from "../common/site.js";
import { IDENTITY, tripleSwizzle } from "../fast/layout.js";
import { address, columnOf, indexAt, rowOf } from "../fast/tile.js";
import { bitsPanel } from "../figures/bits.js";
import { Easel, onRestyle } from "../figures/canvas.js";
import { cause } from "../figures/cause.js";
import { lanesScene } from "../figures/lanes.js";
import { queueScene } from "../figures/queue.js";
import { ARROWS, GUTTER } from "../figures/scene.js";
import { pickedText } from "./stage.js";

const [QUEUE_ROWS, BITS_HEIGHT] = [8, 180]; // the queue stands in for the bit diagram's row of banks

export class Figures {
  #box;
  #stage;
  #easels;

  /** @param {HTMLElement} box @param {Stage} stage */
  constructor(box, stage) {
    const [tile, queue, bits] = ["tile", "queue", "bits"].map((name) => new Easel(one(part(box, name), "canvas")));
    this.#box = box;
    this.#stage = stage;
    this.#easels = { tile, queue, bits };
    /** @type {(easel: Easel, elementAt: (value: number, sight: Sight) => number, hovers: boolean) => void} */
    const wire = (easel, elementAt, hovers) => {
      const point = (/** @type {MouseEvent} */ event) => {
        const [value, { sight }, pressed] = [easel.at(event), stage, event.type === "click"];
        easel.canvas.classList.toggle("sw-pointing", value !== undefined);
        if (!sight || value === undefined || !(pressed || hovers)) return;
        const index = elementAt(value, sight);
        if (pressed ? index >= 0 : sight.served.laneAccesses.some((turn) => turn.element === index))
          stage.pick(index, pressed);
      };
      easel.canvas.onclick = easel.canvas.onpointermove = point;
      easel.canvas.onkeydown = (event) => {
        if (!(event.key in ARROWS) || event.altKey || !stage.sight) return;
        event.preventDefault();
        stage.pick((easel === tile ? nextCell : nextLane)(stage.sight, ARROWS[event.key]), true);
      };
    };
    wire(tile, (index) => index, true);
    wire(
      queue,
      (lane, { each, number, served }) => each.lanes[number * served.rule.phaseOfLane.length + lane],
      true,
    );
    wire(bits, flipped, false);
    onRestyle(box, () => {
      for (const easel of Object.values(this.#easels)) easel.measure();
      if (stage.sight && !box.hidden) this.#draw(stage.sight);
    });
  }

  show() {
    this.#stage.watch(this.#draw);
  }

  /** @param {Sight} sight */
  #draw = (sight) => {
    const [{ served, each, layout, swizzle, index, picked, phase, laneAccesses, now }, { tile, queue, bits }] = [
      sight,
      this.#easels,
    ];
    const [{ rule }, { vector }] = [served, each.access];
    /** @type {(name: string, heading: string, colour: string) => void} */
    const head = (name, heading, colour) => {
      setText(one(part(this.#box, name), "p"), heading);
      setProperties(one(part(this.#box, name), "p"), { className: `sw-heading sw-${colour}` });
    };
    const asks = lanesScene(served, vector, { phase, now, index }, tile.room);
    head("tile", translate("stage.asks", asks), "ink");
    tile.show(asks.scene, translate("stage.asks-alt", layout.tile));

    const [own, count] = [
      { ...served, laneAccesses, costliest: laneAccesses },
      new Set(laneAccesses.map((turn) => turn.wavefront)).size,
    ];
    const [colour, why] = [count > 1 ? "bad" : "good", cause(own)];
    const params = { name: sight.name, count, ideal: 1, phase: phase + 1 };
    const heading = translate(served.ideal > 1 ? "figure.phase-heading" : `figure.heading-${colour}`, params);
    const columns =
      2 ** Math.floor(Math.log2((queue.room - GUTTER) / (rule.unitBytes > rule.bankBytes ? 32 : 16)));
    const look = { picked: picked?.lane, now, columns, depth: QUEUE_ROWS };
    head("queue", heading, colour);
    queue.show(
      queueScene(own, why, colour, queue.room, look),
      translate("figure.queue-alt", { heading, cause: why }),
    );

    const varied = laneAccesses.reduce(
      (mask, turn) => mask | (layout.stored[turn.element] ^ layout.stored[laneAccesses[0].element]),
      0,
    );
    const roomy = { ...layout.tile, storage: Math.max(layout.storage, layout.tile.storage) };
    const bare = { varied, landed: swizzle ? undefined : layout.offsets[index] };
    const { scene, alt } = bitsPanel(roomy, rule, swizzle ?? tripleSwizzle(IDENTITY), index, true, bare);
    const text = pickedText(sight, rule);
    bits.show(Object.assign(scene, { height: BITS_HEIGHT, chips: [] }), swizzle?.triple.bits ? alt : text);
    setText(part(this.#box, "picked"), text);
  };
}

/** @type {(sight: Sight, move: number[]) => number} */
function nextCell({ layout: { tile }, each: { access }, index }, [down, along]) {
  const [high, wide] = tile.major === "row" ? [1, access.vector] : [access.vector, 1];
  // A single row is drawn folded.
  const fold = tile.rows === 1 ? (down * access.rule.bankRowBytes) / tile.elementBytes : 0;
  const [y, x] = [rowOf(tile, index) + (fold ? 0 : down * high), columnOf(tile, index) + along * wide + fold];
  return y >= 0 && y < tile.rows && x >= 0 && x < tile.cols ? indexAt(tile, y, x) : index;
}

/** @type {(sight: Sight, move: number[]) => number} Lanes that ask for the same are passed over. */
function nextLane({ served: { laneAccesses }, picked }, [down, along]) {
  const elements = [...new Set(laneAccesses.toSorted((a, b) => a.lane - b.lane).map((turn) => turn.element))];
  const at = picked ? elements.indexOf(picked.element) + down + along : 0;
  return elements[Math.min(Math.max(at, 0), elements.length - 1)];
}

/** @type {(bit: number, sight: Sight) => number} The element whose offset differs in that bit, or -1. */
function flipped(bit, { layout: { tile, stored }, swizzle, index }) {
  if (!swizzle?.onBytes) return stored.indexOf(stored[index] ^ (1 << bit));
  return stored.indexOf(((address(tile, stored[index]) ^ (1 << bit)) - tile.start) / tile.elementBytes);
}
