// C++, Python, MLIR and printed layouts, as statements of tokens and brackets.
import { model } from "../basics.js";
import { Problem } from "../problems.js";

/** @typedef {{text: string, inside?: Item[]}} Item A token, or a group under the bracket that opens it. */
/** @typedef {{name: string, items: Item[], lead: Item[]}} Statement */

/** @type {Record<string, string>} */
const CLOSERS = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** @type {(name: string, text: string) => RegExpMatchArray | null} */
export const matches = (name, text) =>
  text.match(new RegExp(model.pasting.syntax[name], name === "token" ? "gmu" : "m"));

/** @type {(text: string) => string} */
export function tidied(written) {
  let text = matches("uncommented", written) ? written : written.replace(/^[ \t]*(\/\/|#)/gm, "");
  if (matches("folded", text)) throw new Problem("layout-folded");
  if (!matches("python", text)) text = text.replace(/\/\/.*/g, "");
  const [{ qualified, rewrites }, owners] = [model.pasting.syntax, new Map()];
  for (const [, second, name] of text.matchAll(new RegExp(qualified, "g"))) {
    const first = owners.get(name) ?? second;
    if (first !== second) throw new Problem("layout-qualified", { name, first, second });
    owners.set(name, second);
  }
  for (const [old, fresh] of rewrites) text = text.replace(new RegExp(old, "gm"), fresh);
  return text;
}

/** @type {(text: string) => Item[]} Line ends are kept only outside all brackets. */
export function bracketed(text) {
  /** @type {Required<Item>[]} */
  const stack = [{ text: "", inside: [] }];
  const limit = model.pasting.limits.nesting;
  for (const token of matches("token", text) ?? []) {
    const top = stack[stack.length - 1];
    if ("([{".includes(token) || (token === "<" && matches("template", top.inside.at(-1)?.text ?? ""))) {
      if (stack.push({ text: token, inside: [] }) > limit) throw new Problem("nesting", { limit });
    } else if (token === CLOSERS[top.text]) stack[stack.length - 2].inside.push(...stack.splice(-1));
    else if (")]".includes(token) || (token === "}" && top.text)) throw new Problem("layout-syntax", { token });
    else if (token !== "}" && !(token === "\n" && top.text)) top.inside.push({ text: token });
  }
  if (stack.length > 1) throw new Problem("layout-unclosed", { token: stack.at(-1)?.text });
  return stack[0].inside;
}

/** @type {(items: Item[], at: string) => Item[][]} */
export function split(items, at) {
  /** @type {Item[][]} */
  const parts = [[]];
  for (const item of items) {
    if (item.text === at) parts.push([]);
    else parts[parts.length - 1].push(item);
  }
  return parts;
}

/** @type {(text: string) => Statement[]} */
export function statements(text) {
  const [items, marked] = [bracketed(text), /** @type {Item[]} */ ([])];
  for (const [at, item] of items.entries()) {
    if (item.text !== "\n") marked.push(item);
    else if (![marked.at(-1), items[at + 1]].some((near) => near && matches("runs_on", near.text)))
      marked.push({ text: ";" });
  }
  return split(marked, ";")
    .filter((part) => part.length)
    .map((part) => {
      const [head, rest] = split(part, "=");
      const [lead] = split(head, ":");
      const name = lead.pop()?.text ?? "=";
      if (matches("control", part[0].text) || (rest && !/^#?\w+$/.test(name)))
        throw new Problem("layout-syntax", { token: rest && !lead.length ? name : part[0].text });
      return rest ? { name, items: part.slice(head.length + 1), lead } : { name: "", items: part, lead: [] };
    });
}

/** @type {(items: Item[]) => string} With Python's `a if b else c` turned round. */
export function asC(items) {
  const texts = items.map(({ text }) => text);
  const test = texts.indexOf("if");
  const otherwise = test < 0 ? -1 : texts.indexOf("else", test);
  if (otherwise >= 0) {
    if (texts.includes("if", otherwise)) throw new Problem("layout-syntax", { token: "if" });
    return `${asC(items.slice(test + 1, otherwise))}?${asC(items.slice(0, test))}:${asC(items.slice(otherwise + 1))}`;
  }
  const parts = items.map(({ text, inside }) => (inside ? text + asC(inside) + CLOSERS[text] : text));
  return parts
    .join(" ")
    .replace(/(?<![\w+-]) | (?![\w+-])/g, "")
    .replaceAll("//", "/");
}
