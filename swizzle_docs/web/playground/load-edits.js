// The first result needs no edit, so their code loads after it. An edit that comes sooner waits its turn.

/** @typedef {typeof import("./edits.js")} Edits */

/** @type {Edits | undefined} */
let edits;

export async function loadEdits() {
  edits = await import("./edits.js");
  return edits;
}

/** @type {(use: (edits: Edits) => void) => void} At once, if they have loaded. */
export function withEdits(use) {
  if (edits) use(edits);
  else loadEdits().then(use);
}
