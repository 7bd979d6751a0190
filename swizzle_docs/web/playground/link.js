// Addresses that hold an example: #example=JSON, or #yaml=TEXT for one as it was typed.
/** @import {Data} from "../engine/types.js" */

/** @type {(data: Data) => string} */
export const toHash = (data) => `#example=${encodeURIComponent(JSON.stringify(data))}`;

/** @type {(text: string) => string} URLSearchParams takes half a surrogate pair, which encodeURIComponent refuses. */
export const textHash = (text) => `#${new URLSearchParams({ yaml: text }).toString().replaceAll("+", "%20")}`;

/** @type {(hash: string) => {text: string, data?: unknown} | null} Null for a damaged address. */
export function fromHash(hash) {
  try {
    const [, kind, text] = decodeURIComponent(hash).match(/^#(example|yaml)=(.*)/s) ?? [];
    return kind === "yaml" ? { text } : { text, data: JSON.parse(text) };
  } catch {
    return null;
  }
}
