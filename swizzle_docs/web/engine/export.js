// A layout as source code, from the Python package's templates.
/** @import {Analysis, Data, Layout, Modes, Nested} from "./types.js" */
import { spellingsOf } from "./annotated.js";
import { model, say } from "./basics.js";
import { sourceOf } from "./example.js";
import { fold } from "./expression.js";
import { Problem } from "./problems.js";
import { axes } from "./restate.js";
import { COMPARISONS } from "./terms.js";
import { title } from "./text.js";

/** @type {(sign: string, operands: string[], python: boolean) => string} */
function written(sign, operands, python) {
  if (sign === "u") return operands[0];
  const parts = operands.map((text) => (/^\w+$/.test(text) ? text : `(${text})`));
  const [a, b, c] = parts;
  if (sign === "?") return python ? `${b} if ${a} else ${c}` : `${a} ? ${b} : ${c}`;
  const text = parts.length === 1 ? sign[1] + a : parts.join(` ${sign} `);
  return python && COMPARISONS.includes(sign) ? `int(${text})` : text;
}

/** @type {(name: string, modes: Modes) => string[]} */
const stridedTerms = (name, modes) =>
  modes.map(([size, stride], at) => {
    const below = modes.slice(0, at).reduce((product, [each]) => product * each, 1);
    return [name, below > 1 && `/ ${below}`, modes[at + 1] && `% ${size}`, stride !== 1 && `* ${stride}`]
      .filter(Boolean)
      .join(" ");
  });

/** @type {(layout: Layout, python?: boolean) => Data} Named values in order; the last is the physical offset. */
function offsetSteps(
  { tile: { panel, inner, outer, pitch, start, size, major, strides }, swizzle },
  python = false,
) {
  const stored = (/** @type {Data} */ { y, x }) => {
    const [line, along] = major === "row" ? [y, x] : [x, y];
    if (strides) return [...stridedTerms(along, strides[0]), ...stridedTerms(line, strides[1])].join(" + ");
    if (panel === inner) return `${line} * ${pitch} + ${along}`;
    return `(${along} / ${panel} * ${outer} + ${line}) * ${pitch} + ${along} % ${panel}`;
  };
  /** @type {Data} */
  const names = { y: "row", x: "col" };
  const i = stored(names);
  if (swizzle && "target" in swizzle) {
    let moved = fold(
      swizzle.expr,
      (item) => names[item] ?? `${item}`,
      (sign, parts) => written(sign, parts, python),
    );
    if (swizzle.target !== "i") return { moved, offset: stored({ ...names, [swizzle.target]: "moved" }) };
    if (swizzle.onBytes) moved = size < 1 ? `(${moved}) * 2 + i % 2` : `(${moved}) / ${size}`;
    return /\bi\b/.test(moved) ? { i, offset: moved } : { offset: moved };
  }
  if (!swizzle?.terms.length) return { offset: i };
  const name = swizzle.onBytes ? "byte" : "i";
  const terms = swizzle.terms.map(
    ([shift, mask]) => `((${name} & 0x${mask.toString(16)}) ${shift < 0 ? "<<" : ">>"} ${Math.abs(shift)})`,
  );
  const xor = [name, ...terms].join(" ^ ");
  if (!swizzle.onBytes) return { i, offset: xor };
  const [from, back] = start ? [`${start} + `, `((${xor}) - ${start})`] : ["", `(${xor})`];
  if (size < 1) return { i, byte: `${from}i / 2`, offset: `${back} * 2 + i % 2` };
  return { byte: `${from}(${i}) * ${size}`, offset: `${back} / ${size}` };
}

/** @type {(layout: Layout) => string} */
export const cExpression = (layout) =>
  Object.entries(offsetSteps(layout))
    .map((step) => step.join(" = "))
    .join("; ");

/** @type {(layout: Layout, python: boolean) => string} */
function functionBody(layout, python) {
  const [indent, declare, end] = python ? ["    ", "", ""] : ["  ", "const int ", ";"];
  const lines = Object.entries(offsetSteps(layout, python)).map(
    ([name, value]) => `${indent}${name === "offset" ? "return" : `${declare}${name} =`} ${value}${end}`,
  );
  return lines.join("\n").replaceAll("/", python ? "//" : "/");
}

/** @type {(nested: Nested, kind: string) => string} */
const typed = (nested, kind) =>
  Array.isArray(nested) ? `${kind}<${nested.map((part) => typed(part, kind)).join(", ")}>` : `Int<${nested}>`;

/** @type {(analysis: Analysis, target: string) => string} Throws where the target cannot express the layout. */
export function exportCode(analysis, target) {
  const [{ example, layout }, spellings] = [analysis, spellingsOf(analysis)];
  const { value, whyNot } = target === "cute" ? spellings.elements : target === "triton" ? spellings.triton : {};
  const key =
    { "triton-shape": "shape", "triton-packed": "dtype", "triton-padding": "padding" }[whyNot ?? ""] ?? "";
  if (whyNot)
    throw new Problem(
      "cannot-export",
      { target, reason: say(`reason.${whyNot}`) },
      key in example.keys ? key : sourceOf(example),
    );
  const [shape, stride] = axes(layout.tile);
  /** @type {Data} */
  const facts = {
    title: `"${title(example).replace(/coding[:=]/g, "coding ")}"`,
    tile: layout.tile.name,
    storage: layout.storage,
    body: functionBody(layout, target === "python"),
    caveat: example.gpu.isa === "nvidia" ? "" : `// ${say("text.cute-caveat", { gpu: example.gpu.label })}\n`,
    shape: typed(shape, "Shape"),
    stride: typed(stride, "Stride"),
    ...value,
  };
  return String(model.templates[target]).replace(/\$\{(\w+)\}/g, (_, name) => facts[name]);
}
