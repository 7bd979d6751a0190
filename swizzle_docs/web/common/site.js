// The words and tables that the build writes beside the scripts. plugin/browser_data.py says what they hold.

/** @typedef {Record<string, any>} Data An example, or a part of one, as plain keys and values. */

/** @type {Data} Filled by `loadSiteData`. */
export const site = { words: {} };

/**
 * Fetches a file of the page's language, such as presets.en.json.
 * @param {string} name
 * @param {HTMLElement} element Its `data-lang` is the language.
 */
export async function fetchJson(name, element) {
  const file = `${name}.${element.dataset.lang}.json`;
  const response = await fetch(new URL(`../${file}`, import.meta.url));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return response.json();
}

/**
 * Adds a file's words and tables to `site`.
 * @param {"playground" | "kernel" | "figures"} name
 * @param {HTMLElement} element
 */
export async function loadSiteData(name, element) {
  const data = await fetchJson(name, element);
  Object.assign(site, data, { words: { ...site.words, ...data.words } });
}

/**
 * A text in the page's language. One that has a single language serves for all.
 * @param {unknown} text A value, or an object of texts by language.
 * @returns {string}
 */
export function localized(text) {
  if (text && typeof text === "object") return String(Reflect.get(text, site.language) ?? Object.values(text)[0]);
  return String(text ?? "");
}

const PLACEHOLDER = /\{(\w+)(?:\|([^|{}]*)\|([^|{}]*)|\?([^{}]*))?\}/g;

/**
 * Fills in `{name}`, `{name|one|many}` and `{name?a clause with $}`, as data/words/__init__.py does.
 * @param {string} template
 * @param {Data} params
 */
export function fillTemplate(template, params) {
  return template.replace(PLACEHOLDER, (_, name, singular, plural, clause) => {
    const value = params[name];
    if (clause) return value ? clause.replace("$", () => value) : "";
    if (singular === undefined) return localized(value);
    return value === 1 ? singular : plural;
  });
}

/** @type {(key: string, params?: Data) => string} A sentence of the catalogue. */
export const translate = (key, params = {}) => fillTemplate(site.words[key], params);

/** @type {(sentences: unknown[]) => string} Leaves out the empty ones. */
export const joinSentences = (sentences) => sentences.filter(Boolean).join(translate("text.gap"));
