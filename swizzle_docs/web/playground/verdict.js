// The answer in a sentence; or, in its place, the way to each error.
/** @import {Analysis} from "../fast/types.js" */
/** @import {Python} from "../python/bridge.js" */
/** @import {Status} from "./status.js" */
import { html, one, setProperties, setText } from "../common/dom.js";
import { joinSentences, translate } from "../common/site.js";
import { mainAccess, totals } from "../fast/analysis.js";
import { showBar, waitingText } from "./waiting.js";

/** @typedef {{code: string, name: string, message: string, go: () => void}} ErrorLink */
/** @typedef {{lead: string, sentence: string, detail: string, mood: string}} Verdict `mood` is the lead's class. */

/** @type {(analysis: Analysis) => Verdict} */
function resultVerdict(analysis) {
  const { example, layout, accesses } = analysis;
  const all = totals(analysis);
  const name = example.title === layout.tile.name ? example.title : `${example.title} · ${layout.tile.name}`;
  if (!all.total)
    return {
      lead: translate("play.lead-uncounted"),
      sentence: translate("play.uncounted"),
      detail: name,
      mood: "",
    };
  const summary = translate("play.totals", { ...all, name, gpu: example.gpu.label });
  if (!all.conflicts)
    return {
      lead: translate("play.lead-free"),
      sentence: translate("play.free"),
      detail: summary,
      mood: "sw-good",
    };

  const { access, cost } = accesses[mainAccess(analysis)];
  // The costliest instruction may be a free one, with more phases than those that conflict.
  const key = cost.wavefronts > cost.ideal ? "play.conflict" : "play.conflict-total";
  const others = accesses.filter((result) => result.cost.conflicts).length - 1;
  return {
    lead: translate("play.lead-conflict", all),
    sentence: translate(key, { ...cost, name: access.name, least: cost.total - cost.conflicts }),
    detail: joinSentences([others && translate("play.others", { others }), summary]),
    mood: "sw-bad",
  };
}

/** @type {(verdict: Verdict, status: Status) => Verdict} A layout is not good if TMA must use it, and cannot. */
function regardingTma(verdict, { notes, examination, analysis }) {
  if (notes.some(({ code }) => code === "not-tma"))
    return { ...verdict, lead: joinSentences([translate("play.lead-not-tma"), verdict.lead]), mood: "sw-bad" };
  const isUnchecked = !examination && analysis?.accesses.some(({ access }) => !access.isCounted);
  return isUnchecked && verdict.mood === "sw-good" ? { ...verdict, mood: "" } : verdict;
}

/** @type {(status: Status, links: ErrorLink[], python: Python) => Verdict} */
function verdictOf(status, links, python) {
  const { state, analysis, progress, errors, readings } = status;
  if (state === "fresh" && analysis && readings.length) {
    const lead = translate("play.lead-readings", { count: readings.length });
    const detail = translate("text.predicted-for", { gpu: analysis.example.gpu.label });
    return { lead, sentence: translate("play.readings"), detail, mood: "" };
  }
  if (state === "fresh" && analysis) return regardingTma(resultVerdict(analysis), status);
  if (state === "busy") {
    const detail = python.state === "ready" ? "" : translate("play.needs-python");
    return { lead: waitingText(python, translate("play.working")), sentence: progress, detail, mood: "" };
  }
  if (errors[0].code === "crashed") return { lead: errors[0].message, sentence: "", detail: "", mood: "sw-bad" };
  return {
    lead: translate("play.no-count"),
    sentence: "",
    detail: (links[0] ?? errors[0]).message,
    mood: "sw-bad",
  };
}

/** @type {(box: HTMLElement, status: Status, errors: ErrorLink[], python: Python) => void} */
export function showVerdict(box, status, errors, python) {
  const { lead, sentence, detail, mood } = verdictOf(status, errors, python);
  setProperties(one(box, "b"), { className: mood });
  setText(one(box, "b"), lead);
  setText(one(box, "b + span"), sentence);
  setText(one(box, "p + p"), detail);
  showBar(box, python, status.state === "busy");

  // The same buttons stay, so that a screen reader does not announce them at every key.
  const links = errors.filter(({ code }) => code !== "crashed");
  const holder = one(box, "span + span");
  if (holder.textContent !== links.map(({ name }) => name).join(""))
    holder.replaceChildren(...links.map(({ name }) => html("button", { type: "button" }, name)));
  for (const [number, button] of holder.querySelectorAll("button").entries()) button.onclick = links[number].go;
}
