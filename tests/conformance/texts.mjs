// Reads {model, parser, texts} on stdin, and prints what the browser makes of each YAML text.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { price } from "../../swizzle_docs/web/engine/analysis.js";
import { model } from "../../swizzle_docs/web/engine/basics.js";
import { readExample } from "../../swizzle_docs/web/engine/example.js";
import "../../swizzle_docs/web/engine/paste/index.js";
import { problemsOf } from "../../swizzle_docs/web/engine/problems.js";
import { Solver } from "../../swizzle_docs/web/engine/solver.js";
import { lineOf, parseYaml } from "../../swizzle_docs/web/engine/yaml.js";

const input = JSON.parse(readFileSync(0, "utf8"));
const library = createRequire(import.meta.url)(input.parser);
Object.assign(model, input.model);

function outcome(text) {
  let document;
  try {
    document = parseYaml(text, library);
    return price(readExample(document.data), ({ tile, gpu }, list) => new Solver(tile, gpu, list)).example.keys;
  } catch (error) {
    return problemsOf(error).map(({ code, path, facts }) => [
      facts.line ?? (document ? lineOf(document, path) : 1),
      code,
    ]);
  }
}

console.log(JSON.stringify(input.texts.map(outcome)));
