// A thread block and its loops, and the names that they give to formulas.
/** @import {Data, Let, Loop, Variables} from "./types.js" */
import { model } from "./basics.js";
import { INT_MAX, node } from "./expression.js";
import { constant } from "./formula.js";
import { Problem, under } from "./problems.js";

export const VARIABLES = ["lane", "step", "tid", "warp"];

/** @type {(name: string, values: Variables[string][]) => Variables} */
const axes = (name, values) => Object.fromEntries(values.map((value, at) => [`${name}.${"xyz"[at]}`, value]));

/** @type {(lanes: number, block?: number[]) => Variables} */
export const constants = (warpSize, block = []) => ({
  ...axes("blockDim", block),
  ...axes("blockIdx", [0, 0, 0]),
  warpSize,
});

/** @type {(lanes: number, block: number[]) => Variables} */
export const variables = (lanes, [x, y, z]) => ({
  ...Object.fromEntries(VARIABLES.map((name) => [name, name])),
  ...axes("threadIdx", [node("%", "tid", x), node("%", node("/", "tid", x), y), node("/", "tid", x * y)]),
  ...constants(lanes, [x, y, z]),
});

/** @type {(stated: Data, lanes: number, defined: Let) => number[]} Its x, y and z. */
export const blockOf = ({ threads }, lanes, defined) =>
  under("threads", () => {
    const [given, most] = [[threads ?? lanes].flat(), model.limits.threads];
    const [x, y = 1, z = 1] = given.map((size) => constant(size, constants(lanes), defined, 1, most));
    if (x * y * z <= most) return [x, y, z];
    throw new Problem("range", { value: `${given.join(" × ")} = ${x * y * z}`, least: 1, most });
  });

/** @type {(stated: Data, known: Variables, defined: Let) => Loop[]} Outermost first. */
export function loopsOf(stated, known, defined) {
  let [steps, limit] = [1, model.limits.steps];
  /** @type {(name: string, given: (number | string)[]) => Loop} */
  function loop(name, given) {
    const bounds = given.map((each) => constant(each, known, defined, -INT_MAX, INT_MAX));
    const [start, stop, stride = 1] = bounds.length > 1 ? bounds : [0, ...bounds];
    const count = stride && Math.ceil((stop - start) / stride);
    if (count < 1) throw new Problem("empty-loop", { bounds: bounds.join(", ") });
    steps *= count;
    if (steps > limit) throw new Problem("too-many-steps", { count: steps, limit });
    return { name, start, stride, count };
  }
  const given = Object.entries(stated.for ?? {});
  return under("for", () => given.map(([name, bounds]) => under(name, () => loop(name, [bounds].flat()))));
}
