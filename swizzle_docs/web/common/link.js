// Addresses that hold an example: #example=JSON, or #length=N&yaml=TEXT for one as it was typed.
// JSON that is cut short is no JSON, but YAML may be another example, hence its length. Older links have none.
/** @import {Data} from "./site.js" */

/** @type {(json: string) => string} */
export const jsonHash = (json) => `#example=${encodeURIComponent(json)}`;

/** @type {(data: Data) => string} */
export const toHash = (data) => jsonHash(JSON.stringify(data));

/** @type {(text: string) => string} URLSearchParams takes half a surrogate pair, which encodeURIComponent refuses. */
export const textHash = (text) =>
  `#length=${text.length}&${new URLSearchParams({ yaml: text }).toString().replaceAll("+", "%20")}`;

/** @type {(hash: string) => {text: string, data?: unknown} | null} Null for a damaged link. */
export function fromHash(hash) {
  try {
    const [, length, kind, text] =
      decodeURIComponent(hash).match(/^#(?:length=(\d+)&)?(example|yaml)=(.*)/s) ?? [];
    if (length && Number(length) !== text.length) return null;
    return kind === "yaml" ? { text } : { text, data: JSON.parse(text) };
  } catch {
    return null;
  }
}
