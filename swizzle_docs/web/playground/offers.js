// Which cures are worth offering, and what each would change.
/** @import {Data, Example} from "../engine/types.js" */
/** @import {Status} from "./main.js" */
import { totals } from "../engine/analysis.js";
import { model, say } from "../engine/basics.js";
import { unusable } from "../engine/notes.js";
import { accessName, tripleText } from "../engine/text.js";

/** @typedef {ReturnType<typeof totals>} Totals */
/** @typedef {Totals & {kind: string, example: Example, tma?: string, unmerges: boolean}} Cure `tma` is the mode that gives it, if any. */
/** @typedef {{cures: Cure[], proof?: Data | null}} Found `proof` has the facts of why no layout is conflict-free. */

/** @type {(cure: Cure) => string} */
export function cureName({ kind, example: { keys } }) {
  if (["xor", "mixed"].includes(kind) || (kind === "tma" && !keys.swizzle)) return say(`fix.${kind}`);
  if (keys.swizzle)
    return typeof keys.swizzle === "string" ? keys.swizzle : tripleText(keys.swizzle).replaceAll(" ", "\u00a0");
  return say(keys.padding ? "play.pad" : "play.plain", keys);
}

/** @type {(example?: Example) => boolean} */
export const usesTma = (example) => example?.keys.swizzle in model.tma.modes;

/** @type {(example?: Example) => boolean} */
const hasIndex = (example) => example?.keys.accesses.some((/** @type {Data} */ { index }) => index);

/** @type {(status: Status) => boolean} An index cannot be rewritten out of a swizzle, nor out of a faulty layout. */
export const isBound = ({ example, problems }) =>
  hasIndex(example) && (Boolean(example?.swizzle ?? example?.tile.strides) || problems.length > 0);

/** @type {(status: Status) => boolean} An illegal layout can be cured too. Any other error comes first. */
export const isCurable = (status) =>
  Boolean(status.example) &&
  !isBound(status) &&
  status.problems.every(({ path, facts }) => ["swizzle", "layout", "padding"].includes(facts?.blame ?? path[0]));

/** @type {(cure: Totals, present: Totals) => boolean} Fewer wavefronts, or as few in less memory; and no deeper conflict. */
const beats = (cure, present) =>
  cure.way <= present.way && (cure.total - present.total || cure.bytes - present.bytes) < 0;

/** @type {(cure: Cure, status: Status) => string | null} What it would change, or null if it is not worth offering. */
export function offer(cure, { state, example, analysis }) {
  const [now, then] = [(state === "fresh" ? analysis?.layout : example)?.tile, cure.example.tile];
  const present = state === "fresh" && analysis ? totals(analysis) : undefined;
  if (analysis && present && !beats(cure, present) && !unusable(analysis)) return null;
  const bytes = cure.bytes - (present?.bytes ?? 0);
  const memory = !present ? "in-all" : bytes > 0 ? "more" : bytes ? "less" : "same";
  const slower = present && analysis?.accesses.filter((_, at) => cure.each[at] > present.each[at]);
  return [
    say(cure.conflicts ? "play.still" : "text.free", cure),
    say("play.gain", { total: cure.total, before: present?.total }),
    say(`play.memory-${memory}`, { bytes: Math.abs(bytes) }),
    then.panel !== now?.panel && then.panel < then.inner && say("play.panels", then),
    (example?.swizzle || example?.keys.swizzle) && cure.kind === "padding" && say("play.drops-swizzle"),
    example?.tile.padding && cure.example.swizzle && !then.padding && say("play.drops-padding"),
    hasIndex(example) && say("play.rewrites"),
    cure.unmerges && say("play.splits"),
    cure.tma
      ? cure.tma.replace("CU_TENSOR_MAP_SWIZZLE_", "TMA ").replace(" NONE", "")
      : usesTma(example) && say("play.not-tma"),
    ...(slower ?? []).map(({ access }) => say("play.slower", { name: accessName(access) })),
  ]
    .filter(Boolean)
    .join(" · ");
}
