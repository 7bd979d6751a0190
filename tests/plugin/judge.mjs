// Reads {site, attempts} on stdin, and prints whether an exercise's page would call each attempt right.
import { readFileSync } from "node:fs";
import { site } from "../../swizzle_docs/web/common/site.js";
import { judge } from "../../swizzle_docs/web/figures/judge.js";

const input = JSON.parse(readFileSync(0, "utf8"));
Object.assign(site, input.site);
console.log(JSON.stringify(input.attempts.map(({ spec, attempt }) => judge(spec, attempt).isRight)));
