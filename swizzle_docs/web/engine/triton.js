// A layout in the simplest of Triton's classes that has it.
/** @import {Layout, Shared, Spelling, Stated, Triton} from "./types.js" */
import { div, log2, model, range } from "./basics.js";
import { lower, spanOf, tma } from "./cute.js";
import { inverse } from "./gf2.js";
import { offsetsUnder } from "./layout.js";
import { gives, recover } from "./spelling.js";
import { columnOf, rowOf } from "./tile.js";
import { fields, fromBases, IDENTITY, swizzler } from "./xor.js";

export const BOX = 256;

/** @type {(value: number) => boolean} */
export const isPower = (value) => value > 0 && !(value & (value - 1));

/** @type {(value: unknown) => string} As Python prints it. */
const listed = (value) => JSON.stringify(value).replaceAll(",", ", ");

/** @type {(layout: Layout, stated: Stated) => Spelling<Shared>} */
export function asTriton(layout, stated) {
  const { tile, offsets } = layout;
  if (tile.size < 1) return { whyNot: "triton-packed" };
  if (!isPower(tile.count)) return { whyNot: "triton-shape" };
  const [used, ranks, powers] = [
    offsets.toSorted(),
    new Int32Array(layout.storage),
    range(log2(tile.count)).map((bit) => 1 << bit),
  ];
  for (let rank = 0; rank < used.length; rank++) ranks[used[rank]] = rank;
  const bases = powers.map((index) => ranks[offsets[index]]);
  const move = swizzler(fromBases(bases));
  if (offsets.some((offset, index) => ranks[offset] !== move(index))) return { whyNot: "triton-linear" };
  const places = listed(inverse(bases).map((index) => [rowOf(tile, index), columnOf(tile, index)]));
  const steps = [1, ...powers.map((rank) => used[rank] - used[rank - 1])];
  const pairs = powers
    .map((interval, at) => [interval, steps[at + 1] - steps[at]])
    .filter(([, padding]) => padding);
  const spread = (/** @type {number} */ rank) =>
    pairs.reduce((sum, [each, padding]) => sum + div(rank, each) * padding, rank);
  if (pairs.some(([, padding]) => !isPower(padding)) || used.some((offset, rank) => offset !== spread(rank)))
    return { whyNot: "triton-padding" };
  if (!pairs.length) {
    const [gluon, ir] = [
      `SharedLinearLayout(offset_bases=${places})`,
      `#ttg.shared_linear<{offset = ${places}}, alignment = 16>`,
    ];
    return { value: swizzled(layout, stated) ?? nvmma(layout) ?? { gluon, ir } };
  }
  if (!bases.every(isPower)) return { whyNot: "triton-mixed" };
  const gluon = `interval_padding_pairs=${listed(pairs)}, offset_bases=${places}, cga_layout=[], shape=[${tile.rows}, ${tile.cols}]`;
  const gaps = pairs.map((pair) => pair.join(":+")).join(", ");
  return {
    value: {
      gluon: `PaddedSharedLayout(${gluon})`,
      ir: `#ttg.padded_shared<[${gaps}] {offset = ${places}, block = []}>`,
    },
  };
}

/** @type {(layout: Layout, stated: Stated) => Shared | null} */
function swizzled(layout, stated) {
  const { tile, stored, offsets } = layout;
  if (tile.strides || tile.panel !== tile.inner) return null;
  const isOwn = stated?.kind === "triton" && [stated.vec, stated.per_phase, stated.max_phase].every(isPower);
  const least = (!isOwn && recover(layout)) || IDENTITY;
  const phase = Math.max(div(1 << fields(least).yLow, tile.inner), 1);
  /** @type {Triton} */
  const rule = isOwn
    ? stated
    : { kind: "triton", vec: 1 << least.base, per_phase: phase, max_phase: 1 << least.bits };
  if (offsetsUnder(tile, lower(rule, tile), stored).some((offset, at) => offset !== offsets[at])) return null;
  const [{ vec, per_phase, max_phase }, order] = [rule, tile.major === "row" ? "[1, 0]" : "[0, 1]"];
  const brief = `vec = ${vec}, perPhase = ${per_phase}, maxPhase = ${max_phase}`;
  const gluon = `SwizzledSharedLayout(vec=${vec}, per_phase=${per_phase}, max_phase=${max_phase}, order=${order})`;
  return { gluon, ir: `#ttg.swizzled_shared<{${brief}, order = ${order}}>`, brief, rule };
}

/** @type {(layout: Layout) => Shared | null} */
function nvmma(layout) {
  const [{ tile }, { modes }] = [layout, model.tma];
  const [bits, flipped] = [tile.size * 8, tile.major !== "row"];
  if (tile.strides || tile.start % 1024 || tile.outer < 8 || bits > 64 || (flipped && tile.outer > BOX))
    return null;
  const mode = Object.keys(modes).find((each) => modes[each].triple[1] === 4 && tile.panel === spanOf(each, tile));
  if (!mode || !gives(tma(mode), layout)) return null;
  const { span } = modes[mode];
  return {
    gluon: `NVMMASharedLayout(swizzle_byte_width=${span}, element_bitwidth=${bits}, transposed=${flipped ? "True" : "False"})`,
    ir: `#ttg.nvmma_shared<{swizzlingByteWidth = ${span}, transposed = ${flipped}, elementBitWidth = ${bits}}>`,
  };
}
