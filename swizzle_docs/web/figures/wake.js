// Live figures and exercises stand as they were built until the reader stirs. Only then is the fast path fetched,
// and what the reader does meanwhile is handled once it has come.

/** @typedef {{handle: (event: Event) => unknown}} Handler */

/** @type {(roots: HTMLElement[]) => Promise<Map<HTMLElement, Handler>>} */
async function load(roots) {
  const words = import("../common/site.js").then(({ loadSiteData }) => loadSiteData("figures", roots[0]));
  const wiring = roots.some(({ dataset }) => dataset.sw === "wires") ? import("./wiring.js") : undefined;
  const [{ Live }, { Exercise }, wires] = await Promise.all([
    import("./live.js"),
    import("./exercise.js"),
    wiring,
    words,
  ]);
  /** @type {Record<string, (new (root: HTMLElement) => Handler) | undefined>} */
  const kinds = { exercise: Exercise, wires: wires?.Wiring };
  return new Map(roots.map((root) => [root, new (kinds[`${root.dataset.sw}`] ?? Live)(root)]));
}

/** @type {(roots: HTMLElement[]) => void} */
export function wire(roots) {
  /** @type {Promise<Map<HTMLElement, Handler> | null> | undefined} */
  let loading;
  const wake = () => (loading ??= load(roots).catch(() => null));
  for (const type of ["pointermove", "pointerdown", "keydown", "scroll"])
    addEventListener(type, wake, { once: true });

  for (const root of roots) {
    const pass = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const handlers = await wake();
      if (handlers) return handlers.get(root)?.handle(event);
      if (!root.matches(".sw-ready")) return;
      // The controls go, back at the values that the still figure shows.
      root.querySelector("form")?.reset();
      root.classList.remove("sw-ready");
      root.append(Object.assign(document.createElement("p"), { role: "alert", textContent: root.dataset.failed }));
    };
    root.classList.add("sw-ready");
    for (const type of ["input", "submit"]) root.addEventListener(type, pass);
    for (const type of ["pointerenter", "focusin"]) root.addEventListener(type, pass, { once: true });
    // Material takes single keys, such as n for the next page, even from a button.
    root.addEventListener("keydown", (event) => event.key.length === 1 && event.stopPropagation());
    const tile = root.querySelector("[name=y]") && root.querySelector(".sw-scroll");
    if (tile instanceof HTMLElement) {
      tile.addEventListener("click", pass);
      tile.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && !event.altKey && pass(event));
    }
  }
}
