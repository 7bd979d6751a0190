// The menu of examples. It also leads back to the reader's own tile, and to each edit of an example, so that
// browsing loses nothing.
/** @import {Data} from "../common/site.js" */
/** @import {Bench} from "./bench.js" */
import { html, setProperties } from "../common/dom.js";
import { translate } from "../common/site.js";
import { usualDraft } from "./draft.js";

// An entry's value is a preset's number, this before such a number, or blank for the reader's own tile.
const EDITED = "edited-";

export class PresetMenu {
  #isFilled = false;
  /** @type {Set<number>} The presets whose edit has an entry. */
  #edited = new Set();
  #menu;
  #bench;

  /**
   * @param {HTMLInputElement} menu
   * @param {Bench} bench
   */
  constructor(menu, bench) {
    this.#menu = menu;
    this.#bench = bench;
    menu.addEventListener("input", () => bench.open(structuredClone(this.#draftOf(menu.value)), menu));
  }

  /** @param {Data} draft */
  show(draft) {
    if (!this.#isFilled) this.#fill();
    this.#listEdit(draft);
    setProperties(this.#menu, { value: this.#entryOf(draft) });
  }

  /** Does nothing until the presets have come. */
  #fill() {
    const { presets, journal } = this.#bench;
    this.#isFilled = presets.groups.length > 0;
    for (const group of presets.groups) {
      const options = group.presets.map(({ number, title }) => html("option", { value: `${number}` }, title));
      if (presets.groups.length > 1) this.#menu.append(html("optgroup", { label: group.title }, ...options));
      else this.#menu.append(...options);
    }
    if (this.#isFilled) for (const draft of journal.past) this.#listEdit(draft);
  }

  /** @param {Data} draft If it is the first edit of a preset, that gets an entry. */
  #listEdit(draft) {
    const value = EDITED + draft.preset;
    if (draft.preset === undefined || this.#edited.has(draft.preset) || this.#entryOf(draft) !== value) return;
    this.#edited.add(draft.preset);
    const label = translate("stage.edited", this.#bench.presets.listed[draft.preset]);
    this.#menu.firstElementChild?.after(html("option", { value }, label));
  }

  /** @type {(draft: Data) => string} */
  #entryOf(draft) {
    const { presets } = this.#bench;
    return `${presets.numberOf(draft) ?? (draft.preset in presets.listed ? EDITED + draft.preset : "")}`;
  }

  /** @type {(entry: string) => Data} */
  #draftOf(entry) {
    const { presets, journal } = this.#bench;
    const preset = presets.listed[Number.parseInt(entry.replace(EDITED, ""), 10)];
    if (`${preset?.number}` === entry) return preset.draft;
    const latest = [...journal.past, journal.draft].findLast((draft) => this.#entryOf(draft) === entry);
    return latest ?? preset?.draft ?? usualDraft();
  }
}
