// Runs on every page. Every other script is fetched only by the pages that use it.

/** Where the reader is: the playground's state, the address's section while it is in view, or the one scrolled to. */
function place() {
  const top = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
  const named = document.querySelector(":target");
  const inView = named && named.getBoundingClientRect().bottom > 0 && top(named) < innerHeight;
  if (location.hash.includes("=") || inView) return location.hash;
  const headings = [...document.querySelectorAll(":is(article, [role=main]) :is(h2, h3)[id]")];
  return scrollY ? (headings.findLast((heading) => top(heading) < innerHeight / 3)?.id ?? "") : "";
}

// The theme's language links drop that.
for (const type of ["click", "auxclick", "contextmenu"]) {
  const keepPlace = (/** @type {Event} */ { target }) => {
    const link = target instanceof Element && target.closest("a[hreflang]");
    if (link instanceof HTMLAnchorElement && link.origin === location.origin) link.hash = place();
  };
  document.addEventListener(type, keepPlace, true);
}

// Folded answers and tables belong on paper too.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details.sw-fold:not([open])")];
  const open = (/** @type {boolean} */ on) => closed.map((fold) => fold.toggleAttribute("open", on));
  open(true);
  addEventListener("afterprint", () => open(false), { once: true });
});

const playground = document.querySelector("[data-sw-playground]");
if (playground instanceof HTMLElement) {
  import("./playground/main.js")
    .then(({ start }) => start(playground))
    .catch((error) => {
      playground.textContent = playground.dataset.failed ?? "";
      throw error;
    });
}
const live = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-sw]")]);
if (live.length) import("./figures/wake.js").then(({ wire }) => wire(live));
for (const figure of document.querySelectorAll(".sw-switch"))
  import("./figures/switch.js").then(({ wireSwitch }) => wireSwitch(figure));
