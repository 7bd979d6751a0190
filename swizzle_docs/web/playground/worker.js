// Long work, and all that needs the solver, so that the page need not load it.
import { analyse } from "../engine/annotated.js";
import { model } from "../engine/basics.js";
import { problemsOf } from "../engine/problems.js";
import { bestTriple, solve } from "../engine/solve.js";

/** @type {import("../engine/types.js").Progress} */
const report = (...progress) => postMessage({ progress });

addEventListener("message", ({ data }) => {
  Object.assign(model, data.model);
  try {
    if (data.job === "solve") postMessage({ suggestion: solve(data.example, report) });
    else postMessage({ analysis: analyse(data.example, (tile, accesses) => bestTriple(tile, accesses, report)) });
  } catch (error) {
    postMessage({ problems: problemsOf(error) });
  }
});
