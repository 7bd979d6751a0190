// Which layouts are tried, in which order, and which are worth offering.
/** @import {Cost, Data, Fix, Hardware, Instructions, Progress, Tile, Triple} from "./types.js" */
import { log2, model, range } from "./basics.js";
import { cost } from "./cost.js";
import { lower, spanOf, tma, tmaObstacle } from "./cute.js";
import { statedSwizzle } from "./example.js";
import { place } from "./layout.js";
import { unlessRefused } from "./problems.js";
import { floor } from "./solve/floor.js";
import { bestXor } from "./solve/linear.js";
import { bestTwist, leastPadding, paddings, ranked, storedIn, twisted } from "./solve/padding.js";
import { areWhole, demandOf, glance, Search, sum, totalUnder } from "./solve/pricing.js";
import { bestTriple, intoBanks } from "./solve/triples.js";
import { asTma, isBox, once } from "./spelling.js";
import { address, bytesOf, checkTile, makeTile, padded, storedAt } from "./tile.js";
import { isPower } from "./triton.js";
import { fields, rebased, swizzler, xorOf } from "./xor.js";

const KINDS = ["triple", "tma", "xor", "padding", "mixed"];

/** @type {(tile: Tile, panel: number) => Tile} */
const panelled = (tile, panel) => makeTile({ ...tile, panel, padding: 0, strides: null });

/** @type {(a: {total: number, bytes: number}, b: {total: number, bytes: number}) => number} */
const compare = (a, b) => a.total - b.total || a.bytes - b.bytes;

/** @type {<T extends {total: number}>(priced: T[]) => T[]} The first of the cheapest, if there is any. */
const cheapest = (priced) => priced.sort((a, b) => a.total - b.total).slice(0, 1);

/** @type {(tile: Tile, gpu: Hardware) => [number, string | null][]} Each way in which TMA can write the tile. */
function boxes(tile, gpu) {
  const { alignment, modes } = model.tma;
  if (gpu.isa !== "nvidia" || typeof gpu.key !== "string" || tile.start % alignment) return [];
  const names = Object.keys(modes).sort(
    (a, b) => modes[a].triple[1] - modes[b].triple[1] || modes[b].span - modes[a].span,
  );
  /** @type {(panels: number[]) => [number, null][]} */
  const plain = (panels) => panels.filter((panel) => isBox(panel, tile)).map((panel) => [panel, null]);
  /** @type {[number, string][]} */
  const swizzled = names.map((mode) => [spanOf(mode, tile), mode]);
  return [
    ...plain([tile.panel, tile.inner]),
    ...swizzled.slice(0, 3),
    ...plain(range(256, 1).reverse()),
    ...swizzled.slice(3),
  ].filter(
    ([panel]) =>
      tile.inner % panel === 0 && (panel === tile.inner || bytesOf(tile, panel * tile.outer) % alignment === 0),
  );
}

/** For one tile and its accesses, whatever its swizzle. Each answer is worked out when first asked for. */
export class Solver {
  #gpu;
  #accesses;
  #demands;
  #progress;

  /** @param {Tile} tile @param {Hardware} gpu @param {Instructions[]} accesses @param {Progress} [progress] */
  constructor(tile, gpu, accesses, progress) {
    this.tile = tile;
    this.bare = padded(tile, 0);
    this.needsTma = accesses.some(({ access }) => access.op.kind === "tma");
    this.#gpu = gpu;
    this.#accesses = accesses;
    this.#demands = accesses.map((each) => demandOf(tile, each));
    this.#progress = progress;
  }

  search = once(() => new Search(this.bare, this.#demands));
  floor = once(() => floor(this.bare, this.#demands));
  triple = once(() => this.#tripleOn(this.search()));
  auto = once(() => (this.tile.padding ? this.#tripleOn(new Search(this.tile, this.#demands)) : this.triple()));
  #paddings = once(() => paddings(this.bare, this.#demands).filter((each) => !(each && this.needsTma)));
  padding = once(() => leastPadding(this.bare, this.#demands, this.#paddings()));
  #isHuge = once(
    () => !this.search().exact && sum(this.#accesses, ({ lanes }) => lanes.length) > model.search.huge,
  );
  /** The best of each kind, best first. */
  found = once(() => (this.needsTma ? this.box() : this.#all()));

  /** @param {Search} search @returns {Triple | null} */
  #tripleOn(search) {
    const { tile } = search;
    const modes = Object.keys(model.tma.modes).filter((mode) => !tmaObstacle(mode, tile, this.#gpu));
    const aligned = modes
      .map((mode) => tma(mode).triple)
      .filter((each) => tile.start % 2 ** fields(each).reach === 0);
    const among = this.needsTma ? aligned.map((each) => rebased(each, -Math.log2(tile.size))) : undefined;
    return bestTriple(search, among, this.#progress);
  }

  /** Those that beat a layout. Any will do where it cannot be used. @param {Fix["layout"]} layout @param {Fix["stated"]} stated */
  fixesOf(layout, stated) {
    const costs = unlessRefused(() => this.#accesses.map((each) => cost(layout, each)));
    if (!costs || (this.needsTma && asTma(layout, stated, this.#gpu).whyNot)) return this.found();
    const present = { total: sum(costs, ({ total }) => total), bytes: bytesOf(layout.tile, layout.storage) };
    return this.found().filter((fix) => compare(fix, present) < 0);
  }

  /** @param {Cost[]} costs */
  isUnbeatable(costs) {
    const conflicts = sum(costs, (each) => each.conflicts);
    return !conflicts || conflicts === this.floor()?.excess;
  }

  /** @returns {Fix[]} */
  #all() {
    const [{ bare }, sample, searches] = [this, glance(this.#demands), [this.search()]];
    const settled = (/** @type {Fix[]} */ fixes) =>
      fixes.some((fix) => fix.bytes === bytesOf(bare, bare.count) && this.isUnbeatable(fix.costs));
    const triples = this.#better("triple", bare, this.triple());
    const narrow = Math.min(bare.inner & -bare.inner, this.#gpu.line / bare.size);
    for (const panel of new Set([bare.inner, ...(narrow > 1 && bare.outer > 1 ? [narrow] : [])])) {
      if ((!bare.strides && panel === bare.panel) || this.#isHuge() || settled(triples)) continue;
      const search = new Search(panelled(bare, panel), sample);
      searches.push(search);
      triples.push(
        ...this.#better(
          "triple",
          search.tile,
          bestTriple(search, intoBanks(search.tile, this.#gpu.line)),
          triples,
        ),
      );
    }
    const [found, xors] = [triples.slice(-1), /** @type {Fix[]} */ ([])];
    for (const search of searches.slice(0, isPower(bare.count) && bare.storage === bare.count ? 1 : undefined)) {
      if (settled([...found, ...xors])) break;
      const xor = bestXor(
        search,
        search === this.search() && search.exact ? search.ideal + (this.floor()?.excess ?? 0) : 0,
      );
      const bases = xor?.bases.slice(0, log2(xor.read) + 1);
      if (bases)
        xors.push(...this.#better("xor", search.tile, bases.length ? { bases } : null, [...found, ...xors]));
    }
    for (const box of this.#isHuge() ? [] : this.box()) {
      const same = found.some(({ layout }) =>
        layout.offsets.every((offset, at) => offset === box.layout.offsets[at]),
      );
      if (!same && found.every(({ total }) => box.total <= total)) found.push(box);
    }
    found.push(...xors.slice(-1));
    return [...found, ...this.#padded(found)].sort(
      (a, b) => compare(a, b) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind),
    );
  }

  /** Priced in full. Empty if it is illegal, or beats none of those.
   * @param {string} kind @param {Tile} tile @param {Fix["swizzle"]} swizzle @param {Fix[]} than @returns {Fix[]} */
  #better(kind, tile, swizzle, than = []) {
    const fix = unlessRefused(() => {
      checkTile(tile);
      const stated = statedSwizzle(swizzle);
      const layout = place(tile, lower(stated, tile));
      const costs = this.#accesses.map((each) => cost(layout, each));
      return {
        kind,
        swizzle,
        stated,
        layout,
        costs,
        total: sum(costs, ({ total }) => total),
        bytes: bytesOf(tile, layout.storage),
      };
    });
    return fix && than.every((other) => compare(fix, other) < 0) ? [fix] : [];
  }

  /** The first of the cheapest layouts that TMA can write. @returns {Fix[]} */
  box() {
    const sample = glance(this.#demands);
    const priced = boxes(this.bare, this.#gpu).flatMap(([panel, mode]) => {
      const [tile, move] = [panelled(this.bare, panel), mode ? swizzler(xorOf(tma(mode).triple)) : Number];
      const offsetOf = (/** @type {number} */ index) => {
        const stored = storedAt(tile, index);
        return stored + (move(address(tile, stored)) - address(tile, stored)) / tile.size;
      };
      return areWhole(tile, this.#demands, storedIn(tile))
        ? { total: totalUnder(tile, sample, offsetOf), tile, mode }
        : [];
    });
    return cheapest(priced).flatMap(({ tile, mode }) => this.#better("tma", tile, mode));
  }

  /** Padding alone; and with an XOR, where that beats all else or mends the tile's own padding. @param {Fix[]} found */
  #padded(found) {
    const [{ bare }, own, sample] = [this, this.tile.padding, glance(this.#demands)];
    const among = this.#paddings().filter((each) => each && padded(bare, each).storage <= model.limits.elements);
    if (bare.count === bare.panel || !among.length) return [];
    const least = this.padding();
    const order = least && among.includes(least) ? [least] : ranked(bare, this.#demands, among);
    const unswizzled = found.filter((fix) => fix.kind === "triple" && !fix.swizzle);
    const alone = this.#better("padding", padded(bare, order[0]), null, unswizzled);
    if (this.#isHuge()) return alone;
    const settled = [...found, ...alone].some((fix) => this.isUnbeatable(fix.costs));
    /** @type {{total: number, tile: Tile, swizzle: Data}[]} */
    const priced = [];
    for (const padding of new Set([own, ...(settled ? [] : order.slice(0, 2))].filter(Boolean))) {
      const tile = padded(bare, padding);
      const twist = areWhole(tile, this.#demands, storedIn(tile)) && bestTwist(tile, sample);
      if (twist)
        priced.push({
          total: totalUnder(tile, sample, twisted(tile, twist)),
          tile,
          swizzle: written(twist, tile),
        });
    }
    const search = own && !settled && new Search(this.tile, sample);
    const triple = search && bestTriple(search, intoBanks(this.tile, this.#gpu.line));
    if (triple) priced.push({ total: search.total(xorOf(triple)), tile: this.tile, swizzle: triple });
    const mixed = cheapest(priced.sort((a, b) => a.tile.padding - b.tile.padding)).flatMap(({ tile, swizzle }) =>
      this.#better("mixed", tile, swizzle, tile.padding === own ? alone : [...found, ...alone]),
    );
    return [...alone, ...mixed];
  }
}

/** @type {(twist: import("./solve/padding.js").Twist, tile: Tile) => Data} */
function written({ ofLine, shift, mask }, { major }) {
  const [line, along] = major === "row" ? "yx" : "xy";
  const name = ofLine ? line : along;
  const moved = `${along} ^ (${shift ? `(${name} ${shift > 0 ? ">>" : "<<"} ${Math.abs(shift)})` : name} & ${mask})`;
  return along === "x" ? { formula: moved } : { offset: `i - y + (${moved})` };
}
