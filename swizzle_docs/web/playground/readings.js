// The cards of a draft's several readings, side by side. Python finds and words them, and one press chooses.
/** @import {Reading} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Status} from "./status.js" */
import { html } from "../common/dom.js";
import { translate } from "../common/site.js";
import { fieldsOf } from "./draft.js";

/** @type {Reading[] | undefined} */
let shown;

/** @type {(box: HTMLElement, status: Status, bench: Bench) => void} */
export function showReadings(box, { readings, state }, bench) {
  box.hidden = readings.length === 0;
  box.parentElement?.toggleAttribute("data-undecided", !box.hidden);
  box.inert = state !== "fresh"; // the last draft's cards stay for a moment, and must not undo an edit
  if (readings === shown) return;
  shown = readings;
  const cards = html("div", { class: "sw-readings" }, ...readings.map((reading) => card(reading, bench)));
  box.replaceChildren(cards, html("p", {}, translate("stage.first-reading")));
}

/** @type {(reading: Reading, bench: Bench) => HTMLElement} */
function card({ name, meaning, counts, isConflictFree, edits, keys }, bench) {
  const button = html("button", { type: "button", name: "choose-reading" }, translate("stage.choose-reading"));
  button.onclick = () => bench.change((draft) => Object.assign(draft, fieldsOf(keys)));
  return html(
    "section",
    { class: `sw-reading ${isConflictFree ? "sw-reading-free" : ""}`, "aria-label": name },
    html("b", {}, name),
    html("p", {}, meaning),
    html("ul", {}, ...counts.map((count) => html("li", {}, count))),
    ...edits.map(({ where, lines }) => html("p", {}, where, ...lines.map((line) => html("code", {}, line)))),
    button,
  );
}
