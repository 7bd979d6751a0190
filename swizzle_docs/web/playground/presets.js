// The site's examples, each with Python's answers as the build recorded them.
// The menu's first entry leads back to the reader's own draft, so that browsing loses nothing.
/** @import {Data} from "../common/site.js" */
/** @import {Examination, Offers} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
import { control, html, setProperties } from "../common/dom.js";
import { fetchJson } from "../common/site.js";
import { dataOf, fieldsOf, isSame, usualDraft } from "./draft.js";
import { remember } from "./lowering.js";

/** @typedef {{title: string, link: Data, examination: Examination, offers: Offers}} Recording */
/** @typedef {Recording & {draft: Data, number?: number}} Preset The opening tile has no number in the menu. */
/** @typedef {{usual: Recording, groups: {title: string, presets: Recording[]}[]}} PresetsFile */

/** @type {(draft: Data) => string} */
const keyOf = (draft) => JSON.stringify(dataOf(draft));

export class Presets {
  /** @type {Preset[]} */
  #listed = [];
  /** @type {Map<string, Preset>} */
  #byKey = new Map();
  #root;
  #menu;

  /**
   * @param {HTMLElement} root
   * @param {Bench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#menu = control(root, "preset");
    this.#menu.addEventListener("input", () => {
      const { past, draft } = bench.journal;
      const readersOwn = [...past, draft].findLast((earlier) => this.numberOf(earlier) === undefined);
      const chosen = this.#menu.value ? this.#listed[Number(this.#menu.value)].draft : readersOwn;
      bench.open(structuredClone(chosen ?? usualDraft()));
    });
  }

  /** Fills the menu. If the file cannot be had, the menu stays empty and Python answers every draft. */
  async load() {
    /** @type {PresetsFile | null} */
    const file = await fetchJson("presets", this.#root).catch(() => null);
    if (!file) return;
    this.#add(file.usual);
    for (const { title, presets } of file.groups) {
      const options = presets.map((recording) => {
        const value = this.#listed.length;
        this.#listed.push(this.#add(recording, value));
        return html("option", { value }, recording.title);
      });
      this.#menu.append(...(file.groups.length > 1 ? [html("optgroup", { label: title }, ...options)] : options));
    }
  }

  /** @type {(recording: Recording, number?: number) => Preset} */
  #add(recording, number) {
    const { keys, result } = recording.examination;
    const preset = { ...recording, draft: fieldsOf(keys ?? {}), number };
    this.#byKey.set(keyOf(preset.draft), preset);
    if (result) remember(dataOf(preset.draft), result);
    return preset;
  }

  /** @type {(draft: Data) => Preset | undefined} The one whose recorded answers are this draft's. */
  matching(draft) {
    if ("link" in draft) {
      const linked = JSON.parse(draft.link);
      return this.#listed.find(({ link }) => isSame(link, linked));
    }
    return "typed" in draft || "unfinished" in draft ? undefined : this.#byKey.get(keyOf(draft));
  }

  /** @type {(draft: Data) => number | undefined} Its place in the menu. A pasted file is the reader's own. */
  numberOf(draft) {
    return draft.file ? undefined : this.matching(draft)?.number;
  }

  /** @param {Data} draft */
  show(draft) {
    setProperties(this.#menu, { value: `${this.numberOf(draft) ?? ""}` });
  }
}
