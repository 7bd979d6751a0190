// The grid in which the reader wires row bits into bank bits. plugin/directives/wiring.py draws it as it first stands.
/** @import {Schedule} from "../fast/types.js" */
/** @import {Data} from "../common/site.js" */

import { one, setText } from "../common/dom.js";
import { log2, range } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { analyse } from "../fast/analysis.js";
import { schedule } from "../fast/cost.js";
import { queuePanel } from "./queue.js";
import { linkToPlayground, showStatus } from "./status.js";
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
    const { layout, accesses } = analyse({ ...this.#spec.example, swizzle: { kind: "bases", bases } });
    /** @type {(has: (bit: number) => number) => string[]} Highest first. */
    const named = (has) =>
      names.filter((/** @type {string} */ _, /** @type {number} */ at) => has(names.length - 1 - at));
    for (const cell of root.querySelectorAll("td")) {
      const { bit, difference } = cell.dataset;
      if (bit) setText(cell, `= ${named((each) => (bases[each] >> Number(bit)) & 1).join(" ^ ")}`);
      if (!difference) continue;
      const changed = range(log2(layout.tile.cols)).filter(
        (each) => (layout.offsets[Number(difference)] >> each) & 1,
      );
      setText(
        cell,
        `→ ${translate("wires.changed", { bits: changed.reverse().join(", "), none: !changed.length })}`,
      );
      cell.classList.toggle("sw-bad", !changed.length);
    }
    /** @type {(served: Schedule, name: string) => string[]} The first two lanes that meet, if any do. */
    const blind = ({ laneAccesses }, name) =>
      laneAccesses
        .flatMap((second) =>
          laneAccesses
            .filter(
              (first) =>
                first.bank === second.bank && first.phase === second.phase && first.wavefront < second.wavefront,
            )
            .map((first) => {
              const bits = named((each) => ((first.element ^ second.element) >> each) & 1).join(", ");
              return translate("wires.blind", { name, first: first.lane, second: second.lane, bits });
            }),
        )
        .slice(0, 1);
    const drawn = accesses.map((each) => ({ served: schedule(layout, each, 0), name: each.access.name }));
    const text = drawn.flatMap(({ served, name }) => blind(served, name)).join(translate("text.gap"));
    this.#board.show(drawn.map(({ served, name }) => queuePanel(served, { name })));
    showStatus(root, text || translate("wires.free"), text ? "bad" : "good");
    linkToPlayground(root, { ...this.#spec.link, swizzle: { bases } });
  }
}
