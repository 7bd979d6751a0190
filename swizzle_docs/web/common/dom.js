// Small helpers. Text goes in as text nodes only, so nothing from a link becomes markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @type {<T extends Element>(node: T, attributes: Attributes, children: (Node | string)[]) => T} */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(input: object, values: Record<string, unknown>) => void} Even an equal value costs a layout. */
export function setProperties(input, values) {
  for (const [key, value] of Object.entries(values)) {
    if (Reflect.get(input, key) !== value) Reflect.set(input, key, value);
  }
}

/** @type {WeakMap<ParentNode, Record<string, HTMLElement>>} */
const known = new WeakMap();

/** @type {(root: ParentNode, selector: string) => HTMLElement} A fixed part of the page. Every redraw asks for dozens. */
export function one(root, selector) {
  const parts = known.get(root) ?? {};
  const found = parts[selector] ?? root.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}`);
  parts[selector] = found;
  known.set(root, parts);
  return found;
}

/** @type {(root: ParentNode, name: string) => HTMLElement} */
export const part = (root, name) => one(root, `[data-part="${name}"]`);

/** @type {(root: ParentNode, name: string) => HTMLInputElement} An input, select or button. */
export const control = (root, name) => /** @type {HTMLInputElement} */ (one(root, `[name="${name}"]`));

/** @type {(node: HTMLElement, text: string) => void} A live region would announce the same text again. */
export function setText(node, text) {
  if (node.textContent === text) return;
  // Keeping the text node spares the browser some layout.
  if (text && node.childNodes.length === 1 && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}
