// CuTe's names, and the tile and swizzle that a CuTe layout stands for.
/** @import {Cute, Pasted} from "../types.js" */
/** @import {Strided} from "./algebra.js" */
/** @import {Call, Calls, Given, Piece} from "./values.js" */
import { log2, model, range } from "../basics.js";
import { cute, isHardware } from "../cute.js";
import { Problem } from "../problems.js";
import { axes, printed } from "../restate.js";
import { tripleText } from "../text.js";
import { makeTile } from "../tile.js";
import { fields } from "../xor.js";
import {
  checked,
  composed,
  cosize,
  joined,
  modesOf,
  ordered,
  rankModes,
  rowMajor,
  sizeOf,
  tiled,
} from "./algebra.js";
import { isPiece } from "./values.js";

const [LEFT, RIGHT] = [
  [undefined, "LayoutLeft", "GenColMajor"],
  ["LayoutRight", "GenRowMajor"],
];

/** @type {(call: Call, value: unknown) => Strided} */
export function plain(call, value) {
  const { layout, triple } = call.piece(value);
  if (!layout || triple) throw call.wrong();
  return layout;
}

/** @type {(call: Call, kind: unknown, type: unknown) => Piece} */
function atom(call, kind, type) {
  const match =
    typeof kind === "string" && kind.match(/^(?:Layout_)?(K|MN)_(?:INTER|SW(32|64|128))(_32B)?(?:_Atom)?$/);
  if (!match) throw call.wrong();
  const [element, span] = [call.element(type), Number(match[2] ?? 16)];
  const [wide, high] = [(span * 8) / element.bits, kind.endsWith("32B_Atom") ? 4 : 8];
  const layout = joined(
    match[1] === "K"
      ? [
          [high, wide],
          [wide, 1],
        ]
      : [
          [wide, 1],
          [high, wide],
        ],
  );
  const triple = match[3] ? { bits: 2, base: 5, shift: 2 } : { bits: log2(span) - 4, base: 4, shift: 3 };
  return { ...element, layout, triple, unit: "bytes", isAtom: true };
}

/** @type {(call: Call, ...parts: unknown[]) => Piece} A swizzle to the left of a pointer acts on its addresses. */
function composition(call, ...parts) {
  /** @type {Piece} */
  const whole = {};
  for (const part of parts) {
    if (typeof part === "number") {
      if (part) throw new Problem("layout-offset", { value: part });
      continue;
    }
    const piece = part === "smem_ptr_flag" ? { isPointer: true } : call.piece(part);
    if (piece.build || (piece.triple && whole.triple) || (whole.layout && (piece.triple || !piece.layout)))
      throw call.wrong();
    /** @type {Piece} */
    const stated = Object.fromEntries(Object.entries(piece).filter(([, value]) => value));
    if (whole.layout && piece.layout)
      Object.assign(stated, { layout: composed(whole.layout, piece.layout), isAtom: false });
    if (whole.triple && piece.isPointer) stated.unit = "bytes";
    else if (whole.isPointer && piece.triple) stated.unit ??= "elements";
    Object.assign(whole, stated);
  }
  const isSource = call.name !== "o" || parts.some((part) => typeof part === "number");
  if (["Swizzle", "Sw"].includes(whole.spelling ?? "") && isSource && whole.layout) whole.unit ||= "elements";
  return whole;
}

/** @type {Calls} */
export const CALLS = {
  layout(call, shape, stride) {
    if (isPiece(shape)) return { layout: checked(joined([plain(call, shape), plain(call, stride)])) };
    const sizes = call.nested(shape);
    if (LEFT.includes(stride) || stride.length === 0) return { layout: ordered(sizes) };
    return { layout: RIGHT.includes(stride) ? rowMajor(sizes) : checked([sizes, call.nested(stride)]) };
  },
  ordered: (call, shape, order) => ({ layout: ordered(call.nested(shape), call.nested(order)) }),
  swizzle(call, bits, base, distance) {
    const most = model.limits.offset_bits;
    const shift = call.number(distance ?? bits, -most, most);
    return {
      triple: { bits: call.number(bits, 0, most), base: call.number(base, 0, most), shift },
      spelling: call.name,
    };
  },
  composition,
  tiled(call, block, shape, order) {
    const [piece, sizes] = [call.piece(block), call.nested(shape)];
    if (!piece.layout) throw call.wrong();
    const reversed = range(Array.isArray(sizes) ? sizes.length : 1).reverse();
    const ranks = LEFT.includes(order) ? 0 : RIGHT.includes(order) ? reversed : call.nested(order);
    return { ...piece, layout: tiled(piece.layout, sizes, ranks), isAtom: false };
  },
  flag: (call, bits, address = 0) => ({ isPointer: true, bits: call.number(bits), start: call.number(address) }),
  pointer(call, ...parts) {
    if (parts[1] !== "smem") throw call.wrong();
    const { triple } = parts.at(-1);
    return { ...call.element(parts[0]), isPointer: true, triple, unit: triple && "bytes" };
  },
  atom: (call, type, major) =>
    atom(call, major === undefined ? call.name : call.name.replace("_", `_${major}_`), type),
  kind: atom,
};

/** @type {(piece: Piece, given: Given, dtype: string) => Pasted} */
export function lower(piece, given, dtype) {
  const [swizzle, size] = [stated(piece, given, dtype), model.types.bits[dtype] / 8];
  const reach = piece.triple ? fields(piece.triple).reach : 0;
  const start = (piece.start ?? 0) % Math.max(1024, 2 ** Math.min(reach, 20));
  const [keys, notes] = [start ? { start } : {}, /** @type {NonNullable<Pasted["notes"]>} */ ([])];
  let whole = piece.layout;
  if (!whole) return { keys, swizzle };
  if (piece.isAtom && given.shape && printed(given.shape) !== printed(whole[0])) {
    notes.push(["atom-repeated", { atom: printed(whole[0]) }]);
    whole = tiled(whole, given.shape);
  }
  const [rows, cols, stages] = axesOf(whole, notes);
  if (stages && sizeOf(stages) > 1) {
    const period = Math.max(2 ** reach / (piece.unit === "bytes" ? size : 1), 16 / size);
    const alike = modesOf(stages).every(([, stride]) => stride % period === 0);
    notes.push(["one-stage", { count: sizeOf(stages) }, alike ? "stages" : "stages-differ"]);
  }
  const stored = storage(rows, cols);
  return { ...stored, keys: { ...keys, ...stored.keys }, swizzle, notes, keepsPadding: true };
}

/** @type {(piece: Piece, given: Given, dtype: string) => Cute | null} */
function stated({ triple, layout, spelling, unit: own }, given, dtype) {
  if (!triple?.bits) return null;
  const unit = own || (spelling === "pycute" && layout && "elements");
  if (unit && (given.unit ?? unit) !== unit)
    throw new Problem("layout-conflict", { key: "unit", value: given.unit, stated: unit });
  if (!(unit || given.unit) && isHardware(triple) && model.types.bits[dtype] !== 8)
    throw new Problem("layout-unit", { triple: tripleText(triple), dtype });
  return cute(triple, (unit || given.unit) === "bytes");
}

/** @type {(whole: Strided, notes: NonNullable<Pasted["notes"]>) => Strided[]} Rows, columns, and any stages. */
function axesOf(whole, notes) {
  const modes = rankModes(whole);
  if (modes.length === 1) return [[1, 0], ...modes];
  const first = rankModes(modes[0]);
  if (first.length > 1 && modes.length > 2 && 2 * sizeOf(whole) <= cosize(whole)) throw new Problem("layout-part");
  if (first.length === 2 && (modes.length === 4 || (modes.length === 3 && modes[1][0] === 1))) {
    modes.splice(0, 3, ...first.map((part, at) => joined([part, modes[at + 1]])));
    notes.push(["mma-modes", { rows: sizeOf(modes[0]), cols: sizeOf(modes[1]) }]);
  }
  if (modes.length > 3) throw new Problem("layout-rank", { rank: modes.length });
  return modes;
}

/** @type {(rows: Strided, cols: Strided) => Pasted} As a major, a panel and a padding, wherever those give the same offsets. */
export function storage(rows, cols) {
  const [both, shape] = [[rows, cols].map(modesOf), [rows, cols].map(sizeOf)];
  const [down, across] = both.map((modes) => Math.min(...modes.map(([, stride]) => stride)));
  const major = down < across ? "column" : "row";
  const [along, lines] = major === "row" ? both.toReversed() : both;
  const [run, unit] = along[0] ?? [1, 1];
  const panel = unit === 1 ? run : 1;
  const padding = Math.max(((lines[0] ?? along[Number(unit === 1)])?.[1] ?? panel) - panel, 0);
  const tile = makeTile({ dtype: "", size: 1, rows: shape[0], cols: shape[1], panel, padding, major, start: 0 });
  const [sizes, steps] = axes(tile);
  if (JSON.stringify(rankModes([sizes, steps]).map(modesOf)) === JSON.stringify(both))
    return { keys: { shape, major, panel, padding } };
  return { keys: { shape, major, panel: tile.inner, padding: 0 }, strides: [along, lines] };
}
