// The grid in which the reader wires row bits into bank bits. plugin/directives/wiring.py draws it as it first stands.
/** @import {Data, Schedule} from "../engine/types.js" */
import { price } from "../engine/analysis.js";
import { log2, range, say } from "../engine/basics.js";
import { schedule } from "../engine/cost.js";
import { readExample, toData } from "../engine/example.js";
import { accessName } from "../engine/text.js";
import { one, setText } from "../playground/dom.js";
import { toHash } from "../playground/link.js";
import { queuePanel } from "./queue.js";
import { showStatus } from "./status.js";
import { Board } from "./svg.js";

export class Wiring {
  /** @type {Data} */
  #spec;
  #root;
  #board;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#board = new Board(one(root, ".sw-panels"));
    this.#spec = JSON.parse(root.dataset.spec ?? "");
  }

  handle() {
    const [root, { names }] = [this.#root, this.#spec];
    const bases = range(names.length).map((bit) => 1 << bit);
    for (const { name, value, checked } of root.querySelectorAll("input"))
      if (checked) bases[Number(name)] ^= Number(value);
    const example = readExample({ ...this.#spec.example, swizzle: { bases } });
    const { layout, accesses } = price(example);
    /** @type {(has: (bit: number) => number) => string[]} Highest first. */
    const named = (has) =>
      names.filter((/** @type {string} */ _, /** @type {number} */ at) => has(names.length - 1 - at));
    for (const cell of root.querySelectorAll("td")) {
      const { bit, difference } = cell.dataset;
      if (bit) setText(cell, `= ${named((each) => (bases[each] >> Number(bit)) & 1).join(" ^ ")}`);
      if (!difference) continue;
      const changed = range(log2(example.tile.cols)).filter(
        (each) => (layout.offsets[Number(difference)] >> each) & 1,
      );
      setText(cell, `→ ${say("wires.changed", { bits: changed.reverse().join(", "), none: !changed.length })}`);
      cell.classList.toggle("sw-bad", !changed.length);
    }
    /** @type {(served: Schedule, name: string) => string[]} The first two lanes that meet, if any do. */
    const blind = ({ turns }, name) =>
      turns
        .flatMap((second) =>
          turns
            .filter(
              (first) =>
                first.bank === second.bank && first.phase === second.phase && first.wavefront < second.wavefront,
            )
            .map((first) => {
              const bits = named((each) => ((first.element ^ second.element) >> each) & 1).join(", ");
              return say("wires.blind", { name, first: first.lane, second: second.lane, bits });
            }),
        )
        .slice(0, 1);
    const drawn = accesses.map((each) => ({ served: schedule(layout, each, 0), name: accessName(each.access) }));
    const text = drawn.flatMap(({ served, name }) => blind(served, name)).join(say("text.gap"));
    this.#board.show(drawn.map(({ served, name }) => queuePanel(served, { name })));
    showStatus(root, text || say("wires.free"), text ? "bad" : "good");
    /** @type {HTMLAnchorElement} */ (one(root, "figcaption a")).hash = toHash(toData(example));
  }
}
