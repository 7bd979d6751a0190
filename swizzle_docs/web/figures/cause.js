// Why one instruction costs what it does, as in report/cause.py.
/** @import {Schedule} from "../engine/types.js" */
import { div, say } from "../engine/basics.js";
import { banksText } from "../engine/text.js";

/** @type {(served: Schedule) => number} */
export const fullestBank = ({ costliest }) =>
  costliest.reduce((last, turn) => (turn.wavefront > last.wavefront ? turn : last)).bank;

/** @type {(served: Schedule) => string} */
export function cause(served) {
  const { layout, rule, costliest: turns, ideal } = served;
  const [{ tile, moved }, span, bank] = [layout, rule.unit / rule.word, fullestBank(served)];
  const units = turns.map((turn) => div(turn.address, rule.unit));
  const firsts = turns.filter((_, at) => units.indexOf(units[at]) === at);
  const queue = firsts.filter((turn) => turn.bank === bank);
  const steps = turns
    .slice(1)
    .map((b, at) => [b.lane - turns[at].lane, b.element - turns[at].element, b.address - turns[at].address]);
  const even = new Set(steps.map(String)).size === 1 && firsts.length === turns.length;
  const [lanes, elements, apart] = even ? steps[0] : [0, 0, 0];
  let lead = elements === tile.inner && apart === tile.pitch * tile.size ? tile.major : "lanes";
  if (moved || lanes !== 1 || apart <= 0) lead = moved ? "moved" : "other";
  const [first, second = first] = queue;
  const facts = {
    lanes: turns.length,
    depth: queue.length,
    all: queue.length === turns.length && turns.length > 2,
    requests: firsts.length,
    apart,
    line: rule.line,
    span,
    banks: banksText(bank, span),
    idle: rule.banks - span * new Set(turns.map((turn) => turn.bank)).size,
    first: first.lane,
    second: second.lane,
    gap: Math.abs(second.address - first.address),
    phase: first.phase + 1,
    phases: ideal,
  };
  let key = firsts.length < turns.length ? "shared" : `${lead}-free`;
  if (firsts.length === 1) key = turns.length === 1 ? "alone" : "broadcast";
  if (queue.length > 1) key = `${lead}-wait`;
  if (queue.length > 1 && ["moved", "other"].includes(lead)) key = facts.gap % rule.line ? "near" : "meet";
  const keys = [ideal > 1 && "phase", key, queue.length > 1 && facts.idle && "idle"];
  return keys
    .filter(Boolean)
    .map((each) => say(`cause.${each}`, facts))
    .join(say("text.gap"));
}
