// All that follows the verdict: notes, presets, cures, and the four views. Each but the first loads when it is opened.
/** @import {Bench, Status} from "./main.js" */
import { spellingsOf } from "../engine/annotated.js";
import { say } from "../engine/basics.js";
import { toData } from "../engine/example.js";
import { notes } from "../engine/notes.js";
import { Cures } from "./cures.js";
import { control, one, part, setProperties, setText } from "./dom.js";
import { hashOf } from "./draft.js";
import { toHash } from "./link.js";
import { Presets } from "./presets.js";
import { Stage } from "./stage.js";
import { copyOn, hush } from "./takeaway.js";

/** @typedef {{show: (status: Status) => void, goTo?: (line: number) => void}} View */

export class Views {
  /** @type {Record<string, () => Promise<View>>} */
  #makers;
  /** @type {Record<string, Promise<View>>} */
  #made = {};
  /** @type {View | undefined} */
  #view;
  #name = "lanes";
  #root;
  #bench;
  #stage;
  #cures;

  /** @param {HTMLElement} root @param {Bench} bench */
  constructor(root, bench) {
    one(root, ".sw-views").hidden = false;
    const stage = new Stage(root);
    this.#root = root;
    this.#bench = bench;
    this.#stage = stage;
    this.presets = new Presets(root, bench);
    this.#cures = new Cures(part(root, "cures"), bench, (preview, pressed) => {
      stage.preview(preview);
      if (!pressed || !preview) return;
      if (this.#name !== "whole") this.#open("lanes");
      part(root, this.#name === "whole" ? "physical" : "queue").scrollIntoView({ block: "nearest" });
    });
    this.#makers = {
      lanes: async () => stage.figures,
      whole: async () => new (await import("./whole.js")).Whole(part(root, "whole"), stage),
      yaml: async () => new (await import("./source.js")).Source(part(root, "yaml"), bench),
      code: async () => new (await import("./code.js")).Code(part(root, "code"), bench),
    };
    for (const name in this.#makers) control(root, `view-${name}`).onclick = () => this.#open(name);
    copyOn(control(root, "copy-link"), () => {
      const { example, draft } = bench.status;
      return new URL(example ? toHash(toData(example)) : hashOf(draft), location.href).href;
    });
    this.#open("typed" in bench.status.draft ? "yaml" : "lanes");
  }

  /** A worker's analysis comes with its notes. @param {Status} status */
  notesOf({ state, analysis }) {
    if (state !== "fresh" || !analysis) return [];
    spellingsOf(analysis); // for the form's menu
    analysis.notes ??= [...notes(analysis)];
    return analysis.notes;
  }

  /** @param {Status} status */
  show(status) {
    hush(this.#root);
    this.presets.show(status);
    this.#cures.show(status);
    this.#stage.show(status);
    this.#view?.show(status);
  }

  /** @param {number} line */
  async goToLine(line) {
    (await this.#open("yaml"))?.goTo?.(line);
  }

  /** @param {string} name */
  async #open(name) {
    [this.#name, this.#view] = [name, undefined];
    this.#stage.watch(null);
    for (const each in this.#makers) {
      setProperties(control(this.#root, `view-${each}`), { ariaPressed: `${each === name}` });
      part(this.#root, each).hidden = each !== name;
    }
    part(this.#root, "player").hidden = name !== "lanes" && name !== "whole";
    this.#made[name] ??= this.#makers[name]();
    const view = await this.#made[name].catch(
      () => void setText(one(this.#root, '[role="status"]'), say("play.failed")),
    );
    if (!view || name !== this.#name) return;
    this.#view = view;
    view.show(this.#bench.status);
    return view;
  }
}
