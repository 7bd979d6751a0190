// What the reader takes away: spellings, code, YAML, the link and the picture.
/** @import {Analysis} from "../engine/types.js" */
import { say } from "../engine/basics.js";
import { toYaml } from "../engine/example.js";
import { problemsOf } from "../engine/problems.js";
import { spellingRows } from "../engine/text.js";
import { control, fold, html, one, part } from "./dom.js";

/** @type {typeof import("../engine/export.js") | undefined} Loaded when its section is first opened. */
let exporter;

/** @type {(form: HTMLElement, analysis: Analysis | null) => void} Null while the example has an error. */
export function showTakeaway(form, analysis) {
  for (const status of form.querySelectorAll('[role="status"]')) status.textContent = "";
  for (const name of ["copy-yaml", "save-yaml", "save-svg", "copy-code"]) control(form, name).disabled = !analysis;
  if (!analysis) {
    part(form, "spellings").replaceChildren();
    for (const name of ["yaml", "code"]) part(form, name).textContent = say("play.unready");
    return;
  }
  part(form, "yaml").textContent = toYaml(analysis.example);
  if (!exporter || !fold(form, "code").open) return;
  const { cExpression, exportCode } = exporter;
  const rows = [
    ...spellingRows(analysis),
    /** @type {const} */ ([say("spelling.c"), cExpression(analysis.layout), true]),
  ];
  const entries = rows.flatMap(([notation, text, exists]) => [
    html("dt", {}, notation),
    html("dd", {}, exists ? html("code", {}, text) : text),
  ]);
  part(form, "spellings").replaceChildren(...entries);
  const [code, copy] = [part(form, "code"), control(form, "copy-code")];
  try {
    [code.textContent, copy.disabled] = [exportCode(analysis, control(form, "target").value), false];
  } catch (error) {
    [code.textContent, copy.disabled] = [problemsOf(error)[0].message, true];
  }
}

/** @type {(name: string, type: string, text: string) => void} */
function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(form: HTMLElement, current: () => Analysis | null, link: () => string) => void} */
export function wireTakeaway(form, current, link) {
  /** @type {(target: HTMLElement, type: string, act: (analysis: Analysis) => void) => void} */
  const on = (target, type, act) =>
    target.addEventListener(type, () => {
      const analysis = current();
      if (analysis) act(analysis);
    });
  fold(form, "code").addEventListener("toggle", async () => {
    exporter ??= await import("../engine/export.js");
    showTakeaway(form, current());
  });
  on(control(form, "target"), "input", (analysis) => showTakeaway(form, analysis));

  const copies = {
    "copy-link": link,
    "copy-yaml": () => part(form, "yaml").textContent,
    "copy-code": () => part(form, "code").textContent,
  };
  for (const [name, text] of Object.entries(copies)) {
    const button = control(form, name);
    button.addEventListener("click", async () => {
      const status = one(button.closest(".sw-row") ?? form, '[role="status"]');
      try {
        await navigator.clipboard.writeText(text() ?? "");
        status.textContent = say("play.copied");
      } catch {
        status.textContent = say("play.not-copied");
      }
    });
  }
  const stem = (/** @type {Analysis} */ { example: { tile } }) =>
    `${tile.dtype.replaceAll(" ", "-")}-${tile.rows}x${tile.cols}-custom`;
  on(control(form, "save-yaml"), "click", (analysis) =>
    save(`${stem(analysis)}.yaml`, "application/yaml", toYaml(analysis.example)),
  );
  on(control(form, "save-svg"), "click", async (analysis) => {
    const { picture } = await import("./picture.js");
    const text = picture(analysis, control(form, "colour").value, control(form, "labels").checked);
    save(`${stem(analysis)}.svg`, "image/svg+xml", text);
  });
}
