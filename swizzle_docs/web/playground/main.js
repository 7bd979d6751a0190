// Starts the playground. The verdict needs only this module's imports. The edits, Python, the presets, the
// messages and the pictures follow it, and the other views load when they are opened.
import { control, one, part } from "../common/dom.js";
import { loadSiteData, translate } from "../common/site.js";
import { Python } from "../python/bridge.js";
import { Bench } from "./bench.js";
import { listen } from "./input.js";
import { loadEdits } from "./load-edits.js";
import { fillMessages } from "./message-slots.js";

/** @type {(root: HTMLElement) => Promise<void>} */
export async function start(root) {
  await loadSiteData("playground", root);
  const python = new Python(root.dataset.lang ?? "");
  one(root, ".sw-bench").hidden = false;
  const bench = new Bench(root, python);
  listen(root, bench);
  control(root, "retry").onclick = () => python.start();

  // These few kilobytes are asked for first, so that they do not queue behind Python's megabytes.
  const rest = Promise.all([import("./views.js"), loadSiteData("figures", root), loadEdits()]);
  bench.loadPresets();
  python.start();
  try {
    const [{ Views }] = await rest;
    bench.attach(new Views(root, bench));
  } catch {
    // The verdict stands without them, and the form must keep its draft.
    fillMessages(part(root, "link"), [{ kind: "error", code: "failed", message: translate("play.failed") }]);
  }
}
