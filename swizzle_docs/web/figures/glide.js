// Chips glide from where they stood in the last drawing. Places come from attributes, so no layout is forced.

/** @typedef {Map<string, number[]>} Places */

/** @type {(root: Element) => {key: string, chip: Element, place: number[]}[]} */
const chipsIn = (root) =>
  [...root.querySelectorAll("svg")].flatMap((drawing, number) =>
    [...drawing.querySelectorAll("[data-key]")].map((chip) => ({
      key: `${number} ${chip.getAttribute("data-key")}`,
      chip,
      place: ["x", "y"].map((axis) => Number(chip.firstElementChild?.getAttribute(axis))),
    })),
  );

/** @type {(root: Element) => Places} */
export const placesIn = (root) => new Map(chipsIn(root).map(({ key, place }) => [key, place]));

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(root: Element, before: Places, duration?: number) => void} */
export function glide(root, before, duration = 220) {
  if (calm.matches) return;
  for (const { key, chip, place } of chipsIn(root)) {
    const [x, y] = place;
    const [fromX, fromY] = before.get(key) ?? place;
    if (fromX === x && fromY === y) continue;
    const transform = [`translate(${fromX - x}px, ${fromY - y}px)`, "none"];
    chip.animate({ transform }, { duration, easing: "ease-in-out" });
  }
}
