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
  input.addEventListener("change", () => {
    clearTimeout(timer);
    watcher.disconnect();
    glide(states[Number(input.checked)], placesIn(states[Number(!input.checked)]), FLIGHT);
  });
}
