// One offset's bits going through the XOR, and into a bank, as in figures/bits.py.
/** @import {Cute, Rule, Tile} from "../engine/types.js" */
/** @import {Panel} from "./scene.js" */
import { div, log2, range, say } from "../engine/basics.js";
import { address, columnOf, element, rowOf, storedAt } from "../engine/tile.js";
import { fields } from "../engine/xor.js";
import { PANEL, Scene, textWidth } from "./scene.js";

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

/**
 * Without a rule the swizzle is illegal: its fields are drawn, with any bits that they share, and no result.
 * @type {(tile: Tile, rule: Rule | null, swizzle: Cute, index: number, named: boolean) => Panel}
 */
export function bitsPanel(tile, rule, { triple, onBytes }, index, named) {
  const [{ bits: width, base, shift }, { yLow, zLow, mask, reach }] = [triple, fields(triple)];
  const [before, last] = [storedAt(tile, index), tile.storage - 1].map((n) => (onBytes ? address(tile, n) : n));
  const bits = new Bits(Math.max(reach, log2(last) + 1, 1));
  const [{ scene, count }, y, z] = [bits, (before >> yLow) & mask, (before >> zLow) & mask];
  const after = before ^ (y << zLow);
  const low = log2(tile.pitch);
  if (!onBytes && tile.panel === tile.inner && 2 ** low === tile.pitch && tile.outer > 1 && low) {
    const names = [`y = ${rowOf(tile, index)}`, `x = ${columnOf(tile, index)}`];
    if (tile.major !== "row") names.reverse();
    bits.bracket(low, count - low, 16, names[0], "muted");
    bits.bracket(0, low, 16, names[1], "muted");
  }
  for (const bit of range(count)) {
    const [inY, inZ] = [yLow, zLow].map((from) => bit >= from && bit < from + width);
    const field = inY ? (inZ ? "bad" : "y") : inZ ? "z" : width && bit < base ? "kept" : "cell";
    bits.digit(bit, 46, before >> bit, field);
    if (rule) bits.digit(bit, 130, after >> bit, field);
  }
  const suffix = named && rule && width * bits.cell >= 64 ? `: bits = ${width}` : "";
  const overlap = width - Math.abs(shift);
  const yX = width && bits.bracket(yLow, width, 40, `Y${suffix}`, "y");
  const zX = width && bits.bracket(zLow, width, rule ? 40 : 76, `Z${suffix}`, "z", rule ? 4 : -4);
  const facts = { element: element(tile, index), kind: say(onBytes ? "figure.address" : "figure.offset"), before };
  if (!rule) {
    if (overlap > 0) bits.bracket(Math.max(yLow, zLow), overlap, 104, say("live.overlap"), "bad", -4);
    scene.height = 124;
    const heading = say("live.no-result", facts);
    return { heading, scene, alt: heading, colour: "bad" };
  }

  scene.line([bits.edge(count), 126, bits.edge(0) - 1, 126], "ink", 1.3);
  if (width) {
    scene.line([yX, 71, yX, 88, zX, 88, zX, 97], "y", 1.5);
    scene.line([zX - 4, 92, zX, 97, zX + 4, 92], "y", 1.5);
    for (const n of range(width)) bits.digit(zLow + n, 98, y >> n, "y");
    const left = bits.edge(zLow + width);
    scene.label(left > 36 ? left - 6 : bits.edge(zLow) + 6, 115, "XOR", "ink", left > 36 ? "end" : "start", 13);
    if (named) scene.label(yX + (yX > 60 ? -6 : 6), 84, `shift = ${shift}`, "y", yX > 60 ? "end" : "start");
    for (const [n, text] of (named && base ? ["base", `= ${base}`] : []).entries())
      scene.label(bits.edge(0) - (base * bits.cell) / 2, 84 + 13 * n, text, "kept");
  }
  const scale = onBytes ? 0 : Math.log2(tile.size);
  const [from, to] = [Math.max(log2(rule.word) - scale, 0), Math.min(log2(rule.line) - scale, count)];
  if (from < to && (onBytes || tile.start % rule.line === 0))
    bits.bracket(from, to - from, 161, say("figure.bank-bits"), "muted", -4);
  const [was, bank] = [before, after].map((n) => div(onBytes ? n : address(tile, n), rule.word) % rule.banks);
  arrival(scene, rule.banks, was, bank);
  const all = { ...facts, after, was, bank, y, z, result: y ^ z };
  return { heading: say("figure.bits-heading", all), scene, alt: say("figure.bits-alt", all), colour: "ink" };
}

/** @type {(scene: Scene, banks: number, was: number, bank: number) => void} */
function arrival(scene, banks, was, bank) {
  const pitch = 288 / banks;
  for (const n of range(banks))
    scene.boxes.push([24 + n * pitch, 216, pitch - 1, 12, n === bank ? "accent" : "shade"]);
  const [here, there] = [bank, was].map((n) => 24 + (n + 0.5) * pitch - 0.5);
  scene.chips.push([here - 24, 188, 48, 22, "accent", say("axis.bank-number", { number: bank }), "element"]);
  scene.line([here, 210, here, 216], "accent", 2);
  scene.line([there, 229, there, 235]);
  const text = say(was === bank ? "figure.bank-same" : "figure.bank-was", { number: was });
  scene.label(inside(there, text, PANEL), 246, text);
}
