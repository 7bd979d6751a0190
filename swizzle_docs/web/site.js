// Runs on every page. Every other script is fetched only by the pages that use it.

/** @param {Element} element */
const topOf = (element) => element.getBoundingClientRect().top;

/** The hash for where the reader is: the playground's state, the linked section, or the one scrolled to. */
function currentHash() {
  const isPlaygroundState = location.hash.includes("=");
  const target = document.querySelector(":target");
  const isTargetInView = target && target.getBoundingClientRect().bottom > 0 && topOf(target) < innerHeight;
  if (isPlaygroundState || isTargetInView) return location.hash;
  if (!scrollY) return "";
  const headings = [...document.querySelectorAll(":is(article, [role=main]) :is(h2, h3)[id]")];
  return headings.findLast((heading) => topOf(heading) < innerHeight / 3)?.id ?? "";
}

/** @param {Event} event The theme's language links would lose the reader's place. */
function keepPlace({ target }) {
  const link = target instanceof Element && target.closest("a[hreflang]");
  if (link instanceof HTMLAnchorElement && link.origin === location.origin) link.hash = currentHash();
}
for (const type of ["click", "auxclick", "contextmenu"]) document.addEventListener(type, keepPlace, true);

// Folded answers and tables belong on paper too.
addEventListener("beforeprint", () => {
  const folds = document.querySelectorAll("details.sw-fold:not([open])");
  const setOpen = (/** @type {boolean} */ isOpen) => {
    for (const fold of folds) fold.toggleAttribute("open", isOpen);
  };
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

const playground = document.querySelector("[data-sw-playground], [data-sw-kernel-page]");
if (playground instanceof HTMLElement) {
  ("swKernelPage" in playground.dataset ? import("./kernel/main.js") : import("./playground/main.js"))
    .then(({ start }) => start(playground))
    .catch((error) => {
      playground.textContent = playground.dataset.failed ?? "";
      throw error;
    });
}
const liveFigures = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-sw]")]);
if (liveFigures.length) import("./figures/wake.js").then(({ wire }) => wire(liveFigures));
for (const figure of document.querySelectorAll(".sw-switch"))
  import("./figures/switch.js").then(({ wireSwitch }) => wireSwitch(figure));
