// A figure with two states, both already on the page. It shows the first, and soon changes to the second.
/** @import {Places} from "./glide.js" */
import { glide, placesIn, reducedMotion } from "./glide.js";

const PAUSE_MS = 2500;
const SWITCH_MS = 1100;
const SHARE_IN_VIEW = 0.6; // of the first state, before the pause begins

/** @type {(drawing: Element, places: Places) => void} */
function moveChips(drawing, places) {
  for (const chip of drawing.querySelectorAll("[data-key]"))
    chip.setAttribute("transform", `translate(${places.get(chip.getAttribute("data-key"))?.join(" ")})`);
}

/** @param {Element} figure */
export function wireSwitch(figure) {
  const checkbox = figure.querySelector("input");
  const states = figure.querySelectorAll(".sw-states > *");
  if (!checkbox || reducedMotion.matches) return; // both states then stay in view
  figure.classList.add("sw-ready");

  let timer = 0;
  const observer = new IntersectionObserver(
    ([{ isIntersecting }]) => {
      clearTimeout(timer);
      if (isIntersecting) timer = setTimeout(() => checkbox.click(), PAUSE_MS);
    },
    { threshold: SHARE_IN_VIEW },
  );
  observer.observe(states[0].children[0]);

  const [offDrawings, onDrawings] = [...states].map((state) => [...state.querySelectorAll("svg")]);
  const builtPlaces = new Map([...offDrawings, ...onDrawings].map((drawing) => [drawing, placesIn(drawing)]));
  /** @type {(() => void)[]} */
  let glideStops = [];
  checkbox.addEventListener("change", () => {
    clearTimeout(timer);
    observer.disconnect();
    for (const stop of glideStops) stop();
    const [hidden, shown] = checkbox.checked ? [offDrawings, onDrawings] : [onDrawings, offDrawings];
    glideStops = shown.map((drawing, n) => {
      const from = placesIn(hidden[n] ?? drawing);
      return glide(from, builtPlaces.get(drawing) ?? new Map(), SWITCH_MS, (places) => moveChips(drawing, places));
    });
  });
}
