// The editor, which shows one of the draft's files and hands back what is typed. Undo is the page's, not its own.
/** @import {Workbench} from "./workbench.js" */
import { part } from "../common/dom.js";
import { translate } from "../common/site.js";
import {
  bracketMatching,
  classHighlighter,
  cpp,
  defaultKeymap,
  EditorState,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
  StreamLanguage,
  syntaxHighlighting,
} from "../runtime/codemirror.js";
import { margin, setMarks, sitesAt } from "./margin.js";

const BYTE_ORDER_MARK = "\ufeff";
const PAUSE_MS = 700; // in typing, after which a new step to undo begins

/** @type {(text: string) => string} As the editor holds it. */
const normalized = (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

/** @type {(before: string, after: string) => {from: number, to: number, insert: string}} The smallest such change. */
function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

export class Editor {
  /** The open file's text as it would be saved. A patch must match its line endings. */
  #text = "";
  /** @type {string | null} */
  #header = null;
  /** @type {unknown[]} What the marks were last drawn from. */
  #marked = [];
  #typing = { lastKeyAt: -PAUSE_MS };
  #isShowing = false;
  #root;
  #bench;
  #extensions;
  #view;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
    const onPress = (/** @type {number} */ number) => {
      bench.choose(number);
      part(root, "lanes").scrollIntoView({ block: "nearest" });
    };
    this.#extensions = [
      margin(onPress),
      lineNumbers(),
      StreamLanguage.define(cpp),
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      placeholder(translate("editor.placeholder")),
      keymap.of(defaultKeymap), // Tab is not among them, so it leaves the editor
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": translate("editor.code"), tabindex: "0" }),
      EditorView.updateListener.of((update) => this.#onUpdate(update)),
      EditorView.domEventHandlers({
        // The page opens a dropped file. The editor would insert its text.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
        beforeinput: ({ inputType }) => {
          if (inputType.startsWith("history")) bench.step(inputType === "historyUndo" ? -1 : 1);
          return inputType.startsWith("history");
        },
      }),
    ];
    this.#view = new EditorView({ parent: part(root, "editor"), extensions: this.#extensions });
    // MkDocs' own theme turns the page on N and P, and does not take the editor for a field.
    this.#view.dom.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
    });
    bench.addEventListener("reveal", () => this.#scrollToLine(bench.site?.line));
  }

  show() {
    const { draft, openHeader, checker } = this.#bench;
    // An edit there would change no count, and would put each on a wrong line.
    const isBesideListing = openHeader !== null && Boolean(checker.counts?.isListing);
    part(this.#root, "read-only").hidden = !isBesideListing;
    const text = openHeader === null ? draft.source : draft.headers[openHeader];
    this.#isShowing = true;
    if (openHeader !== this.#header || isBesideListing !== this.#view.state.readOnly) {
      const extensions = [this.#extensions, EditorState.readOnly.of(isBesideListing)];
      this.#view.setState(EditorState.create({ doc: normalized(text), extensions }));
      this.#marked = [];
    } else if (text !== this.#text) {
      const changes = difference(this.#view.state.doc.toString(), normalized(text));
      this.#view.dispatch({ changes, selection: { anchor: changes.from } });
      this.#scrollTo(changes.from);
    }
    this.#text = text;
    this.#header = openHeader;
    this.#showMarks();
    this.#isShowing = false;
  }

  /** While an answer is awaited, the last one's marks stay, since they have moved with the text. */
  #showMarks() {
    const { checker, siteNumber, openHeader } = this.#bench;
    const { counts } = checker;
    const isUnchanged = counts === this.#marked[0] && siteNumber === this.#marked[1];
    if (isUnchanged || (counts && !checker.hasFreshCounts)) return;
    this.#marked = [counts, siteNumber];
    const openFile = openHeader ?? counts?.file;
    const sites = (counts?.result?.sites ?? [])
      .map((site, number) => ({ site, number }))
      .filter(({ site }) => site.file === openFile);
    const errorLine = counts?.problems.find(({ file, line }) => line && file === openFile)?.line ?? undefined;
    this.#view.dispatch({ effects: setMarks.of({ sites, chosen: siteNumber, errorLine }) });
  }

  /** @param {number} [line] */
  #scrollToLine(line) {
    const { doc } = this.#view.state;
    if (line && line <= doc.lines) this.#scrollTo(doc.line(line).from);
  }

  /** @param {number} position CodeMirror's own way would scroll the page too, and take the verdict out of view. */
  #scrollTo(position) {
    this.#view.requestMeasure({
      read: (view) => ({
        line: view.lineBlockAt(Math.min(position, view.state.doc.length)),
        top: view.scrollDOM.scrollTop,
        height: view.scrollDOM.clientHeight,
      }),
      write: ({ line, top, height }, view) => {
        const isInView = line.top >= top && line.bottom <= top + height;
        if (!isInView) view.scrollDOM.scrollTop = line.top - height / 2;
      },
    });
  }

  /** @param {Parameters<Parameters<typeof EditorView.updateListener.of>[0]>[0]} update */
  #onUpdate({ docChanged, selectionSet, state, startState, changes, transactions }) {
    if (this.#isShowing) return;
    if (docChanged) {
      let keptLength = 0;
      changes.iterGaps((_before, _after, length) => {
        keptLength += length;
      });
      const isKey = transactions.every((each) => each.isUserEvent("input.type") || each.isUserEvent("delete"));
      const isFirstKey = isKey && startState.doc.length === 0;
      this.#onEdit(keptLength === 0 && !isFirstKey, isKey);
    } else if (selectionSet && this.#bench.checker.hasFreshCounts) {
      const numbers = sitesAt(state, state.selection.main.head);
      if (numbers.length && !numbers.includes(this.#bench.siteNumber)) this.#bench.choose(numbers[0]);
    }
  }

  /** @type {(replacesAll: boolean, isKey: boolean) => void} */
  #onEdit(replacesAll, isKey) {
    const bench = this.#bench;
    const mark = this.#text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    const lineEnding = this.#text.match(/\r\n?|\n/)?.[0];
    const { doc } = this.#view.state;
    const text = replacesAll ? doc.toString() : mark + doc.sliceString(0, doc.length, lineEnding);
    this.#text = text;

    const now = performance.now();
    if (now - this.#typing.lastKeyAt > PAUSE_MS) this.#typing = { lastKeyAt: now };
    this.#typing.lastKeyAt = now;
    const gesture = isKey ? this.#typing : undefined;
    if (this.#header !== null) bench.edit({ headers: { ...bench.draft.headers, [this.#header]: text } }, gesture);
    else if (replacesAll) bench.open(bench.withSource(text));
    else bench.edit({ source: text }, gesture);
  }
}
