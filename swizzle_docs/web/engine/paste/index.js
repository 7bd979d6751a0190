// A layout as CuTe, Triton or our own exports write it, lowered to ordinary keys and a swizzle.
/** @import {Data, Let, Pasted} from "../types.js" */
/** @import {Statement} from "./syntax.js" */
/** @import {Given} from "./values.js" */
import { later, model } from "../basics.js";
import { constant, parse } from "../formula.js";
import { resolved } from "../formulas.js";
import { isPasted } from "../keys.js";
import { definitions, resolve } from "../let.js";
import { Problem, problemsOf, under, unlessRefused } from "../problems.js";
import { toAscii } from "../values.js";
import { lanesOf, readCopy } from "./copies.js";
import * as cute from "./cute.js";
import { Scope } from "./evaluate.js";
import { asC, matches, statements, tidied } from "./syntax.js";
import * as triton from "./triton.js";
import { isPiece } from "./values.js";

/** @type {(written: string, given: Given) => Pasted} */
function readLayout(written, given) {
  const text = tidied(written);
  const [found, scope] = [statements(text), new Scope(given)];
  if (matches("function", text)) return asFunction(found, given);
  if (matches("returns", written)) throw new Problem("layout-function");
  const values = found.map((each) => ({ name: each.name, piece: scope.run(each) }));
  const layouts = values.filter(({ piece }) => isPiece(piece) || piece instanceof Error);
  const { name, piece } = layouts.at(-1) ?? values.at(-1) ?? {};
  if (piece instanceof Error) throw piece;
  if (!isPiece(piece) || !(piece.layout || piece.triple || piece.build))
    throw typeof piece === "string" ? new Problem("layout-name", { name: piece }) : new Problem("layout-none");
  const dtype = given.dtype ?? piece.dtype;
  if (!dtype) throw new Problem("layout-needs", { key: "dtype" });
  const own = model.types.bits[dtype];
  if (piece.bits && piece.bits !== own) throw new Problem("layout-type", { bits: piece.bits, dtype, own });
  const pasted = piece.build ? triton.lower(piece, given) : cute.lower(piece, given, dtype);
  const [others, notes] = [scope.spare.slice(0, -1).filter(Boolean).join(", "), pasted.notes ?? []];
  if (scope.spare.length > 1) notes.unshift(["passed-over", { name, others }]);
  return { ...pasted, keys: { ...pasted.keys, dtype }, notes };
}

/** @type {(found: Statement[], given: Given) => Pasted} An offset from `row` and `col`. The last statement gives it. */
function asFunction(found, given) {
  const bare = found.slice(0, -1).find(({ name }) => !name);
  if (bare) throw new Problem("layout-syntax", { token: bare.items[0].text });
  const block = found.slice(0, -1).map(({ lead, name, items }) => `${asC(lead)} ${name} = ${asC(items)};`);
  try {
    const expr = parse(
      asC(found[found.length - 1].items),
      { row: "y", col: "x" },
      resolve(definitions(block.join("")), given.defined),
    );
    return { keys: {}, swizzle: { kind: "formula", remap: { target: "i", expr } } };
  } catch (error) {
    const [{ code, facts }] = problemsOf(error);
    throw new Problem(code, facts);
  }
}

/** @type {(own: Data, said: string[], defined: Let) => Pasted} Any key that the text states too must agree with it. */
function read(own, said, defined) {
  const [key, given] = ["layout" in own ? "layout" : "swizzle", { ...own, major: own.major, defined }];
  const pasted = under(key, () => readLayout(own[key], given));
  if (key === "layout" && said.includes("swizzle") && !["auto", "best"].includes(own.swizzle)) {
    const dtype = pasted.keys.dtype ?? own.dtype;
    const second =
      !pasted.swizzle &&
      isPasted(own.swizzle) &&
      under("swizzle", () => readLayout(own.swizzle, { ...given, dtype }));
    if (pasted.swizzle || (second && `${Object.keys(second.keys)}` !== "dtype"))
      throw new Problem("two-swizzles", {}, "swizzle");
    if (second) pasted.swizzle = second.swizzle;
  }
  for (const name of ["shape", "major", "panel", "padding", "start"].filter(
    (each) => said.includes(each) && each in pasted.keys,
  )) {
    const [value, stated] = [own[name], pasted.keys[name]].map((each) =>
      name === "shape" ? each.join(" × ") : each,
    );
    if (value !== stated)
      throw new Problem(name === "shape" ? "layout-shape" : "layout-conflict", { key: name, value, stated }, name);
  }
  return pasted;
}

/** @type {(draft: Data) => void} Sets the playground's other fields to what its pasted text states. */
function follow(draft) {
  const defined = unlessRefused(() => resolved(draft.let)) ?? new Map();
  const [{ dtype, major }, text] = [draft, toAscii(draft.layout)];
  /** @type {(given: Partial<Given>) => Pasted | null} Any unit will do, since it is asked for afterwards. */
  const tried = (given) =>
    unlessRefused(() => readLayout(text, { major, defined, ...given })) ??
    unlessRefused(() => readLayout(text, { major, defined, unit: "bytes", ...given }));
  const shape = [draft.rows, draft.cols].map(
    (size) => unlessRefused(() => constant(`${size}`, {}, defined, 1, 1 << 20)) ?? 1,
  );
  // The reader's own type and shape stay where they fit. Of the types, only the size matters.
  const types = [dtype, undefined, "half", "int8", "float", "double", "fp4"];
  const found = types.flatMap((each) =>
    [shape, undefined].flatMap((size) => tried({ dtype: each, shape: size }) ?? []),
  )[0];
  if (!found) return;
  const { shape: [rows, cols] = shape, panel, padding: _, ...stated } = found.keys;
  Object.assign(
    draft,
    stated,
    `${[rows, cols]}` !== `${shape}` && { rows, cols },
    panel && { panel: "", padding: "" },
  );
  if (found.swizzle) draft.form = "none";
}

export const PASTE = { follow, read, readCopy, lanesOf };
later.paste = PASTE;
