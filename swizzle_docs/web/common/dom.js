// Making, finding and updating elements. Text goes in as text nodes only, so nothing from a link becomes markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @type {<T extends Element>(node: T, attributes: Attributes, children: (Node | string)[]) => T} */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Sets only the properties that differ, since even an equal value costs a layout.
 * @param {object} target
 * @param {Record<string, unknown>} values
 */
export function setProperties(target, values) {
  for (const [key, value] of Object.entries(values)) {
    if (Reflect.get(target, key) !== value) Reflect.set(target, key, value);
  }
}

/**
 * Fills a field. If the reader is about to type in it, the new text is selected, so that typing replaces it.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} value
 */
export function setValue(field, value) {
  const awaitsTyping = field.type.startsWith("text") && field.value === "" && field === document.activeElement;
  setProperties(field, { value });
  if (awaitsTyping && value) field.select();
}

/** @type {WeakMap<ParentNode, Record<string, HTMLElement>>} By root, then by selector. */
const cachedElements = new WeakMap();

/**
 * Finds an element that is never replaced, and remembers it: every redraw asks for dozens.
 * @param {ParentNode} root
 * @param {string} selector
 */
export function one(root, selector) {
  const bySelector = cachedElements.get(root) ?? {};
  const element = bySelector[selector] ?? root.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}`);
  bySelector[selector] = element;
  cachedElements.set(root, bySelector);
  return element;
}

/** @type {(root: ParentNode, name: string) => HTMLElement} */
export const part = (root, name) => one(root, `[data-part="${name}"]`);

/** @type {(root: ParentNode, name: string) => HTMLInputElement} An input, select or button. */
export const control = (root, name) => /** @type {HTMLInputElement} */ (one(root, `[name="${name}"]`));

/**
 * Sets the text only if it differs, since a live region would announce it again.
 * @param {HTMLElement} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent === text) return;
  // Keeping the text node spares the browser some layout.
  if (text && node.childNodes.length === 1 && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}
