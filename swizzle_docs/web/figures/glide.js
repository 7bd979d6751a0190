// Chips glide to their places, unless the reader has asked for less motion.

/** @typedef {Map<string | null, number[]>} Places Each chip's x and y, by its key. */

export const FLIGHT = 220; // ms
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(drawing: Element) => Places} In a drawing as it was built. */
export const placesIn = (drawing) =>
  new Map(
    [...drawing.querySelectorAll("g[data-key]")].map((chip) => [
      chip.getAttribute("data-key"),
      chip.getAttribute("transform")?.slice("translate(".length, -1).split(" ").map(Number) ?? [],
    ]),
  );

/** @type {(from: Places, to: Places, duration: number, move: (now: Places) => void) => () => void} Returns its stop. */
export function glide(from, to, duration, move) {
  const began = performance.now();
  let frame = 0;
  const step = (/** @type {number} */ share) => {
    const eased = share * share * (3 - 2 * share);
    move(
      new Map(
        [...to].map(([key, end]) => [key, (from.get(key) ?? end).map((n, at) => n + (end[at] - n) * eased)]),
      ),
    );
    if (share < 1) frame = requestAnimationFrame(() => step(Math.min((performance.now() - began) / duration, 1)));
  };
  step(calm.matches || [...to].every(([key, end]) => `${from.get(key) ?? end}` === `${end}`) ? 1 : 0);
  return () => cancelAnimationFrame(frame);
}
