// CuTe's three numbers, TMA's modes of them and Triton's rule, lowered to the engine's swizzles.
/** @import {Cute, Hardware, Stated, Swizzle, Tile, Triple} from "./types.js" */
import { log2, model } from "./basics.js";
import { parse } from "./formula.js";
import { Problem } from "./problems.js";
import { address, element, storedOffsets } from "./tile.js";
import { fields, fromBases, swizzler, xorOf } from "./xor.js";

/** @type {(triple: Triple, onBytes?: boolean) => Cute} */
export const cute = (triple, onBytes = false) => ({ kind: "cute", triple, onBytes });

/** @type {(mode: string) => Cute} */
export function tma(mode) {
  const [bits, base, shift] = model.tma.modes[mode].triple;
  return { ...cute({ bits, base, shift }, true), mode };
}

/** @type {(triple: Triple) => boolean} Whether these are some mode's numbers. */
export const isHardware = ({ bits, base, shift }) =>
  Object.values(model.tma.modes).some(({ triple }) => `${triple}` === `${[bits, base, shift]}`);

/** @type {(mode: string, tile: {size: number}) => number} The row that a mode is made for, in elements. */
export const spanOf = (mode, { size }) => model.tma.modes[mode].span / size;

/** @type {(mode: string, tile: Tile, gpu: Hardware) => string | null} Why TMA could not write this tile. */
export const tmaObstacle = (mode, tile, gpu) =>
  gpu.isa !== "nvidia" ? "gpu" : tile.padding ? "padding" : tile.box !== spanOf(mode, tile) ? "panel" : null;

/** @type {(stated: Stated, tile: Tile) => Swizzle} */
export function lower(stated, tile) {
  if (stated?.kind === "cute") return lowerCute(stated, tile);
  if (stated?.kind === "bases") return fromBases(stated.bases);
  if (stated?.kind !== "triton") return stated?.remap ?? null;
  const [line, along] = tile.major === "row" ? "yx" : "xy";
  const phase = `${line} / ${stated.per_phase} % ${stated.max_phase}`;
  return {
    target: along,
    expr: parse(`${along} ^ ${stated.vec % tile.inner} * (${phase}) % ${tile.inner}`, { y: "y", x: "x" }),
  };
}

/** @type {(stated: Cute, tile: Tile) => Swizzle} */
function lowerCute({ triple, onBytes, mode }, tile) {
  const [{ bits, base, shift }, { yLow, zLow, reach }, { size, start }] = [triple, fields(triple), tile];
  const [bit, limit, { alignment, modes }] = [Math.max(yLow, zLow), model.limits.offset_bits, model.tma];
  if (mode && tile.pitch < spanOf(mode, tile))
    throw new Problem("tma-narrow", { mode, span: modes[mode].span, width: Math.floor(tile.pitch * size) });
  if (mode && start % alignment) throw new Problem("tma-start", { start, alignment });
  if (Math.abs(shift) < bits) throw new Problem("overlap", { bits, shift, bit, offset: 1n << BigInt(bit) });
  if (reach > limit) throw new Problem("too-wide", { reach, limit });
  const xor = xorOf(triple, onBytes);
  if (!onBytes || !bits || 2 ** base >= size) return xor;
  const move = swizzler(xor);
  const cut = (/** @type {number} */ byte) =>
    move(byte) % size > 0 || move(byte + size - 1) - move(byte) !== size - 1;
  const at = storedOffsets(tile).findIndex((offset) => cut(address(tile, offset)));
  const facts = { piece: 2 ** base, size, least: log2(size) };
  throw new Problem("cuts-element", { element: element(tile, Math.max(at, 0)), ...facts });
}
