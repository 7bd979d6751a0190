// Hardware from its data, or from a toy's sizes.
/** @import {Data, Hardware, Rule} from "./types.js" */
import { div, model, range } from "./basics.js";

/** @type {() => Hardware} */
export const hardware = () => built(model.usual_gpu, model.gpus[model.usual_gpu]);

/** @type {(key: string | Data, gpu: Data) => Hardware} */
function built(key, { label, isa, lanes, bank_bytes: word, rules: rows, doubts = [] }) {
  const runs = (/** @type {number} */ run) => range(div(lanes, run)).map((n) => range(run, n * run));
  const listed = (/** @type {string} */ group) =>
    [...group.matchAll(/(\d+)-(\d+)/g)].flatMap(([, low, high]) => range(+high - +low + 1, +low));
  /** @type {Rule[]} */
  const rules = [];
  for (const { kinds, bytes, banks, run, groups: given, merges } of rows) {
    const [groups, merged] = [given?.map(listed) ?? runs(run), merges && run < lanes ? runs(2 * run) : null];
    const shared = { banks, word, line: banks * word, lanes, groups, merged };
    for (const kind of kinds)
      for (const width of bytes) rules.push({ kind, width, unit: Math.max(width, word), ...shared });
  }
  const banks = Math.max(...rules.map((rule) => rule.banks));
  return { key, label, isa, lanes, word, banks, line: banks * word, rules, doubts };
}
