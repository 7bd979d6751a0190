// Chips glide to their places, unless the reader has asked for less motion.
/** @import {Chip} from "./scene.js" */

/** @typedef {Map<string | null, number[]>} Places Each chip's x and y, by its key. */

export const GLIDE_MS = 220;
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(chips: Chip[]) => Places} */
export const placesOf = (chips) =>
  new Map(chips.map(([x, y, _width, _height, _fill, _text, key]) => [key, [x, y]]));

/** @type {(drawing: Element) => Places} Reads them from an SVG that Python wrote. */
export const placesIn = (drawing) =>
  new Map(
    [...drawing.querySelectorAll("g[data-key]")].map((chip) => [
      chip.getAttribute("data-key"),
      chip.getAttribute("transform")?.slice("translate(".length, -1).split(" ").map(Number) ?? [],
    ]),
  );

/** @type {(from: Places, to: Places, share: number) => Places} */
function placesBetween(from, to, share) {
  const places = new Map();
  for (const [key, [endX, endY]] of to) {
    const [x, y] = from.get(key) ?? [endX, endY];
    places.set(key, [x + (endX - x) * share, y + (endY - y) * share]);
  }
  return places;
}

/**
 * Starts an animation, and draws its first frame at once. Returns a function that stops it.
 * @param {Places} from A chip that is missing here starts at its end.
 * @param {Places} to
 * @param {number} duration In ms.
 * @param {(places: Places) => void} draw
 */
export function glide(from, to, duration, draw) {
  const startTime = performance.now();
  let frameRequest = 0;
  const step = (/** @type {number} */ progress) => {
    const eased = progress * progress * (3 - 2 * progress);
    draw(placesBetween(from, to, eased));
    if (progress < 1)
      frameRequest = requestAnimationFrame(() => step(Math.min((performance.now() - startTime) / duration, 1)));
  };
  const nothingMoves = [...to].every(([key, end]) => `${from.get(key) ?? end}` === `${end}`);
  step(reducedMotion.matches || nothingMoves ? 1 : 0);
  return () => cancelAnimationFrame(frameRequest);
}
