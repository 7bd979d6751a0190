// A figure with two states, both already on the page. It shows the first, and soon changes to the second.
import { calm, glide, placesIn } from "./glide.js";

const [PAUSE, FLIGHT] = [2500, 1100]; // ms

/** @type {(figure: Element) => void} */
export function wireSwitch(figure) {
  const [input, states] = [figure.querySelector("input"), figure.querySelectorAll(".sw-states > *")];
  if (!input || calm.matches) return; // both states then stay in view
  figure.classList.add("sw-ready");
  let timer = 0;
  const watcher = new IntersectionObserver(
    ([{ isIntersecting }]) => {
      clearTimeout(timer);
      if (isIntersecting) timer = setTimeout(() => input.click(), PAUSE);
    },
    { threshold: 0.6 },
  );
  watcher.observe(states[0].children[0]);
  const [off, on] = [...states].map((state) => [...state.querySelectorAll("svg")]);
  const homes = new Map([...off, ...on].map((drawing) => [drawing, placesIn(drawing)]));
  /** @type {(() => void)[]} */
  let stops = [];
  input.addEventListener("change", () => {
    clearTimeout(timer);
    watcher.disconnect();
    for (const stop of stops) stop();
    const [from, to] = input.checked ? [off, on] : [on, off];
    stops = to.map((drawing, at) =>
      glide(placesIn(from[at] ?? drawing), homes.get(drawing) ?? new Map(), FLIGHT, (places) => {
        for (const chip of drawing.querySelectorAll("[data-key]"))
          chip.setAttribute("transform", `translate(${places.get(chip.getAttribute("data-key"))?.join(" ")})`);
      }),
    );
  });
}
