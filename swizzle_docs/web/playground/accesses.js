// The editor for the list of accesses.
/** @import {Data} from "../engine/types.js" */
import { model, range, say, translated } from "../engine/basics.js";
import { placing as kindOf } from "../engine/lanes.js";
import { operation } from "../engine/names.js";
import { control, offer, one, part, setProperties, setText, showField } from "./dom.js";

const LOOP = ["steps", "threads", "when"];
/** @type {Record<string, string[]>} The fields that each way of placing lanes brings. */
const FIELDS = {
  block: ["lanes"],
  formula: ["row", "col", ...LOOP],
  offset: ["offset", ...LOOP],
  offsets: ["offsets"],
};
const PLACING_KEYS = [...new Set(Object.values(FIELDS).flat())];

/** @type {(access: Data) => string} */
const placingOf = (access) => ("offset" in access ? "offset" : kindOf(access));

/** @type {(draft: Data) => number} No instruction moves less than a byte. */
export const leastVector = ({ dtype }) => Math.ceil(8 / model.types.bits[dtype]);

/** @type {(root: HTMLElement, draft: Data, lanes: number, busy?: Element | null) => void} */
export function showAccesses(root, draft, lanes, busy) {
  const list = part(root, "accesses");
  const template = /** @type {HTMLTemplateElement} */ (one(root, "template"));
  while (list.children.length > draft.accesses.length) list.lastElementChild?.remove();
  while (list.children.length < draft.accesses.length) list.append(template.content.cloneNode(true));
  [...list.children].forEach((editor, number) => {
    const access = draft.accesses[number];
    const [placing, op] = [placingOf(access), operation(access.op)];
    offer(control(editor, "op"), access.op ?? "load");
    editor.setAttribute("data-group", `access-${number}`);
    setText(one(editor, "legend"), say("play.access", { number: number + 1 }));
    /** @type {Data} */
    const shown = { op: "load", steps: 1, threads: lanes, ...access, placing, name: translated(access.name) };
    shown.vector ??= leastVector(draft);
    if (Array.isArray(access.lanes)) shown.lanes = access.lanes.join("x");
    shown.offsets = access.offsets?.map(String).join(", ");
    for (const key of ["op", "placing", "vector", "name", ...PLACING_KEYS]) {
      const input = control(editor, key);
      if (input !== busy) setProperties(input, { value: String(shown[key] ?? "") });
    }
    for (const key of PLACING_KEYS) showField(control(editor, key), FIELDS[placing]?.includes(key) ?? false);
    showField(control(editor, "vector"), op.widths.length !== 1);
    one(editor, '[value="matrix"]').toggleAttribute("disabled", !op.lanes);
    control(editor, "remove").disabled = draft.accesses.length === 1;
  });
  control(root, "add").disabled = draft.accesses.length >= model.limits.accesses;
}

/** @type {(element: Element) => number} Which access's editor holds the element; -1 for none. */
export const accessNumber = (element) =>
  Number(element.closest('[data-group^="access-"]')?.getAttribute("data-group")?.slice("access-".length) ?? -1);

/** @type {(access: Data, placing: string, lanes: number) => void} Starts from values that fit most tiles. */
function setPlacing(access, placing, lanes) {
  for (const key of ["pattern", ...PLACING_KEYS]) if (!FIELDS[placing]?.includes(key)) delete access[key];
  const [vector, count] = [Number(access.vector || 1), operation(access.op).lanes ?? lanes];
  /** @type {Data} */
  const starts = {
    block: { pattern: "block", lanes: [Math.min(count, 8), Math.ceil(count / 8)] },
    formula: { row: "lane", col: "0" },
    offset: { offset: vector > 1 ? `lane * ${vector}` : "lane" },
    offsets: { offsets: range(lanes).map((lane) => lane * vector) },
    matrix: {},
  };
  Object.assign(access, starts[placing] ?? { pattern: placing });
}

/** @type {(access: Data, input: HTMLInputElement, lanes: number) => void} */
export function applyAccess(access, { name, value }, lanes) {
  const before = operation(access.op);
  if (name === "placing") setPlacing(access, value, lanes);
  else access[name] = name === "offsets" ? (value.match(/[^\s,，[\]]+/g) ?? []) : value;
  if (name !== "op") return;
  const after = operation(value);
  if (after.widths.length === 1) delete access.vector;
  if (before.lanes && !after.lanes && placingOf(access) === "matrix") setPlacing(access, "column", lanes);
  if (after.lanes && !before.lanes && access.pattern) setPlacing(access, "matrix", lanes);
}
