// What the reader takes away: a link, the code, and the command line.
/** @import {Draft} from "./draft.js" */
/** @import {Workbench} from "./workbench.js" */
import { control, html, part, setProperties, setText } from "../common/dom.js";
import { download } from "../common/download.js";
import { site, translate } from "../common/site.js";
import { sizeOf } from "./draft.js";
import { openName } from "./files.js";
import { toHash } from "./link.js";

export class Takeaways {
  /** @type {Draft | undefined} The one of which something was copied. "Copied" holds for no other. */
  #copiedDraft;
  /** @type {HTMLElement | undefined} */
  #status;
  #root;
  #bench;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
    const openText = () =>
      bench.openHeader === null ? bench.draft.source : bench.draft.headers[bench.openHeader];
    control(root, "save-code").onclick = () => download(openName(bench), openText());
    control(root, "copy-code").onclick = () => this.#copy("code", openText());
    control(root, "copy-command").onclick = () => this.#copy("command", bench.result?.command ?? "");
    control(root, "copy-link").onclick = async () => {
      if (sizeOf(bench.draft) > site.pageLimit) return bench.refuse(translate("editor.no-link"));
      this.#copy("link", new URL(await toHash(bench.linked), location.href).href);
    };
  }

  /** @type {(what: "code" | "command" | "link", text: string) => Promise<void>} */
  async #copy(what, text) {
    this.#clear();
    const status = part(this.#root, `copied-${what}`);
    this.#status = status;
    this.#copiedDraft = this.#bench.draft;
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = translate(`editor.copied-${what}`);
    } catch {
      // The code and the command are on the page already, but the link is nowhere else.
      const field = html("input", {
        type: "text",
        readonly: "",
        value: text,
        "aria-label": translate("editor.link"),
      });
      status.replaceChildren(translate("editor.not-copied"), what === "link" ? field : "");
      status.querySelector("input")?.select();
    }
  }

  #clear() {
    this.#status?.replaceChildren();
    this.#status = undefined;
  }

  show() {
    const { draft, result, checker } = this.#bench;
    if (draft !== this.#copiedDraft) this.#clear();
    part(this.#root, "terminal").hidden = !result;
    setText(part(this.#root, "command"), result?.command ?? "");
    setText(part(this.#root, "command-help"), result?.commandHelp ?? "");
    setProperties(control(this.#root, "copy-command"), { disabled: !checker.hasFreshCounts });
  }
}
