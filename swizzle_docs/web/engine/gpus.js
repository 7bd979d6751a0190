// Hardware from its data, or from a toy's sizes.
/** @import {Data, Hardware, Rule} from "./types.js" */
import { div, fill, model, range, translated } from "./basics.js";
import { squash } from "./names.js";
import { Problem } from "./problems.js";

/** @type {(value: string) => string} */
export function gpuName(value) {
  const [gpus, typed] = [Object.entries(model.gpus), squash(value)];
  const found = gpus.find(([name, { pattern }]) => typed === squash(name) || typed.match(`^(?:${pattern})$`));
  if (found) return found[0];
  const choices = gpus.map(([name, gpu]) => `${name} (${gpu.known_as})`).join("; ");
  throw new Problem("unknown-gpu", { value, choices });
}

/** @type {(key?: string | Data) => Hardware} */
export function hardware(key = model.usual_gpu) {
  if (typeof key === "string") return built(key, model.gpus[key]);
  const usual = hardware();
  const { lanes = usual.lanes, banks = usual.banks, bank_bytes: word = usual.word } = key;
  if (lanes === usual.lanes && banks === usual.banks && word === usual.word) return usual;
  const rules = usual.rules
    .filter(({ kind, width }) => width <= banks * word && (/load|store/.test(kind) || lanes === usual.lanes))
    .map(({ kind, width }) => ({
      kinds: [kind],
      bytes: [width],
      banks,
      run: Math.min((banks * word) / Math.max(width, word), kind.endsWith("matrix") ? 8 : lanes),
      merges: kind === "load" && width > word,
    }));
  const sizes = { lanes, banks, bank_bytes: word };
  return built(sizes, { ...sizes, label: fill(translated(model.toy_label), sizes), isa: usual.isa, rules });
}

/** @type {(key: string | Data, gpu: Data) => Hardware} */
function built(key, { label, isa, lanes, bank_bytes: word, rules: rows, caveats = [] }) {
  const runs = (/** @type {number} */ run) => range(div(lanes, run)).map((n) => range(run, n * run));
  const listed = (/** @type {string} */ group) =>
    [...group.matchAll(/(\d+)-?(\d*)/g)].flatMap(([, low, high]) => range(+(high || low) - +low + 1, +low));
  /** @type {Rule[]} */
  const rules = [];
  for (const { kinds, bytes, banks, run, groups: given, merges } of rows) {
    const [groups, merged] = [given?.map(listed) ?? runs(run), merges && run < lanes ? runs(2 * run) : null];
    const shared = { banks, word, line: banks * word, lanes, groups, merged };
    for (const kind of kinds)
      for (const width of bytes) rules.push({ kind, width, unit: Math.max(width, word), ...shared });
  }
  const banks = Math.max(...rules.map((rule) => rule.banks));
  return { key, label, isa, lanes, word, banks, line: banks * word, rules, caveats };
}
