// Why one instruction costs what it does, as in report/cause.py.
/** @import {Schedule} from "../fast/types.js" */
import { div } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { banksText } from "./names.js";

/** @type {(served: Schedule) => number} */
export const fullestBank = ({ costliest }) =>
  costliest.reduce((last, turn) => (turn.wavefront > last.wavefront ? turn : last)).bank;

/** @type {(served: Schedule) => string} */
export function cause(served) {
  const { layout, rule, costliest: laneAccesses, ideal } = served;
  const [{ tile, movedCount: moved }, span, bank] = [layout, rule.unitBytes / rule.bankBytes, fullestBank(served)];
  const units = laneAccesses.map((turn) => div(turn.address, rule.unitBytes));
  const firsts = laneAccesses.filter((_, at) => units.indexOf(units[at]) === at);
  const queue = firsts.filter((turn) => turn.bank === bank);
  const steps = laneAccesses
    .slice(1)
    .map((b, at) => [
      b.lane - laneAccesses[at].lane,
      b.element - laneAccesses[at].element,
      b.address - laneAccesses[at].address,
    ]);
  const even = new Set(steps.map(String)).size === 1 && firsts.length === laneAccesses.length;
  const [lanes, elements, apart] = even ? steps[0] : [0, 0, 0];
  let lead = elements === tile.inner && apart === tile.pitch * tile.elementBytes ? tile.major : "lanes";
  if (moved || lanes !== 1 || apart <= 0) lead = moved ? "moved" : "other";
  const [first, second = first] = queue;
  const params = {
    lanes: laneAccesses.length,
    depth: queue.length,
    all: queue.length === laneAccesses.length && laneAccesses.length > 2,
    requests: firsts.length,
    apart,
    line: rule.bankRowBytes,
    span,
    banks: banksText(bank, span),
    idle: rule.banks - span * new Set(laneAccesses.map((turn) => turn.bank)).size,
    first: first.lane,
    second: second.lane,
    gap: Math.abs(second.address - first.address),
    phase: first.phase + 1,
    phases: ideal,
  };
  let key = firsts.length < laneAccesses.length ? "shared" : `${lead}-free`;
  if (firsts.length === 1) key = laneAccesses.length === 1 ? "alone" : "broadcast";
  if (queue.length > 1) key = `${lead}-wait`;
  if (queue.length > 1 && ["moved", "other"].includes(lead))
    key = params.gap % rule.bankRowBytes ? "near" : "meet";
  const keys = [ideal > 1 && "phase", key, queue.length > 1 && params.idle && "idle"];
  return keys
    .filter(Boolean)
    .map((each) => translate(`cause.${each}`, params))
    .join(translate("text.gap"));
}
