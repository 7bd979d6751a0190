// What a change to a field of an access does to it.
/** @import {Data} from "../common/site.js" */
import { range } from "../common/numbers.js";
import { site } from "../common/site.js";
import { lanesOf } from "./defaults.js";
import { lookUp, opOf, placingFields } from "./draft.js";

/** The fields that an instruction's name can imply. */
const IMPLIED = ["placing", "row", "col", "when", "vector"];
const MATRIX_SWEEP_HEIGHT = 16;

/** @type {(draft: Data) => number} */
const elementBits = ({ dtype }) => lookUp(site.typeBits, dtype) ?? 16;

/** @type {(access: Data, draft: Data) => number | undefined} Elements a lane, if the instruction's name says. */
function impliedVector(access, draft) {
  const widths = opOf(access)?.widths;
  return widths?.length === 1 ? Math.ceil((widths[0] * 8) / elementBits(draft)) : undefined;
}

/** @type {(access: Data, name: string, value: string, draft: Data) => void} */
export function editAccess(access, name, value, draft) {
  if (name === "op") changeInstruction(access, value, draft);
  else delete access.origin;
  const oldPlacing = access.placing;
  access[name] = value;
  if (name === "placing") access.addresses = "";
  const starts = startingValues(access, draft, oldPlacing);
  for (const field of placingFields(access)) access[field] ??= starts[field] ?? "";
}

/**
 * Keeps the lanes and their width: what the old name implied, and the new one does not, goes into the fields.
 * Going back to the first instruction takes that out again.
 * @type {(access: Data, op: string, draft: Data) => void}
 */
function changeInstruction(access, op, draft) {
  const origin = access.origin ?? Object.fromEntries(["op", ...IMPLIED].map((name) => [name, access[name]]));
  const vector = impliedVector(access, draft) ?? access.vector;
  Object.assign(access, origin, { origin });
  if (op === origin.op) {
    delete access.origin;
    return;
  }
  // A fragment or a TiledCopy has a width of its own.
  if (!origin.vector && !["fragment", "copy"].includes(access.placing)) access.vector = vector;
  const matrixLanes = opOf(origin)?.addressLanes;
  if (access.placing !== "matrix" || opOf({ op })?.addressLanes) return;
  const height = Math.min(matrixLanes ?? MATRIX_SWEEP_HEIGHT, MATRIX_SWEEP_HEIGHT);
  const line = `lane % ${height}`;
  const inLine = matrixLanes > height ? `lane / ${height} * ${impliedVector(origin, draft)}` : "";
  const [row, col] = draft.major === "row" ? [line, inLine] : [inLine, line];
  const when = matrixLanes > height ? "" : `lane < ${height}`;
  Object.assign(access, { placing: "formula", row, col, when });
}

/** @type {(access: Data, draft: Data, oldPlacing: string) => Data} For the fields that a placing brings. */
function startingValues(access, draft, oldPlacing) {
  const lanes = lanesOf(draft);
  const addressLanes = opOf(access)?.addressLanes ?? lanes;
  const bits = elementBits(draft);
  const statedVector = impliedVector(access, draft) ?? Number(access.vector);
  const vector = statedVector || 1;
  const offset = vector > 1 ? `lane * ${vector}` : "lane";
  // A column stays a column, or the reader's conflict would vanish with no change to the layout.
  const wasColumn = oldPlacing === "column" && draft.major === "row" && draft.rows >= lanes;
  const pitch = Number(draft.cols) + Number(draft.padding) || draft.cols;
  // A row of an mma's A is 256 bits. One of an mfma's is shared by four lanes, each with 32 bits or more.
  const mfmaRun = Math.max(statedVector || 64 / bits, 32 / bits);
  return {
    lanes: `${Math.min(addressLanes, 8)}x${Math.ceil(addressLanes / 8)}`,
    pattern: lanes > 32 ? `mfma.m16n16k${4 * mfmaRun}.a` : `mma.m16n8k${256 / bits}.a`,
    row: "lane",
    offset: wasColumn ? `lane * ${draft.cols}` : offset,
    index: wasColumn ? `lane * ${pitch}` : offset,
    unit: "elements",
    offsets: range(lanes)
      .map((lane) => lane * vector)
      .join(", "),
  };
}
