// The menu of the site's examples. Its first entry leads back to the reader's own draft, so that browsing loses nothing.
/** @import {Data} from "../engine/types.js" */
/** @import {Bench, Status} from "./main.js" */
import { readExample, toData } from "../engine/example.js";
import { title } from "../engine/text.js";
import { control, html, setProperties } from "./dom.js";
import { draftOf, hashOf, usualDraft } from "./draft.js";
import { toHash } from "./link.js";
import { fetchJson } from "./load.js";

export class Presets {
  /** Whether the draft on show is a preset. */
  current = false;
  /** @type {Map<string, number>} Each one's number, by its address. */
  #numbers = new Map();
  #menu;

  /** @param {HTMLElement} root @param {Bench} bench */
  constructor(root, bench) {
    const menu = control(root, "preset");
    this.#menu = menu;
    /** @type {Data[]} */
    const presets = [];
    fetchJson(`presets.${root.dataset.lang}.json`).then((/** @type {[string, Data[]][]} */ groups) => {
      for (const [label, members] of groups) {
        const options = members.map(readExample).map((example) => {
          this.#numbers.set(toHash(toData(example)), presets.length);
          return html("option", { value: presets.push(example.keys) - 1 }, title(example));
        });
        menu.append(...(groups.length > 1 ? [html("optgroup", { label }, ...options)] : options));
      }
      this.show(bench.status);
    });
    menu.addEventListener("input", () => {
      const own = () =>
        [...bench.journal.past, bench.journal.draft].findLast((draft) => !this.#numbers.has(hashOf(draft)));
      bench.open((menu.value ? draftOf(presets[Number(menu.value)]) : own()) ?? usualDraft());
    });
  }

  /** @param {Status} status */
  show({ draft, example, state }) {
    const hash = state === "busy" ? hashOf(draft) : example && !draft.text && toHash(toData(example));
    const number = this.#numbers.get(hash || "");
    this.current = number !== undefined;
    setProperties(this.#menu, { value: `${number ?? ""}` });
  }
}
