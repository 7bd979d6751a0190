// One offset's bits going through the XOR, and into a bank, as in figures/bits.py.
/** @import {TripleSwizzle, BankRule, Tile, Triple} from "../fast/types.js" */
/** @import {Panel} from "./scene.js" */
import { div, log2, range } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { tripleFields } from "../fast/layout.js";
import { address, columnOf, elementName, rowOf, storedAt } from "../fast/tile.js";
import { banksText } from "./names.js";
import { PANEL, Scene, textWidth } from "./scene.js";

const SPARE = 2;

/** @type {(x: number, text: string, width: number) => number} As near to x as lets the text fit. */
function inside(x, text, width) {
  const half = div(textWidth(text), 2) + 3;
  return Math.min(Math.max(x, half), width - half);
}

/** Rows of `count` bits, with bit 0 on the right. */
class Bits {
  /** @param {number} count */
  constructor(count) {
    this.count = count;
    this.cell = Math.max(Math.min(div(PANEL, count), 30), 16);
    this.scene = new Scene(Math.max(count * this.cell, PANEL), 250);
  }

  /** @param {number} bit */
  edge(bit) {
    return div(this.scene.width + this.count * this.cell, 2) - bit * this.cell;
  }

  /** @param {number} bit @param {number} y @param {number} value @param {string} colour */
  digit(bit, y, value, colour) {
    const ink = colour === "cell" ? "ink" : "paper";
    this.scene.cell([this.edge(bit + 1), y, this.cell - 1, 24, colour], value & 1, ink, 13);
  }

  /** @param {number} low @param {number} width @param {number} y @param {string} text @param {string} colour */
  bracket(low, width, y, text, colour, tip = 4) {
    const [begin, end] = [this.edge(low + width), this.edge(low) - 1];
    this.scene.line([begin, y + tip, begin, y, end, y, end, y + tip], colour);
    this.scene.label(inside((begin + end) / 2, text, this.scene.width), tip > 0 ? y - 4 : y + 13, text, colour);
    return (begin + end) / 2;
  }
}

/** The offset's own row of bits, under its row and column where those are fields of it.
 * @param {Tile} tile @param {TripleSwizzle} swizzle @param {number} index */
function begin(tile, { triple, onBytes }, index, spare = SPARE) {
  const [before, last] = [storedAt(tile, index), tile.storage - 1].map((n) => (onBytes ? address(tile, n) : n));
  const [{ yLow, zLow, reach }, low] = [tripleFields(triple), log2(tile.pitch)];
  const bits = new Bits(Math.max(Math.min(reach, 31), log2(last) + 1 + spare, 1));
  if (!onBytes && tile.panel === tile.inner && 2 ** low === tile.pitch && tile.outer > 1 && low && !tile.strides) {
    const names = [`y = ${rowOf(tile, index)}`, `x = ${columnOf(tile, index)}`];
    if (tile.major !== "row") names.reverse();
    bits.bracket(low, log2(last) + 1 - low, 16, names[0], "muted");
    bits.bracket(0, low, 16, names[1], "muted");
  }
  const colours = range(bits.count).map((bit) => {
    const [inY, inZ] = [yLow, zLow].map((from) => bit >= from && bit < from + triple.bits);
    return inY ? (inZ ? "bad" : "y") : inZ ? "z" : triple.bits && bit < triple.base ? "kept" : "cell";
  });
  for (const [bit, colour] of colours.entries()) {
    bits.digit(bit, 46, before >> bit, colour);
    bits.scene.spot([bits.edge(bit + 1), 36, bits.cell, 44, colour], bit);
  }
  const params = {
    element: elementName(tile, index),
    kind: translate(onBytes ? "figure.address" : "figure.offset"),
    before,
  };
  return { bits, colours, params };
}

/** @type {(tile: Tile, swizzle: TripleSwizzle, index: number, vector: number) => Panel} The fields, the bits at fault, no result. */
export function illegalPanel(tile, swizzle, index, vector) {
  const [{ bits, params }, { bits: width, shift, base }] = [begin(tile, swizzle, index), swizzle.triple];
  const { yLow, zLow } = tripleFields(swizzle.triple);
  const [overlap, within] = [width - Math.abs(shift), log2(swizzle.onBytes ? vector * tile.elementBytes : vector)];
  if (width) {
    bits.bracket(yLow, width, 40, "Y", "y");
    bits.bracket(zLow, width, 76, "Z", "z", -4);
    if (overlap > 0) bits.bracket(Math.max(yLow, zLow), overlap, 104, translate("live.overlap"), "bad", -4);
    else if (base < within) bits.bracket(0, within, 104, translate("live.vector"), "bad", -4);
  }
  bits.scene.height = 124;
  const heading = translate("live.no-result", params);
  return { heading, scene: bits.scene, alt: heading, colour: "bad" };
}

/**
 * Where there is no XOR to show, `varied` has the bits in which the lanes differ, and `landed` a formula's result.
 * @type {(tile: Tile, rule: BankRule, swizzle: TripleSwizzle, index: number, named: boolean, bare?: {varied: number, landed?: number}) => Panel}
 */
export function bitsPanel(tile, rule, swizzle, index, named, bare) {
  const [{ bits, colours, params }, { triple, onBytes }] = [
    begin(tile, swizzle, index, named ? SPARE : 0),
    swizzle,
  ];
  const [{ scene, count }, { yLow, zLow, mask }, { before }] = [bits, tripleFields(triple), params];
  const [y, z] = [(before >> yLow) & mask, (before >> zLow) & mask];
  const after = bare?.landed ?? before ^ (y << zLow);
  for (const [bit, colour] of colours.entries()) bits.digit(bit, 130, after >> bit, colour);
  scene.line([bits.edge(count), 126, bits.edge(0) - 1, 126], "ink", 1.3);
  if (triple.bits) copyDown(bits, triple, y, named);
  else if (bare) markVaried(bits, bare.varied, bare.landed === undefined ? "play.no-xor" : "play.not-xor");

  const scale = onBytes ? 0 : Math.log2(tile.elementBytes);
  const [from, to] = [Math.max(log2(rule.bankBytes) - scale, 0), Math.min(log2(rule.bankRowBytes) - scale, count)];
  if (from < to && (onBytes || tile.start % rule.bankRowBytes === 0))
    bits.bracket(from, to - from, 161, translate("figure.bank-bits"), "muted", -4);
  const [was, bank] = [before, after].map((n) => div(onBytes ? n : address(tile, n), rule.bankBytes) % rule.banks);
  arrival(scene, rule.banks, Math.max(tile.elementBytes / rule.bankBytes, 1), was, bank);
  const all = { ...params, after, was, bank, y, z, result: y ^ z };
  return {
    heading: translate("figure.bits-heading", all),
    scene,
    alt: translate("figure.bits-alt", all),
    colour: "ink",
  };
}

/** @type {(bits: Bits, triple: Triple, y: number, named: boolean) => void} */
function copyDown(bits, triple, y, named) {
  const [{ scene }, { bits: width, base, shift }, { yLow, zLow }] = [bits, triple, tripleFields(triple)];
  const suffix = named && width * bits.cell >= 64 ? `: bits = ${width}` : "";
  const [yX, zX] = [
    bits.bracket(yLow, width, 40, `Y${suffix}`, "y"),
    bits.bracket(zLow, width, 40, `Z${suffix}`, "z"),
  ];
  scene.line([yX, 71, yX, 88, zX, 88, zX, 97], "y", 1.5);
  scene.line([zX - 4, 92, zX, 97, zX + 4, 92], "y", 1.5);
  for (const n of range(width)) bits.digit(zLow + n, 98, y >> n, "y");
  const left = bits.edge(zLow + width);
  scene.label(left > 36 ? left - 6 : bits.edge(zLow) + 6, 115, "XOR", "ink", left > 36 ? "end" : "start", 13);
  if (named) scene.label(yX + (yX > 60 ? -6 : 6), 84, `shift = ${shift}`, "y", yX > 60 ? "end" : "start");
  for (const [n, text] of (named && base ? ["base", `= ${base}`] : []).entries())
    scene.label(bits.edge(0) - (base * bits.cell) / 2, 84 + 13 * n, text, "kept");
}

/** @type {(bits: Bits, varied: number, key: string) => void} */
function markVaried(bits, varied, key) {
  const [marked, text] = [range(bits.count).filter((bit) => (varied >> bit) & 1), translate("play.varied")];
  for (const bit of marked) bits.scene.boxes.push([bits.edge(bit + 1), 72, bits.cell - 1, 4, "accent"]);
  const middle = (bits.edge(marked[0]) + bits.edge(log2(varied) + 1)) / 2;
  if (varied) bits.scene.label(inside(middle, text, bits.scene.width), 90, text, "accent");
  bits.scene.label(bits.scene.width / 2, 119, translate(key));
}

/** @type {(scene: Scene, banks: number, span: number, was: number, bank: number) => void} */
function arrival(scene, banks, span, was, bank) {
  const [pitch, half] = [288 / banks, span === 1 ? 24 : 36];
  for (const n of range(banks))
    scene.boxes.push([24 + n * pitch, 216, pitch - 1, 12, n >= bank && n < bank + span ? "accent" : "shade"]);
  const [here, there] = [bank, was].map((n) => 24 + (n + span / 2) * pitch - 0.5);
  const name = translate("figure.bank-is", { span, banks: banksText(bank, span) });
  scene.chips.push([
    Math.min(Math.max(here - half, 0), PANEL - 2 * half),
    188,
    2 * half,
    22,
    "accent",
    name,
    "element",
  ]);
  scene.line([here, 210, here, 216], "accent", 2);
  scene.line([there, 229, there, 235]);
  const text = translate(was === bank ? "figure.bank-same" : "figure.bank-was", {
    span,
    banks: banksText(was, span),
  });
  scene.label(inside(there, text, PANEL), 246, text);
}
