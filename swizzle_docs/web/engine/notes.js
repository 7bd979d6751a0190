// Remarks on a valid example.
/** @import {Cute, Data, Instructions, Layout, Message, Path, Priced} from "./types.js" */
import { div, IDLE, log2, say } from "./basics.js";
import { costIfLegal, paired } from "./cost.js";
import { cute, isHardware, lower, spanOf, tmaObstacle } from "./cute.js";
import { sourceOf } from "./example.js";
import { place } from "./layout.js";
import { runs, splits } from "./merging.js";
import { givesBytes, holdsPadding, holdsXor } from "./misread.js";
import { unlessRefused } from "./problems.js";
import { asTma } from "./spelling.js";
import { tripleText } from "./text.js";
import { address, element } from "./tile.js";
import { fields } from "./xor.js";

/** @type {(code: string, facts: Data, key?: string, path?: Path) => Message} */
const note = (code, facts, key = code, path = ["swizzle"]) => ({ code, path, message: say(`note.${key}`, facts) });

/** @type {(analysis: Priced) => Generator<Message>} */
export function* notes(analysis) {
  yield* remarks(analysis);
  const [{ layout, stated, accesses }, { gpu }] = [analysis, analysis.example];
  const { tile, offsets, stored } = layout;
  const xor = stated?.kind === "cute" ? stated : null;
  if (stated && !layout.moved) {
    const other = xor && otherOrder(layout, xor, accesses);
    yield note("no-effect", other ?? {}, other ? "no-effect-order" : "no-effect");
  } else if (xor) {
    const { yLow, mask } = fields(xor.triple);
    let seen = 0;
    for (const offset of stored) seen |= xor.onBytes ? address(tile, offset) : offset;
    const used = log2((seen >> yLow) & mask) + 1;
    if (used < xor.triple.bits) yield note("unused-bits", { used, bits: xor.triple.bits });
  }
  const crosses = (/** @type {number} */ offset, /** @type {number} */ at) =>
    div(offset, tile.pitch) !== div(stored[at], tile.pitch);
  const staysInRow = xor && !xor.onBytes && tile.pitch % 2 ** (fields(xor.triple).zLow + xor.triple.bits) === 0;
  const first =
    layout.storage === tile.storage && layout.moved && !staysInRow && !tile.strides
      ? offsets.findIndex(crosses)
      : -1;
  const count = first >= 0 && offsets.filter(crosses).length;
  if (count) yield note("crosses-rows", { count, all: tile.count, element: element(tile, first) });
  const period = xor?.onBytes && xor.triple.bits ? 2 ** fields(xor.triple).reach : 1;
  if (tile.start % period)
    yield note("unaligned-start", { start: tile.start, period, offset: offsets[0] }, undefined, ["start"]);
  const obstacle = xor?.mode && tmaObstacle(xor.mode, tile, gpu);
  if (xor?.mode && obstacle) {
    const facts = { mode: xor.mode, gpu: gpu.label, panel: tile.panel, span: spanOf(xor.mode, tile) };
    yield note("not-tma", facts, `tma-${obstacle}`);
  }
  if (givesBytes(layout)) yield note("looks-like-bytes", tile);
  if (typeof gpu.key !== "string") yield note("assumed-rule", {}, "toy", ["gpu"]);
  for (const [number, each] of accesses.entries()) {
    const claim = gpu.caveats.find((doubt) => touches(doubt, each));
    if (claim)
      yield note("assumed-rule", { number: number + 1, claim: claim.text }, "doubt", ["accesses", number]);
    const harmed = layout.moved && each.plain && each.plain.total < each.cost.total;
    const twice = holdsPadding(tile, each) ? "padded-twice" : harmed && holdsXor(each) && "swizzled-twice";
    if (twice) yield note("counted-twice", { number: number + 1, pitch: tile.pitch }, twice, ["accesses", number]);
  }
  for (const run of runs(tile, gpu, accesses)) {
    const facts = { ...run, numbers: run.numbers.map((at) => at + 1).join(", "), count: run.numbers.length };
    const wording = splits(layout, run, accesses) ? "merge-split" : "merge-whole";
    yield note("may-merge", facts, wording, ["accesses", run.numbers[0]]);
  }
}

/** @type {(analysis: Priced) => string | undefined} Why TMA cannot use this layout, if an access says that it must. */
export const unusable = ({ layout, stated, accesses, example }) =>
  accesses.some(({ cost }) => !cost.total) ? asTma(layout, stated, example.gpu).whyNot : undefined;

/** @type {(analysis: Priced) => Generator<Message>} On how the layout was written. */
function* remarks(analysis) {
  const [{ keys, pasted, swizzle }, { tile }] = [analysis.example, analysis.layout];
  const [path, reason] = [[sourceOf(analysis.example)], unusable(analysis)];
  for (const [code, facts, wording] of pasted?.notes ?? []) yield note(code, facts, wording, path);
  if (reason) yield note("not-tma", { reason: say(`reason.${reason}`) }, "needs-tma", path);
  if (swizzle?.kind !== "cute" || swizzle.onBytes || pasted?.keys.shape) return;
  const [{ bits, base, shift }, triple] = [swizzle.triple, tripleText(swizzle.triple)];
  if (isHardware(swizzle.triple) && tile.size !== 1 && !pasted && !keys.swizzle.unit)
    yield note("maybe-bytes", { triple }, undefined, path);
  const [isAtoms, every] = [
    bits > 0 && bits <= shift && shift <= Math.max(bits, 3) && tile.outer > 1 && !tile.strides,
    2 ** (base + shift),
  ];
  if (isAtoms && tile.pitch > every && tile.pitch % every === 0)
    yield note("atom-width", { triple, width: 2 ** (base + bits), pitch: tile.pitch }, undefined, path);
}

/** The triple with bits and base exchanged, where that is legal and moves something.
 * @param {Layout} layout @param {Cute} stated @param {Instructions[]} accesses */
function otherOrder({ tile }, { triple, onBytes }, accesses) {
  const other = { ...triple, bits: triple.base, base: triple.bits };
  const trial = unlessRefused(() => place(tile, lower(cute(other, onBytes), tile)));
  return trial?.moved && accesses.every((each) => costIfLegal(trial, each)) ? other : null;
}

/** @type {(doubt: Data, instructions: Instructions) => boolean} */
function touches({ kinds, bytes, lanes: count, when }, { access: { op, rule }, lanes }) {
  if (!kinds.includes(op.kind) || bytes?.includes(rule.width) === false || (count ?? op.lanes) !== op.lanes)
    return false;
  for (let at = 0; when && at < lanes.length; at += rule.lanes) {
    const row = lanes.subarray(at, at + rule.lanes);
    const active = row.filter((index) => index !== IDLE);
    if (when.includes("repeats") && new Set(active).size < active.length) return true;
    if (when.includes("pairs") && active.length > 1 && paired(row)) return true;
  }
  return !when;
}
