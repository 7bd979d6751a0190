// One element's offset, bit by bit through the XOR.
/** @import {Analysis} from "../engine/types.js" */
import { log2, range, say } from "../engine/basics.js";
import { address, element } from "../engine/tile.js";
import { fields, IDENTITY } from "../engine/xor.js";
import { html } from "./dom.js";
import { bankOf } from "./sheets.js";

/** @type {(analysis: Analysis, index: number) => HTMLElement[]} */
export function inspect({ example, stated: rule, layout, spellings }, index) {
  const { tile } = layout;
  const stated = rule?.kind === "cute" ? rule : null;
  const triple = stated?.triple ?? spellings.elements.value ?? IDENTITY;
  const [stored, offset] = [layout.stored[index], layout.offsets[index]];
  const [before, after, last] = [stored, offset, Math.max(tile.storage, layout.storage) - 1].map((each) =>
    stated?.onBytes ? address(tile, each) : each,
  );
  const { yLow, zLow, reach } = fields(triple);
  const count = Math.max(triple.bits && reach, log2(last) + 1, 1);
  /** @type {(value: number, width: number, role: (bit: number) => string) => HTMLElement} */
  const binary = (value, width, role) => {
    const cells = range(width).map((bit) => html("span", { class: role(bit) }, String((value >> bit) & 1)));
    return html("span", { class: "sw-binary" }, ...cells.reverse());
  };
  const inField = (/** @type {number} */ bit, /** @type {number} */ low) => bit >= low && bit < low + triple.bits;
  const role = (/** @type {number} */ bit) => (inField(bit, yLow) ? "sw-y" : inField(bit, zLow) ? "sw-z" : "");
  /** @type {(value: number, low: number, name: string) => HTMLElement} */
  const field = (value, low, name) => binary(value >> low, triple.bits, () => name);
  const [z, y] = [field(before, zLow, "sw-z"), field(before, yLow, "sw-y")];
  const sum = ["Z ", z, " ^ Y ", y, " = ", field(after, zLow, "sw-z")];
  const facts = { element: element(tile, index), stored, offset, bank: bankOf(layout, example.gpu, index) };
  const kind = stated?.onBytes ? [`${say("figure.address")} `] : [];
  return [
    html("div", {}, say("play.element", facts)),
    html(
      "div",
      { class: "sw-working", "aria-hidden": "true" },
      html("span", {}, ...kind, binary(before, count, role), " → ", binary(after, count, role)),
      html("span", {}, ...(triple.bits ? sum : [])),
    ),
  ];
}
