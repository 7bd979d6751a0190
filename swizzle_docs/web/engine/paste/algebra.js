// As much of CuTe's algebra of layouts as shared-memory layouts are built with.
/** @import {Modes, Nested} from "../types.js" */
import { div, model, range } from "../basics.js";
import { Problem } from "../problems.js";
import { printed } from "../restate.js";

/** @typedef {[shape: Nested, stride: Nested]} Strided */

/** @type {(nested: Nested) => number[]} */
export const flat = (nested) => (Array.isArray(nested) ? nested.flatMap(flat) : [nested]);

/** @type {(layout: Strided) => number} */
export const sizeOf = ([shape]) => flat(shape).reduce((a, b) => a * b, 1);

/** @type {(layout: Strided) => Modes} As few as give the same offsets. */
export function modesOf([shape, stride]) {
  const [modes, strides] = [/** @type {Modes} */ ([]), flat(stride)];
  for (const [at, size] of flat(shape).entries()) {
    const last = modes.at(-1);
    if (last && last[0] * last[1] === strides[at]) last[0] *= size;
    else if (size > 1) modes.push([size, strides[at]]);
  }
  return modes;
}

/** @type {(modes: Modes) => Strided} */
export const stridedOf = (modes) =>
  modes[1] ? joined(modes.map(([size, stride]) => [size, stride])) : [modes[0]?.[0] ?? 1, modes[0]?.[1] ?? 0];

/** @type {(layout: Strided) => Strided[]} */
export const rankModes = ([shape, stride]) =>
  Array.isArray(shape) && Array.isArray(stride) ? shape.map((part, at) => [part, stride[at]]) : [[shape, stride]];

/** @type {(modes: Strided[]) => Strided} */
export const joined = (modes) => [modes.map(([shape]) => shape), modes.map(([, stride]) => stride)];

/** @type {(layout: Strided) => number} */
export const cosize = (layout) => modesOf(layout).reduce((sum, [size, stride]) => sum + (size - 1) * stride, 1);

/** @type {(nested: Nested, leaves: number[]) => Nested} It uses the leaves up. */
const like = (nested, leaves) =>
  Array.isArray(nested) ? nested.map((part) => like(part, leaves)) : Number(leaves.shift());

/** @type {(first: Nested, second: Nested) => Problem} */
const unlike = (first, second) =>
  new Problem("layout-congruent", { first: printed(first), second: printed(second) });

/** @type {(nested: Nested, over: Nested) => number[]} One for each leaf of `over`. */
function spread(nested, over) {
  if (!Array.isArray(nested)) return flat(over).fill(nested);
  if (!Array.isArray(over) || nested.length !== over.length) throw unlike(over, nested);
  return nested.flatMap((part, at) => spread(part, over[at]));
}

/** @type {(layout: Strided) => Strided} */
export function checked(layout) {
  const [shape, stride] = layout;
  if (spread(stride, shape).length !== flat(stride).length) throw unlike(shape, stride);
  if (Math.min(...flat(shape)) < 1 || Math.min(...flat(stride)) < 0) throw new Problem("layout-sizes");
  if (Math.max(sizeOf(layout), cosize(layout)) > model.limits.start)
    throw new Problem("layout-large", { limit: model.limits.elements });
  return layout;
}

/** @type {(shape: Nested, order?: Nested) => Strided} With no gaps: the lowest of `order` is fastest. */
export function ordered(shape, order = 0) {
  const [sizes, ranks, strides] = [flat(shape), spread(order, shape), flat(shape)];
  let step = 1;
  for (const at of range(sizes.length).sort((a, b) => ranks[a] - ranks[b]))
    [strides[at], step] = [step, Math.min(step * sizes[at], 2 * model.limits.start)];
  return checked([shape, like(shape, strides)]);
}

/** @type {(shape: Nested) => Strided} */
export const rowMajor = (shape) => ordered(shape, like(shape, range(flat(shape).length).reverse()));

/** @type {(outer: Strided, inner: Strided) => Strided} outer(inner(c)), in the shape of `inner`. */
export function composed(outer, inner) {
  let [left, skip] = inner;
  if (Array.isArray(left) || Array.isArray(skip))
    return checked(joined(rankModes(inner).map((mode) => composed(outer, mode))));
  const [modes, found] = [modesOf(outer), /** @type {Modes} */ ([])];
  const [, last] = modes.pop() ?? [1, 0];
  for (const [size, stride] of skip ? modes : []) {
    const room = Math.max(div(size, skip), 1);
    if (left > 1 && ((size % skip && skip % size) || (left > room && left % room)))
      throw new Problem("layout-divide", { first: printed(outer[0]), second: inner.map(printed).join(":") });
    found.push([Math.min(room, left), skip * stride]);
    left = Math.max(div(left, room), 1);
    skip = Math.max(div(skip, size), 1);
  }
  return stridedOf(modesOf(stridedOf([...found, [left, skip * last]])));
}

/** @type {(atom: Strided, shape: Nested, order?: Nested) => Strided} CuTe's tile_to_shape. */
export function tiled(atom, shape, order = 0) {
  const [sizes, own] = [
    (Array.isArray(shape) ? shape : [shape]).map((part) => sizeOf([part, 0])),
    rankModes(atom),
  ];
  const modes = sizes.map((_, at) => own[at] ?? [1, 0]);
  if (own.length > sizes.length || sizes.some((size, at) => size % sizeOf(modes[at])))
    throw new Problem("layout-divide", { first: printed(shape), second: printed(atom[0]) });
  const copies = rankModes(
    ordered(
      sizes.map((size, at) => size / sizeOf(modes[at])),
      order,
    ),
  );
  const gaps = [];
  let covered = 1;
  for (const [size, stride] of modesOf(atom)
    .filter((mode) => mode[1])
    .sort((a, b) => a[1] - b[1])) {
    gaps.push([Math.max(div(stride, covered), 1), covered]);
    covered = size * stride;
  }
  const rest = stridedOf([...gaps, [div(model.limits.start, covered) + 2, covered]]);
  return checked(joined(modes.map((mode, at) => joined([mode, composed(rest, copies[at])]))));
}
