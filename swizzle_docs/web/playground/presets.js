// The menu of the site's examples. Its first entry leads back to the reader's own draft, so that browsing loses nothing.
/** @import {Data} from "../engine/types.js" */
/** @import {Bench, Status} from "./main.js" */
import { later } from "../engine/basics.js";
import { toData } from "../engine/example.js";
import { control, html, setProperties } from "./dom.js";
import { draftOf, hashOf, tidied, usualDraft } from "./draft.js";
import { toHash } from "./link.js";
import { fetchJson, loadPaste, seemsPasted } from "./load.js";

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
    fetchJson(`presets.${root.dataset.lang}.json`).then((/** @type {[string, [string, Data][]][]} */ groups) => {
      for (const [label, members] of groups) {
        const options = members.map(([title, data]) => {
          this.#numbers.set(toHash(tidied(data)), presets.length);
          return html("option", { value: presets.push(data) - 1 }, title);
        });
        menu.append(...(groups.length > 1 ? [html("optgroup", { label }, ...options)] : options));
      }
      this.show(bench.status);
    });
    menu.addEventListener("input", async () => {
      const preset = menu.value && presets[Number(menu.value)];
      if (preset && !later.paste && seemsPasted(toHash(preset))) await loadPaste(root).catch(() => {});
      const own = () =>
        [...bench.journal.past, bench.journal.draft].findLast((draft) => !this.#numbers.has(hashOf(draft)));
      bench.open((preset ? draftOf(preset) : own()) ?? usualDraft());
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
