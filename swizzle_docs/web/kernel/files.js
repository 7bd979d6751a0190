// Opening and dropping files, and the row of their names above the editor.
/** @import {Draft} from "./draft.js" */
/** @import {Workbench} from "./workbench.js" */
import { control, html, part } from "../common/dom.js";
import { sum } from "../common/numbers.js";
import { site, translate } from "../common/site.js";
import { lastPart } from "./draft.js";

/** @typedef {{name: string, text: string}} OpenedFile */

/** @type {(file: OpenedFile) => boolean} */
const isListing = ({ name }) => /\.sass$/i.test(name);
/** @type {(file: OpenedFile) => boolean} */
const isHeader = ({ name }) => /\.(h|hh|hpp|hxx|cuh|inc|inl|ipp)$/i.test(name);

/**
 * The file that takes the main one's place, if any does. A kernel often stands in a header.
 * @param {OpenedFile[]} files
 * @param {Draft} draft
 */
function mainAmong(files, draft) {
  const texts = [draft.source, ...Object.values(draft.headers), ...files.map(({ text }) => text)];
  const isIncluded = (/** @type {OpenedFile} */ file) =>
    texts.some(
      (text) => text !== file.text && [`"`, "<", "/"].some((before) => text.includes(before + file.name)),
    );
  const isReopened = (/** @type {OpenedFile} */ { name }) => name === draft.file;
  const standalone = files.filter((file) => isReopened(file) || !isIncluded(file));
  const withKernels = standalone.filter(({ text }) => text.includes("__global__"));
  return (
    files.find(isListing) ??
    withKernels.find((file) => !isHeader(file)) ??
    withKernels[0] ??
    standalone.find((file) => isReopened(file) || !isHeader(file))
  );
}

/** @type {(bench: Workbench, chosen: File[]) => Promise<void>} */
async function open(bench, chosen) {
  if (!chosen.length) return;
  if (sum(chosen.map(({ size }) => size)) > site.pageLimit)
    return bench.refuse(translate("editor.large-files", { limit: site.pageLimit >> 20 }));
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true }); // which keeps it, so that a patch fits the file
  const files = [];
  for (const file of chosen) {
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return bench.refuse(translate("editor.unreadable", { name: file.name }));
    const text = decoder.decode(bytes);
    if (text.includes("\0")) return bench.refuse(translate("editor.not-text", { name: file.name }));
    files.push({ name: file.name, text });
  }

  const main = mainAmong(files, bench.draft);
  const added = Object.fromEntries(files.filter((file) => file !== main).map(({ name, text }) => [name, text]));
  if (!main) return bench.edit({ headers: { ...bench.draft.headers, ...added } });
  const draft = bench.withSource(main.text);
  const { [main.name]: _, ...headers } = { ...draft.headers, ...added };
  bench.open({ ...draft, file: main.name, headers });
}

/** @type {(bench: Workbench) => string} The name of the file that is in the editor. */
export const openName = (bench) => lastPart(bench.openHeader ?? mainName(bench));

/** @type {(bench: Workbench) => string} */
export const mainName = ({ checker, draft }) => checker.counts?.file || draft.file || "kernel.cu";

export class Files {
  /** What the row of names was last drawn from. */
  #shown = "";
  #root;
  #bench;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
    const picker = control(root, "files");
    control(root, "open").onclick = () => picker.click();
    picker.onchange = () => {
      open(bench, [...(picker.files ?? [])]);
      picker.value = ""; // so that the same file can be opened again
    };
    control(root, "close").onclick = () => {
      const headers = Object.entries(bench.draft.headers).filter(([name]) => name !== bench.openHeader);
      bench.edit({ headers: Object.fromEntries(headers) });
      part(root, "names").querySelector("button")?.focus();
    };
    // Anywhere on the page, since the browser would leave the page to show a file that misses.
    document.addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    document.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      open(bench, [...event.dataTransfer.files]);
    });
  }

  show() {
    const bench = this.#bench;
    const row = part(this.#root, "names");
    const headers = [null, ...Object.keys(bench.draft.headers)];
    const names = headers.map((header) => header ?? mainName(bench));
    if (JSON.stringify(names) !== this.#shown) {
      this.#shown = JSON.stringify(names);
      const buttons = names.map((name) => html("button", { type: "button" }, name));
      for (const [number, button] of buttons.entries()) button.onclick = () => bench.turnTo(headers[number]);
      row.replaceChildren(...buttons);
    }
    for (const [number, button] of [...row.children].entries())
      button.setAttribute("aria-pressed", `${headers[number] === bench.openHeader}`);
    control(this.#root, "close").hidden = bench.openHeader === null;
  }
}
