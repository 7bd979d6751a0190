// The chosen access: its lanes queued on their banks, the cause, and the player.
/** @import {AccessResult, BankRule, Layout} from "../fast/types.js" */
/** @import {Count, Result, Site} from "./answers.js" */
/** @import {Workbench} from "./workbench.js" */
import { control, html, part, setProperties, setText } from "../common/dom.js";
import { toHash } from "../common/link.js";
import { translate } from "../common/site.js";
import { place } from "../fast/layout.js";
import { makeTile } from "../fast/tile.js";
import { queuePanel } from "../figures/queue.js";
import { Board } from "../figures/svg.js";
import { Player } from "../playground/player.js";

/** @type {(count: Count) => Layout} The array as a plain tile of bytes, so that an address is also an index. */
function byteLayout({ rowBytes, endByte }) {
  const cols = Math.min(rowBytes ?? endByte, endByte);
  const rows = Math.ceil(endByte / cols);
  const keys = { dtype: "char", elementBytes: 1, major: "row", padding: 0, start: 0, strides: null };
  return place(makeTile({ ...keys, rows, cols, panel: cols }), null);
}

/** @type {(name: string, count: Count, rule: BankRule) => AccessResult} As much of one as the player reads. */
function accessResult(name, { addresses, slots, warps, patterns, representative }, rule) {
  const access = { name, rule, warps, steps: patterns };
  const result = { access, lanes: Int32Array.from(addresses), slots: Int32Array.from(slots), representative };
  return /** @type {AccessResult} */ (result);
}

export class Lanes {
  /** @type {Result | undefined} */
  #result;
  /** @type {Site | undefined} */
  #site;
  /** @type {{access: AccessResult, layout: Layout} | undefined} */
  #drawn;
  #root;
  #bench;
  #player;
  #board;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
    this.#player = new Player(part(root, "player"), () => this.#draw());
    this.#board = new Board(part(root, "queue"));
    const menu = control(root, "site");
    menu.oninput = () => bench.choose(Number(menu.value), true);
  }

  show() {
    const root = this.#root;
    const { result, site, siteNumber } = this.#bench;
    if (result && result !== this.#result) this.#list(result);
    this.#result = result;
    part(root, "lanes").hidden = !site;
    if (site === this.#site) return;
    this.#site = site;
    this.#player.go({});
    this.#drawn = undefined;
    if (!result || !site) return;

    setProperties(control(root, "site"), { value: `${siteNumber}` });
    setText(part(root, "account"), site.account);
    for (const name of ["player", "player-help", "queue", "legend"]) part(root, name).hidden = !site.count;
    if (!site.count) return;
    const access = accessResult(site.name, site.count, result.rules[site.count.rule]);
    this.#drawn = { access, layout: byteLayout(site.count) };
    this.#draw();
  }

  /** @param {Result} result */
  #list({ sites, tiles }) {
    const options = sites.map(({ label }, number) => new Option(label, `${number}`));
    control(this.#root, "site").replaceChildren(...options);
    const box = part(this.#root, "tiles");
    const links = tiles.map(({ example, label }) =>
      html("a", { href: box.dataset.href + toHash(example) }, label),
    );
    box.replaceChildren(...links);
  }

  #draw() {
    if (!this.#drawn) return;
    const { access, layout } = this.#drawn;
    const { schedule, now } = this.#player.locate(access, layout, layout);
    this.#board.show([queuePanel(schedule, { name: access.access.name, now })]);
    const cells = new Set(schedule.laneAccesses.map(({ wavefront, bank }) => `${wavefront} ${bank}`));
    const params = { phases: schedule.ideal > 1, shared: cells.size < schedule.laneAccesses.length };
    setText(part(this.#root, "legend"), translate("figure.queue", params));
  }
}
