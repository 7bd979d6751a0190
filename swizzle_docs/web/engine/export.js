// A layout as source code, from the Python package's templates.
/** @import {Analysis, Data, Layout, Tile} from "./types.js" */
import { model, say } from "./basics.js";
import { fold } from "./expression.js";
import { Problem } from "./problems.js";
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

/** @type {(layout: Layout, python?: boolean) => Data} Named values in order; the last is the physical offset. */
function offsetSteps({ tile: { panel, inner, outer, pitch, start, size, major }, swizzle }, python = false) {
  const stored = (/** @type {Data} */ { y, x }) => {
    const [line, along] = major === "row" ? [y, x] : [x, y];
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

/** @type {(tile: Tile) => Data} */
function cuteLayout({ outer, inner, pitch, panel, major }) {
  const whole = panel === inner;
  const shape = [`Int<${outer}>`, whole ? `Int<${inner}>` : `Shape<Int<${panel}>, Int<${inner / panel}>>`];
  const stride = [`Int<${pitch}>`, whole ? "Int<1>" : `Stride<Int<1>, Int<${outer * pitch}>>`];
  const join = (/** @type {string[]} */ modes) => (major === "row" ? modes : modes.reverse()).join(", ");
  return { shape: `Shape<${join(shape)}>`, stride: `Stride<${join(stride)}>` };
}

/** @type {(analysis: Analysis, target: string) => string} Throws where the target cannot express the layout. */
export function exportCode({ example, layout, spellings }, target) {
  const { value, whyNot } = target === "cute" ? spellings.elements : target === "triton" ? spellings.triton : {};
  if (whyNot) throw new Problem("cannot-export", { target, reason: say(`reason.${whyNot}`) }, "swizzle");
  /** @type {Data} */
  const facts = {
    title: `"${title(example).replace(/coding[:=]/g, "coding ")}"`,
    tile: layout.tile.name,
    storage: layout.storage,
    body: functionBody(layout, target === "python"),
    order: layout.tile.major === "row" ? "[1, 0]" : "[0, 1]",
    caveat: example.gpu.isa === "nvidia" ? "" : `// ${say("text.cute-caveat", { gpu: example.gpu.label })}\n`,
    ...cuteLayout(layout.tile),
    ...value,
  };
  return String(model.templates[target]).replace(/\$\{(\w+)\}/g, (_, name) => facts[name]);
}
