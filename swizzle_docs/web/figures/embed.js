// A chapter's figure with one control. Until this has run, the static figure stands.
/** @import {Analysis, Data} from "../engine/types.js" */
import { analyse } from "../engine/analysis.js";
import { say } from "../engine/basics.js";
import { schedule } from "../engine/cost.js";
import { readExample, toData } from "../engine/example.js";
import { problemsOf } from "../engine/problems.js";
import { accessName, layoutName } from "../engine/text.js";
import { IDENTITY } from "../engine/xor.js";
import { html, one } from "../playground/dom.js";
import { toHash } from "../playground/link.js";
import { loadModel } from "../playground/load.js";
import { fill } from "../playground/messages.js";
import { linesOf } from "./queue.js";
import { queuePanel } from "./svg.js";

/** @typedef {{value: number, most: number, change: (value: number) => Data}} Knob */

/** @type {(name: string, first: Analysis, number: number) => Knob} */
function knob(name, { example: { tile, gpu }, spellings, accesses }, number) {
  if (name === "xor") return { value: 1, most: 1, change: (on) => (on ? {} : { swizzle: null }) };
  if (name === "padding")
    return { value: tile.padding, most: Math.max(8, tile.padding), change: (padding) => ({ padding }) };
  if (name === "stride") {
    const [[first, second], most, unit] = [accesses[number].lanes, gpu.banks + 1, tile.size < 1 ? 2 : 1];
    const change = (/** @type {number} */ stride) => {
      const offset = `lane * ${stride * unit}`;
      return { shape: gpu.lanes * most * unit, accesses: [{ offset, name: `a[${offset}]` }] };
    };
    return { value: Math.min(Math.abs(second - first), most), most, change };
  }
  /** @type {Data} */
  const triple = spellings.elements.value ?? IDENTITY;
  const most = Math.max(name === "shift" ? 10 : 7, triple[name]);
  return { value: triple[name], most, change: (value) => ({ swizzle: { ...triple, [name]: value } }) };
}

/** @type {(figure: HTMLElement) => Promise<void>} */
export async function embed(figure) {
  await loadModel(figure);
  const { swTry: name = "", example = "", access } = figure.dataset;
  const data = JSON.parse(example);
  const best = data.swizzle === "auto" ? (await import("../engine/solve.js")).bestTriple : undefined;
  const { value, most, change } = knob(name, analyse(readExample(data), best), Number(access));
  const isSwitch = name === "xor";
  const kind = isSwitch ? { type: "checkbox", role: "switch" } : { type: "range" };
  const input = Object.assign(document.createElement("input"), kind, { min: 0, max: most, value, checked: true });
  const label = ["bits", "base", "shift"].includes(name) ? name : say(`play.${name}`);
  const [shown, messages] = [html("b"), html("div", { class: "sw-messages", "aria-live": "polite" })];
  const [panels, link] = [
    one(figure, ".sw-panels"),
    /** @type {HTMLAnchorElement} */ (one(figure, "figcaption a")),
  ];
  input.ariaLabel = label;
  panels.ariaLive = "polite";
  panels.classList.add("sw-live");
  const parts = isSwitch ? [input, label] : [html("span", {}, `${label} = `, shown), input];
  figure.prepend(html("label", { class: "sw-knob" }, ...parts), messages);

  const update = () => {
    shown.textContent = input.value;
    try {
      const analysis = analyse(
        readExample({ ...data, ...change(Number(isSwitch ? input.checked : input.value)) }),
        best,
      );
      panels.replaceChildren(...draw(analysis, name, Number(access)));
      link.hash = toHash(toData(analysis.example));
      fill(messages, []);
    } catch (error) {
      fill(messages, [{ ...problemsOf(error)[0], kind: "error" }]);
    }
  };
  input.addEventListener("input", update);
  update();
}

/** @type {(analysis: Analysis, name: string, number: number) => HTMLElement[]} */
function draw(analysis, name, number) {
  const alone = name === "stride";
  const result = analysis.accesses[alone ? 0 : number];
  const layouts = alone || !result.plain ? [analysis.layout] : [analysis.plain, analysis.layout];
  const both = layouts.map((layout) => schedule(layout, result, result.shown));
  const room = Math.max(...both.map((each) => linesOf(each).length));
  const look = { room, tall: both.some((each) => each.wavefronts > 16), bare: name === "xor" };
  const heading = (/** @type {number} */ n) => (alone ? accessName(result.access) : layoutName(layouts[n]));
  return both.map((each, n) => queuePanel(heading(n), each, look));
}
