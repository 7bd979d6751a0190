// Runs on every page. The engine is fetched only by pages that use it.

// The theme's language links drop the section, and with it the playground's state.
for (const type of ["click", "auxclick", "contextmenu"]) {
  const keepSection = (/** @type {Event} */ { target }) => {
    const link = target instanceof Element && target.closest("a[hreflang]");
    if (link instanceof HTMLAnchorElement && link.origin === location.origin) link.hash = location.hash;
  };
  document.addEventListener(type, keepSection, true);
}

// Folded answers and tables belong on paper too.
addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll("details.sw-fold")) fold.setAttribute("open", "");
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
for (const figure of document.querySelectorAll("figure[data-sw-try]")) {
  import("./figures/embed.js").then(({ embed }) => embed(/** @type {HTMLElement} */ (figure)));
}
