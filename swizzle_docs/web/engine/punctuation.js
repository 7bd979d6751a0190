// A Chinese keyboard's punctuation, turned into ASCII everywhere but in prose.
import { model } from "./basics.js";
import { toAscii } from "./values.js";

const WORD = String.raw`[\p{L}\p{N}_]`;
const FENCE = /^(\s*)```.*(\n[\s\S]*\n)```\s*$/; // copied from Markdown with its fence
const PROSE_IN_FLOW = /[^,}\]｝]*?(?=[,}\]｝]|，\s*[A-Za-z_]+\s*[:：]|$)/y;

/** @type {(pattern: RegExp, text: string, at: number) => RegExpExecArray | null} */
const matchAt = (pattern, text, at) => Object.assign(pattern, { lastIndex: at }).exec(text);

/** @type {(text: string) => string} Triton's IR as the value of a top-level key, which YAML would drop for a comment. */
export function quoteAttributes(text) {
  const [, indent, first] = text.match(/^( *)(?!---|```)([^\s#])/m) ?? [];
  const before = first === "{" ? String.raw`(?<!\w)` : `(?<=^${indent}["']?)`;
  return text.replace(new RegExp(before + model.patterns.attribute, "gim"), "$1'$2'");
}

/** @type {(written: string) => string} Line numbers are kept, and so is every character of a title, name or description. */
export function mendYaml(written) {
  const text = written
    .replace(FENCE, "$1$2")
    .replace(new RegExp(model.patterns.shape_line, "gm"), (line) => line.replace(/\] ?\[/g, ", "));
  if (!/[^\0-\x7f]/.test(text)) return text;
  const language = Object.keys(model.keys.text).join("|");
  const key = `(?:title|description|name|${language})`;
  const quoted = String.raw`(?<!${WORD}|["'])(?!["']${key}["'])(?:"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*')`;
  const prose = String.raw`(["']?(?<!${WORD})${key}(?!${WORD})["']?[ \t]*)(?:：|:\u00a0|:\u3000|:)`;
  const token = new RegExp(String.raw`((?<!\S)#.*|${quoted})|${prose}|${WORD}+|：：|……|[\s\S]`, "iuy");
  const notPlain = new RegExp(String.raw`(?:\s|(?<=\s)#.*\n)*(?:[{｛"']|(?:${language})\s*[:：])`, "iy");
  let [mended, depth] = ["", 0];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [whole, kept, proseKey] = match;
    if (kept) mended += whole;
    else if (proseKey) {
      mended += proseKey + (whole.endsWith(":") ? ":" : ": ");
      if (matchAt(notPlain, text, token.lastIndex)) continue;
      const column = match.index - text.lastIndexOf("\n", match.index) - 1;
      const block = new RegExp(String.raw`.*(?:\n(?: {${column + 1}}.*|[ \t]*(?=\n)))*`, "y");
      const words = matchAt(depth ? PROSE_IN_FLOW : block, text, token.lastIndex)?.[0] ?? "";
      mended += words;
      token.lastIndex += words.length;
    } else {
      const plain = toAscii(whole);
      depth = Math.max(depth + Number(["[", "{"].includes(plain)) - Number(["]", "}"].includes(plain)), 0);
      mended += plain + (["：", "，", "、"].includes(whole) ? " " : "");
    }
  }
  return mended;
}
