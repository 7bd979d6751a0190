// The menu of the site's examples. Its first entry leads back to the reader's own draft, so that browsing loses nothing.
/** @import {Data} from "../engine/types.js" */
/** @import {Bench, Status} from "./main.js" */
import { later, say } from "../engine/basics.js";
import { toData } from "../engine/example.js";
import { control, html, part, setProperties } from "./dom.js";
import { draftOf, hashOf, usualDraft } from "./draft.js";
import { toHash } from "./link.js";
import { fetchJson, loadPaste, seemsPasted } from "./load.js";
import { fill } from "./messages.js";

export class Presets {
  /** Whether the draft on show is a preset. */
  current = false;
  /** @type {Data[]} */
  #presets = [];
  /** @type {Map<string, number>} Each one's number, by its address. */
  #numbers = new Map();
  #knowsPasted = false;
  #choices = 0;
  #menu;

  /** @param {HTMLElement} root @param {Bench} bench */
  constructor(root, bench) {
    const menu = control(root, "preset");
    this.#menu = menu;
    fetchJson(`presets.${root.dataset.lang}.json`).then((/** @type {[string, [string, Data][]][]} */ groups) => {
      for (const [label, members] of groups) {
        const options = members.map(([title, data]) =>
          html("option", { value: this.#presets.push(data) - 1 }, title),
        );
        menu.append(...(groups.length > 1 ? [html("optgroup", { label }, ...options)] : options));
      }
      this.#index();
      this.show(bench.status);
    });
    menu.addEventListener("input", async () => {
      const preset = menu.value && this.#presets[Number(menu.value)];
      const [{ journal }, choice] = [bench, ++this.#choices];
      if (preset && !later.paste && seemsPasted(toHash(preset))) {
        const before = journal.draft;
        await loadPaste(root).catch(() => {});
        if (choice !== this.#choices || before !== journal.draft) return; // what was done meanwhile stands
        if (!later.paste) {
          fill(part(root, "link"), [{ kind: "error", code: "failed", message: say("play.failed") }]);
          return this.show(bench.status);
        }
      }
      const own = () => [...journal.past, journal.draft].findLast((draft) => !this.#numbers.has(hashOf(draft)));
      bench.open((preset ? draftOf(preset) : own()) ?? usualDraft());
    });
  }

  #index() {
    this.#knowsPasted = Boolean(later.paste);
    for (const [number, preset] of this.#presets.entries()) {
      const draft = draftOf(preset); // none for a pasted one, until the reader of layouts has loaded
      if (draft) this.#numbers.set(hashOf(draft), number);
    }
  }

  /** @param {Status} status */
  show({ draft, example, state }) {
    if (later.paste && !this.#knowsPasted) this.#index();
    const hash = state === "busy" ? hashOf(draft) : example && !draft.text && toHash(toData(example));
    const number = this.#numbers.get(hash || "");
    this.current = number !== undefined;
    setProperties(this.#menu, { value: `${number ?? ""}` });
  }
}
