// YAML text to plain data and back, as in spec/text.py. Scalars stay text: the format knows which keys are numbers.
/** @import {Data, Path} from "./types.js" */
import { model } from "./basics.js";
import { readExample } from "./example.js";
import { Problem, unlessRefused } from "./problems.js";
import { mendYaml, quoteAttributes } from "./punctuation.js";
import { isMapping, squash } from "./values.js";

/** @typedef {{data: unknown, lines: WeakMap<object, Map<string, number>>}} Document Each mapping has its keys' lines. */

/** @type {(library: Data) => unknown} */
function schemaOf({ Schema, Type, FAILSAFE_SCHEMA }) {
  /** @type {(name: string, pattern: RegExp, construct?: () => null) => unknown} */
  const type = (name, pattern, construct) =>
    new Type(`tag:yaml.org,2002:${name}`, {
      kind: "scalar",
      construct,
      resolve: (/** @type {string} */ text) => pattern.test(text ?? ""),
    });
  const implicit = [type("null", /^(~|null|Null|NULL|)$/, () => null), type("merge", /^<<$/)];
  return new Schema({ include: [FAILSAFE_SCHEMA], implicit, explicit: [type("int", /^/)] });
}

/** @type {(parent: unknown, key: string) => string} The format's keys go by any spelling, and the author's names by their own. */
const identity = (parent, key) => (["let", "for"].includes(squash(`${parent}`)) ? key : squash(key));

/** Follows the parser from node to node, for the keys' lines and to stop it early. @param {Document["lines"]} lines */
function follower(lines) {
  const [open, colon, { depth, values }] = [[new Map()], /[ \t]*:/y, model.limits];
  /** @type {string[]} The latest key of each open node. */
  const latest = [];
  let count = 0;
  return (/** @type {string} */ event, /** @type {Data} */ { result, tag, input, position, line: index }) => {
    const line = index + 1;
    if (event === "open") {
      // The parser opens a node for each key too, and may open one twice.
      if (open.push(new Map()) > 3 * depth) throw new Problem("nesting", { limit: depth, line });
      if (++count > 4 * values) throw new Problem("too-many-values", { limit: values, line });
      return;
    }
    const keys = open.pop();
    latest.length = open.length;
    if (tag === "!") throw new Problem("tag", { tag, line }); // which it would drop from `when: ! lane`
    if (keys && isMapping(result) && !lines.has(result)) lines.set(result, keys);
    colon.lastIndex = position;
    if (typeof result !== "string" || !colon.test(input)) return;
    if (result === "__proto__") throw new Problem("yaml", { detail: result, line }); // which it would drop
    const key = identity(latest.slice(0, -1).findLast(Boolean), result);
    if (open.at(-1)?.has(key)) throw new Problem("duplicate-key", { line }, result);
    open.at(-1)?.set(key, line);
    latest[open.length - 1] = result;
  };
}

/** @type {(data: unknown) => void} With aliases expanded. */
function checkSize(data) {
  const { depth, values } = model.limits;
  let count = 0;
  /** @type {(value: unknown, level: number) => void} */
  function visit(value, level) {
    if (level > depth) throw new Problem("nesting", { limit: depth });
    if (++count > values) throw new Problem("too-many-values", { limit: values });
    for (const each of value && typeof value === "object" ? Object.values(value) : []) visit(each, level + 1);
  }
  visit(data, 0);
}

/** @type {(written: string, library: Data) => Document} `library` is js-yaml. Throws where no data can be had. */
export function parseYaml(written, library) {
  const limit = model.limits.file;
  if (new Blob([written]).size > limit) throw new Problem("file-size", { limit: limit / 1024 });
  const unix = written.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const [text, mended] = [unix, mendYaml(unix)].map(quoteAttributes);
  const isGood = (/** @type {string} */ each) => unlessRefused(() => readExample(load(each, library).data));
  // Mending must never spoil a text that is good as it is.
  return load(mended !== text && !isGood(mended) && isGood(text) ? text : mended, library);
}

/** @type {(rows: string[]) => number} js-yaml lets some such lines pass, and the file would then fail elsewhere. */
function tabbedLine(rows) {
  let depth = 0; // within brackets a tab is allowed
  for (const [at, row] of rows.entries()) {
    if (depth <= 0 && /^\t|^ +\t\s*(- |\w+:)/.test(row)) return at + 1;
    depth += row.split(/[[{]/).length - row.split(/[\]}]/).length;
  }
  return 0;
}

/** @type {(text: string, library: Data) => Document} */
function load(text, library) {
  const lines = new WeakMap();
  const rows = text.trimEnd().split("\n");
  const tabbed = tabbedLine(rows);
  if (tabbed) throw new Problem("tab", { line: tabbed });
  let documents;
  try {
    documents = library.loadAll(text, null, { schema: schemaOf(library), listener: follower(lines) });
  } catch (error) {
    if (!(error instanceof library.YAMLException)) throw error;
    const { mark, reason } = /** @type {Data} */ (error);
    throw new Problem("yaml", { detail: reason, line: Math.min(mark.line + 1, rows.length) });
  }
  const [data = null, second] = documents.filter((/** @type {unknown} */ each) => each !== null);
  if (second) throw new Problem("documents", { line: rows.findLastIndex((row) => row.startsWith("---")) + 1 });
  checkSize(data);
  return { data, lines };
}

/** @type {(document: Document, path: Path) => number} Of the key, or of the nearest one above it that the text has. */
export function lineOf({ data, lines }, path) {
  let [value, line] = [/** @type {any} */ (data), 1];
  for (const [at, key] of path.entries()) {
    if (typeof key === "number") {
      if (Array.isArray(value)) value = value[key]; // a single access may stand without its list
      line = [...(lines.get(value)?.values() ?? [])][0] ?? line;
    } else {
      line = lines.get(value)?.get(identity(path[at - 1], key)) ?? line;
      value = Object.entries(value ?? {}).find(([written]) => squash(written) === squash(key))?.[1];
    }
  }
  return line;
}

/** @type {(value: unknown) => string} JSON's strings are valid YAML, so any text stays text. */
function flow(value) {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (isMapping(value)) {
    const pairs = Object.entries(value).map(([key, each]) => `${flow(key)}: ${flow(each)}`);
    return `{${pairs.join(", ")}}`;
  }
  const bare = typeof value === "string" && /^(?!(null|true|false|yes|no|on|off)$)[a-z][\w.-]*$/i.test(value);
  return bare ? value : JSON.stringify(value);
}

/** @type {(value: unknown) => boolean} Whether it is lines of text that YAML would read back as they stand. */
const isBlock = (value) => typeof value === "string" && /^\S.*\n/.test(value) && !/[^\n -~]|\s$/.test(value);

/** @type {(data: Data) => string} */
export const toYaml = (data) =>
  Object.entries(data)
    .map(([key, value]) => {
      if (["let", "layout"].includes(key) && isBlock(value))
        return `${key}: |\n${value.replace(/^(?=.)/gm, "  ")}\n`;
      const list = key === "accesses" && value.map((/** @type {Data} */ each) => `  - ${flow(each)}\n`);
      return list ? `${key}:\n${list.join("")}` : `${key}: ${flow(value)}\n`;
    })
    .join("");
