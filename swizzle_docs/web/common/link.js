// Addresses that hold an example: #example=JSON, or #yaml=TEXT for one as it was typed.
/** @import {Data} from "./site.js" */

/** @type {(json: string) => string} */
export const jsonHash = (json) => `#example=${encodeURIComponent(json)}`;

/** @type {(data: Data) => string} */
export const toHash = (data) => jsonHash(JSON.stringify(data));

/** @type {(text: string) => string} URLSearchParams takes half a surrogate pair, which encodeURIComponent refuses. */
export const textHash = (text) => `#${new URLSearchParams({ yaml: text }).toString().replaceAll("+", "%20")}`;

/** @type {(hash: string) => {text: string, data?: unknown} | null} Null for a damaged link. */
export function fromHash(hash) {
  try {
    const [, kind, text] = decodeURIComponent(hash).match(/^#(example|yaml)=(.*)/s) ?? [];
    return kind === "yaml" ? { text } : { text, data: JSON.parse(text) };
  } catch {
    return null;
  }
}
