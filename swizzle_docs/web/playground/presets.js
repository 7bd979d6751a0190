// The site's examples, each with Python's answers as the build recorded them.
/** @import {Data} from "../common/site.js" */
/** @import {Examination, Offers} from "../python/answers.js" */
import { fetchJson } from "../common/site.js";
import { dataOf, fieldsOf, isSame } from "./draft.js";
import { remember } from "./lowering.js";

/** @typedef {{title: string, link: Data, examination: Examination, offers: Offers}} Recording */
/** @typedef {Recording & {draft: Data, number?: number}} Preset The opening tile has no number in the menu. */
/** @typedef {{usual: Recording, groups: {title: string, presets: Recording[]}[]}} PresetsFile */

/** @type {(draft: Data) => string} */
const keyOf = (draft) => JSON.stringify(dataOf(draft));

export class Presets {
  /** @type {Preset[]} By number. */
  listed = [];
  /** @type {{title: string, presets: Preset[]}[]} */
  groups = [];
  /** @type {Map<string, Preset>} */
  #byKey = new Map();

  /** @param {HTMLElement} root If the file cannot be had, there are no presets, and Python answers every draft. */
  async load(root) {
    /** @type {PresetsFile | null} */
    const file = await fetchJson("presets", root).catch(() => null);
    if (!file) return;
    this.#add(file.usual);
    this.groups = file.groups.map(({ title, presets }) => ({
      title,
      presets: presets.map((recording) => this.#add(recording, this.listed.length)),
    }));
  }

  /** @type {(recording: Recording, number?: number) => Preset} */
  #add(recording, number) {
    const { keys, result } = recording.examination;
    const preset = { ...recording, draft: { ...fieldsOf(keys ?? {}), preset: number }, number };
    if (number !== undefined) this.listed.push(preset);
    this.#byKey.set(keyOf(preset.draft), preset);
    if (result) remember(dataOf(preset.draft), result);
    return preset;
  }

  /** @type {(draft: Data) => Preset | undefined} The one whose recorded answers are this draft's. */
  matching(draft) {
    if ("link" in draft) {
      const linked = JSON.parse(draft.link);
      return this.listed.find(({ link }) => isSame(link, linked));
    }
    return "typed" in draft || "unfinished" in draft ? undefined : this.#byKey.get(keyOf(draft));
  }

  /** @type {(draft: Data) => number | undefined} Its place in the menu. A pasted file is the reader's own. */
  numberOf(draft) {
    return draft.file ? undefined : this.matching(draft)?.number;
  }
}
