// The answer in a sentence; or, in its place, the way to each error.
/** @import {Analysis} from "../engine/types.js" */
/** @import {Status} from "./main.js" */
import { focus, totals } from "../engine/analysis.js";
import { say } from "../engine/basics.js";
import { accessName, title } from "../engine/text.js";
import { html, one, setProperties, setText } from "./dom.js";

/** @typedef {{name: string, message: string, go: () => void}} Way To an error. */

/** @type {(analysis: Analysis) => [lead: string, sentence: string, detail: string]} */
function verdictOf(analysis) {
  const [{ example, accesses }, all] = [analysis, totals(analysis)];
  const { access, cost } = accesses[focus(analysis)];
  const facts = { ...cost, name: accessName(access), least: cost.total - cost.conflicts };
  // The costliest instruction may be a free one, with more phases than those that conflict.
  const story = !all.conflicts ? "free" : cost.wavefronts > cost.ideal ? "conflict" : "conflict-total";
  const others = Math.max(accesses.filter((each) => each.cost.conflicts).length - 1, 0);
  const name = [...new Set([title(example), example.tile.name])].join(" · ");
  const detail = [
    others && say("play.others", { others }),
    say("play.totals", { ...all, name, gpu: example.gpu.label }),
  ];
  if (!all.total) return [say("play.lead-uncounted"), say("play.uncounted"), name];
  const lead = say(all.conflicts ? "play.lead-conflict" : "play.lead-free", all);
  return [lead, say(`play.${story}`, facts), detail.filter(Boolean).join(say("text.gap"))];
}

/** @type {(box: HTMLElement, status: Status, ways: Way[]) => void} */
export function showVerdict(box, { state, analysis, progress }, ways) {
  const waiting =
    state === "busy" ? [say("play.working"), progress, ""] : [say("play.no-count"), "", ways[0]?.message ?? ""];
  const [lead, sentence, detail] = state === "fresh" && analysis ? verdictOf(analysis) : waiting;
  const isFree = state === "fresh" && analysis && !totals(analysis).conflicts;
  setProperties(one(box, "b"), { className: state === "busy" ? "" : isFree ? "sw-good" : "sw-bad" });
  setText(one(box, "b"), lead);
  setText(one(box, "b + span"), sentence);
  setText(one(box, "p + p"), detail);
  // The same buttons stay, so that a screen reader does not announce them at every key.
  const holder = one(box, "span + span");
  if (holder.textContent !== ways.map(({ name }) => name).join(""))
    holder.replaceChildren(...ways.map(({ name }) => html("button", { type: "button" }, name)));
  for (const [at, button] of holder.querySelectorAll("button").entries()) button.onclick = ways[at].go;
}
