// All that follows the verdict: the menu of examples, the messages, the fixes and the four views.
// Each view but the first loads when it is opened.
/** @import {Data} from "../common/site.js" */
/** @import {Fix} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Status} from "./status.js" */
/** @import {ErrorLink} from "./verdict.js" */
import { control, one, part, setProperties, setText } from "../common/dom.js";
import { toHash } from "../common/link.js";
import { translate } from "../common/site.js";
import { hashOf, linkedData } from "./draft.js";
import { Fixes } from "./fixes.js";
import { lineMessages, reveal, showMessages } from "./messages.js";
import { PresetMenu } from "./preset-menu.js";
import { showReadings } from "./readings.js";
import { Stage } from "./stage.js";
import { clearCopied, copyOn } from "./takeaway.js";
import { chooseTypedNames } from "./type-ahead.js";
import { restoreViewpoint, saveViewpoint } from "./viewpoint.js";

/** @typedef {{show: (status: Status) => void, goTo?: (line: number) => void}} View */

export class Views {
  /** @type {Record<string, () => Promise<View>>} */
  #loaders;
  /** @type {Record<string, Promise<View>>} */
  #loaded = {};
  /** @type {View | undefined} */
  #view;
  #name = "lanes";
  /** @type {Data | undefined} */
  #draft;
  #root;
  #bench;
  #stage;
  #fixes;
  #presetMenu;

  /**
   * @param {HTMLElement} root
   * @param {Bench} bench
   */
  constructor(root, bench) {
    one(root, ".sw-views").hidden = false;
    const stage = new Stage(root);
    this.#root = root;
    this.#bench = bench;
    this.#stage = stage;
    this.#fixes = new Fixes(part(root, "cures"), bench, (fix, isPressed) => this.#preview(fix, isPressed));
    this.#presetMenu = new PresetMenu(control(root, "preset"), bench);
    this.#loaders = {
      lanes: async () => stage.figures,
      whole: async () => new (await import("./whole.js")).Whole(part(root, "whole"), stage),
      yaml: async () => new (await import("./source.js")).Source(part(root, "yaml"), bench),
      code: async () => new (await import("./code.js")).Code(part(root, "code"), bench),
    };
    for (const name in this.#loaders) control(root, `view-${name}`).onclick = () => this.open(name);
    copyOn(control(root, "copy-link"), () => {
      // YAML that has filled the form is linked by its example, which needs no Python to open.
      const { draft, locked } = bench.status;
      return new URL(locked ? hashOf(draft) : toHash(linkedData(draft)), location.href).href;
    });
    root.addEventListener("input", () => clearCopied(root)); // such as another target for the code
    chooseTypedNames(one(root, "form"));
    addEventListener("pagehide", () => saveViewpoint(root, bench, this.#name));
    const { draft } = bench.status;
    this.open(restoreViewpoint(root, bench) ?? ("typed" in draft && !("link" in draft) ? "yaml" : "lanes"));
  }

  /** @type {(status: Status) => ErrorLink[]} Puts each message at its field, and gives the way to each error. */
  showMessages({ draft, errors }) {
    const atFields = showMessages(one(this.#root, "form"), this.#bench);
    if ("typed" in draft)
      return lineMessages(errors).map((error) => ({ ...error, go: () => this.goToLine(error.line) }));
    return atFields.map((error) => ({ ...error, go: () => reveal(error) }));
  }

  /** @param {Status} status */
  show(status) {
    if (status.draft !== this.#draft) clearCopied(this.#root);
    this.#draft = status.draft;
    this.#presetMenu.show(status.draft);
    showReadings(part(this.#root, "readings"), status, this.#bench);
    this.#fixes.show(status);
    this.#stage.show(status);
    this.#view?.show(status);
  }

  /** @param {number} line */
  async goToLine(line) {
    const view = await this.open("yaml");
    view?.goTo?.(line);
  }

  /**
   * Gives the view once it is on show, unless it failed to load or another was opened meanwhile.
   * @param {string} name
   */
  async open(name) {
    const root = this.#root;
    this.#name = name;
    this.#view = undefined;
    this.#stage.watch(null);
    clearCopied(root);
    for (const other in this.#loaders) {
      setProperties(control(root, `view-${other}`), { ariaPressed: `${other === name}` });
      part(root, other).hidden = other !== name;
    }
    part(root, "player").hidden = name !== "lanes" && name !== "whole";
    this.#loaded[name] ??= this.#loaders[name]();
    const view = await this.#loaded[name].catch(() => null);
    if (!view) setText(one(root, '.sw-tabbar [role="status"]'), translate("play.failed"));
    if (!view || name !== this.#name) return undefined;
    this.#view = view;
    view.show(this.#bench.status);
    return view;
  }

  /**
   * A press also brings the picture into view.
   * @param {Fix | undefined} fix
   * @param {boolean} isPressed
   */
  #preview(fix, isPressed) {
    this.#stage.preview(fix);
    if (!isPressed || !fix) return;
    if (this.#name !== "whole") this.open("lanes");
    part(this.#root, this.#name === "whole" ? "physical" : "queue").scrollIntoView({ block: "nearest" });
  }
}
