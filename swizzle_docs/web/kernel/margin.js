// The editor's marks: each access's count in the margin, and a tint on its line. They move with the text.
/** @import {Site} from "./answers.js" */
import { html } from "../common/dom.js";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutter,
  RangeSet,
  StateEffect,
  StateField,
} from "../runtime/codemirror.js";
import { severity } from "./workbench.js";

/**
 * What to mark in the file that is open.
 * @typedef {object} Marks
 * @property {{site: Site, number: number}[]} sites Each with its number in the result.
 * @property {number} chosen
 * @property {number} [errorLine]
 */

/** @type {ReturnType<typeof StateEffect.define<Marks>>} */
export const setMarks = StateEffect.define();

/** @type {(site: Site) => string} Such as 32/1. A ! says that only a cheaper instruction has a conflict. */
function badgeText({ count, tone }) {
  if (!count) return "?";
  const hidesConflict = tone === "bad" && count.wavefronts === count.ideal;
  return `${count.wavefronts}/${count.ideal}${hidesConflict ? "!" : ""}`;
}

/** The counts of one line, worst first. */
class Badges extends GutterMarker {
  /** @param {Marks["sites"]} sites */
  constructor(sites) {
    super();
    this.sites = sites.toSorted((a, b) => severity(b.site) - severity(a.site));
  }

  /** @param {Badges} other */
  eq(other) {
    return this.sites.length === other.sites.length && this.sites[0].site === other.sites[0].site;
  }

  toDOM() {
    const badges = this.sites.map(({ site, number }) => {
      const attributes = { class: `sw-badge sw-${site.tone}`, title: site.label };
      const badge = html("span", { ...attributes, "data-site": number, "data-line": site.line }, badgeText(site));
      if (site.count) Object.assign(badge.dataset, { wavefronts: site.count.wavefronts, ideal: site.count.ideal });
      return badge;
    });
    return html("span", { class: "sw-margin-counts" }, ...badges);
  }
}

/** @type {(doc: EditorView["state"]["doc"], marks: Marks) => {badges: RangeSet<Badges>, tints: RangeSet<Decoration>}} */
function placeMarks(doc, { sites, chosen, errorLine }) {
  /** @type {Map<number, Marks["sites"]>} */
  const byLine = new Map();
  for (const each of sites) byLine.set(each.site.line, [...(byLine.get(each.site.line) ?? []), each]);
  const badges = [];
  const tints = [];
  for (const [line, onLine] of byLine) {
    if (line > doc.lines) continue;
    const { from } = doc.line(line);
    badges.push(new Badges(onLine).range(from));
    const classes = [];
    if (onLine.some(({ site }) => site.tone === "bad")) classes.push("sw-conflicted");
    if (onLine.some(({ number }) => number === chosen)) classes.push("sw-chosen");
    if (classes.length) tints.push(Decoration.line({ class: classes.join(" ") }).range(from));
  }
  if (errorLine && errorLine <= doc.lines)
    tints.push(Decoration.line({ class: "sw-conflicted sw-faulty" }).range(doc.line(errorLine).from));
  return { badges: RangeSet.of(badges, true), tints: RangeSet.of(tints, true) };
}

/** @type {StateField<ReturnType<typeof placeMarks>>} */
const marksField = StateField.define({
  create: () => ({ badges: RangeSet.empty, tints: RangeSet.empty }),
  update({ badges, tints }, { changes, effects, newDoc }) {
    const fresh = effects.find((effect) => effect.is(setMarks));
    return fresh ? placeMarks(newDoc, fresh.value) : { badges: badges.map(changes), tints: tints.map(changes) };
  },
  provide: (field) => EditorView.decorations.from(field, ({ tints }) => tints),
});

/** @type {(state: EditorView["state"], position: number) => number[]} The accesses on that line, worst first. */
export function sitesAt(state, position) {
  const { from, to } = state.doc.lineAt(position);
  /** @type {number[]} */
  const numbers = [];
  state.field(marksField).badges.between(from, to, (_from, _to, { sites }) => {
    numbers.push(...sites.map(({ number }) => number));
  });
  return numbers;
}

/** @param {(number: number) => void} onPress Called with the access whose count was pressed. */
export function margin(onPress) {
  const counts = gutter({
    class: "sw-margin",
    markers: (view) => view.state.field(marksField).badges,
    domEventHandlers: {
      click(view, line, { target }) {
        const pressed = target instanceof HTMLElement ? target.dataset.site : undefined;
        const number = pressed === undefined ? sitesAt(view.state, line.from)[0] : Number(pressed);
        if (number !== undefined) onPress(number);
        return true;
      },
    },
  });
  return [marksField, counts];
}
