// A card for each fix, with its gain, its cost and the lines that it changes; or what to do where there is none.
/** @import {Fix, Offers} from "./answers.js" */
/** @import {Workbench} from "./workbench.js" */
import { control, html, part, setProperties, setText } from "../common/dom.js";
import { download } from "../common/download.js";
import { translate } from "../common/site.js";
import { mainName } from "./files.js";

/** @type {(change: Fix["changes"][number]) => HTMLElement} */
function changedLine([sign, line, text]) {
  const isAdded = sign === "+";
  const number = html("span", { class: "sw-number" }, `${line ?? ""} ${isAdded ? "+" : "−"}`);
  const code = html("code", { class: "sw-statement" }, text);
  return html("div", { class: `sw-line sw-${isAdded ? "added" : "removed"}` }, number, code);
}

export class Fixes {
  /** @type {Offers | undefined} */
  #offers;
  #root;
  #bench;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
    control(root, "to-fixes").onclick = () => {
      part(root, "fixes").focus({ preventScroll: true });
      part(root, "fixes").scrollIntoView();
    };
    control(root, "undo-fix").onclick = () => {
      bench.step(-1);
      part(root, "fixes").focus({ preventScroll: true });
    };
  }

  show() {
    const root = this.#root;
    const { checker, result, applied } = this.#bench;
    const { offers, hasFreshOffers } = checker;
    const cards = part(root, "cards");
    if (offers !== this.#offers) {
      this.#offers = offers;
      const advice = (offers?.advice ?? []).map((text) => html("p", { class: "sw-advice" }, text));
      cards.replaceChildren(
        ...(offers?.fixes ?? []).map((fix, number) => this.#card(fix, number === 0)),
        ...advice,
      );
    }
    for (const button of cards.querySelectorAll("button")) setProperties(button, { disabled: !hasFreshOffers });
    setProperties(cards, { ariaBusy: `${!hasFreshOffers}` });
    part(root, "fixes").hidden = !result && !applied;
    control(root, "to-fixes").hidden = result?.tone !== "bad";
    part(root, "applied").hidden = !applied;
    setText(part(root, "applied-name"), applied && translate("editor.applied", { name: applied }));
    setText(part(root, "fixes-status"), this.#status());
  }

  #status() {
    const { checker, result } = this.#bench;
    if (!result) return "";
    if (result.tone !== "bad") return translate(`editor.no-fixes-${result.tone === "good" ? "good" : "unknown"}`);
    if (!checker.hasFreshOffers) return translate("editor.looking");
    return checker.offers?.fixes.length ? translate("editor.checked") : "";
  }

  /** @type {(fix: Fix, isFirst: boolean) => HTMLElement} */
  #card(fix, isFirst) {
    const bench = this.#bench;
    /** @type {(name: string) => HTMLElement} */
    const button = (name) => {
      const text = translate(`editor.${name}`);
      return html("button", { type: "button", name, "aria-label": `${text}: ${fix.name}` }, text);
    };
    const apply = button("apply");
    apply.onclick = (event) => {
      if (event.detail > 1) return; // the rest of a double click would land on the next fix
      bench.apply(fix);
      control(this.#root, "undo-fix").focus({ preventScroll: true });
    };
    const save = button("save-patch");
    save.onclick = () => download(`${mainName(bench)}.patch`, fix.patch);
    return html(
      "div",
      { class: `sw-remedy${isFirst ? " sw-best" : ""}`, "data-total": fix.blockTotal },
      html("div", { class: "sw-remedy-head" }, html("strong", {}, fix.name), save, apply),
      html("p", {}, fix.gain),
      html("p", { class: "sw-cost" }, fix.cost),
      ...fix.changes.map(changedLine),
    );
  }
}
