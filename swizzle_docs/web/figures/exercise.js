// Judges an attempt at an exercise of plugin/directives/exercises.py. Any answer that the engine accepts is right.
/** @import {Priced, Data} from "../engine/types.js" */
/** @import {Panel} from "./scene.js" */
import { focus, price, totals } from "../engine/analysis.js";
import { div, say } from "../engine/basics.js";
import { schedule } from "../engine/cost.js";
import { readExample } from "../engine/example.js";
import { problemsOf } from "../engine/problems.js";
import { accessName } from "../engine/text.js";
import { address } from "../engine/tile.js";
import { one } from "../playground/dom.js";
import { queuePanel } from "./queue.js";
import { showStatus, status } from "./status.js";
import { Board } from "./svg.js";

/** @typedef {{right: boolean, text: string, panel?: Panel}} Judgement */
/** @typedef {(spec: Data, given: Record<string, string>) => Judgement} Judge */

/** @type {(analysis: Priced, number: number, which: "worst" | "telling") => Panel} */
function queueOf({ layout, accesses }, number, which) {
  const each = accesses[number];
  return queuePanel(schedule(layout, each, each.cost[which]), { name: accessName(each.access) });
}

/** @type {Judge} */
function bank({ example, element, name }, given) {
  const { layout, example: read } = price(readExample(example));
  const [{ word, banks }, stored, offset] = [read.gpu, layout.stored[element], layout.offsets[element]];
  const byte = address(layout.tile, offset);
  const facts = { element: name, offset, address: byte, word, banks, number: div(byte, word), given: given.bank };
  const right = facts.number % banks === Number(given.bank);
  const hint = offset === stored ? "ask.bank-wrong" : "ask.bank-wrong-moved";
  return { right, text: say(right ? "ask.bank-right" : hint, { ...facts, stored }) };
}

/** @type {Judge} */
function count({ example, access, kind }, { answer }) {
  const analysis = price(readExample(example));
  const { cost } = analysis.accesses[access];
  const right = Number(answer) === (kind === "conflicts" ? cost.conflicts : cost.wavefronts);
  const text = say(right ? "ask.right" : `ask.${kind}-wrong`, { given: answer, instructions: cost.each.length });
  return { right, text, panel: queueOf(analysis, access, "worst") };
}

/** @type {Judge} */
function cure({ example, kind, least }, { answer, ...swizzle }) {
  const analysis = price(readExample({ ...example, ...(kind === "padding" ? { padding: answer } : { swizzle }) }));
  const { total, conflicts } = totals(analysis);
  let key = total > least.total ? "collides" : conflicts ? "best" : "right";
  if (kind === "padding" && key === "right" && analysis.layout.tile.padding > least.padding) key = "wasteful";
  const text = [say(`ask.${key}`), status(analysis)].join(say("text.gap"));
  return { right: key === "right" || key === "best", text, panel: queueOf(analysis, focus(analysis), "telling") };
}

/** @type {Record<string, Judge>} */
const JUDGES = { bank, wavefronts: count, conflicts: count, padding: cure, swizzle: cure };

export class Exercise {
  #root;
  #board;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#board = new Board(one(root, ".sw-panels"));
  }

  /** An edit takes away the verdict on the last attempt. @param {Event} event */
  handle(event) {
    if (event.type !== "input" && event.type !== "submit") return;
    const root = this.#root;
    const submitter = event instanceof SubmitEvent ? event.submitter : null;
    const { right, text, panel } =
      event instanceof SubmitEvent ? this.#judge(event) : { right: false, text: "", panel: undefined };
    for (const button of root.querySelectorAll(".sw-banks button"))
      button.toggleAttribute("data-picked", button === submitter);
    if (text || root.dataset.result) root.dataset.result = text ? (right ? "right" : "wrong") : "edited";
    showStatus(root, text, text && (right ? "good" : "bad"));
    this.#board.show(panel ? [panel] : []);
  }

  /** @param {SubmitEvent} event @returns {Judgement} */
  #judge({ submitter }) {
    const spec = JSON.parse(this.#root.dataset.spec ?? "");
    const fields = [...this.#root.querySelectorAll("input")].map(({ name, value }) => [name, value]);
    const given = spec.kind === "bank" ? { bank: submitter?.getAttribute("value") } : Object.fromEntries(fields);
    try {
      return JUDGES[spec.kind](spec, given);
    } catch (error) {
      return { right: false, text: say("live.illegal", { problem: problemsOf(error)[0].message }) };
    }
  }
}
