// Starts the kernel page. Its first example comes with its answers, so Python loads behind it.
import { control, one } from "../common/dom.js";
import { loadSiteData, site } from "../common/site.js";
import { Python } from "../python/bridge.js";
import { EMPTY } from "./draft.js";
import { Editor } from "./editor.js";
import { Files } from "./files.js";
import { Fixes } from "./fixes.js";
import { Form } from "./form.js";
import { Lanes } from "./lanes.js";
import { fromHash, holdsKernel } from "./link.js";
import { Notes } from "./notes.js";
import { Takeaways } from "./takeaways.js";
import { Toolbar } from "./toolbar.js";
import { Verdict } from "./verdict.js";
import { Workbench } from "./workbench.js";

/** @type {(root: HTMLElement) => Promise<void>} */
export async function start(root) {
  await loadSiteData("kernel", root);
  const python = new Python(root.dataset.lang ?? "", "kernel");
  const bench = new Workbench(python);
  const toolbar = new Toolbar(root, bench);
  const opening = site.openingKernel ? await toolbar.example(site.openingKernel).catch(() => EMPTY) : EMPTY;
  const linked = holdsKernel(location.hash) ? await fromHash(location.hash) : undefined;

  one(root, ".sw-desk").hidden = false;
  const views = [Verdict, Form, Files, Editor, Lanes, Fixes, Notes, Takeaways].map(
    (View) => new View(root, bench),
  );
  bench.addEventListener("change", () => {
    for (const view of [toolbar, ...views]) view.show();
  });
  const isBroken = typeof linked === "string";
  // An example's verdict could pass for that of the kernel which the link should have held.
  bench.begin(isBroken ? EMPTY : opening, isBroken ? undefined : linked);
  if (isBroken) bench.refuse(linked);

  addEventListener("hashchange", async () => {
    const { hash } = location;
    const followed = holdsKernel(hash) ? await fromHash(hash) : undefined;
    if (!followed || hash !== location.hash) return;
    if (typeof followed === "string") bench.refuse(followed);
    else bench.follow(followed);
  });
  // Back may bring this page out of the browser's cache, after its twin in another language has gone on.
  addEventListener("pageshow", ({ persisted }) => persisted && bench.begin(bench.draft));
  control(root, "retry").onclick = () => python.start();
  python.start();
}
