// Addresses that hold a kernel: #example=JSON, or #kernel= and the same JSON compressed.
// Each shows when it has been cut short: JSON closes its braces, and zlib ends in a checksum.
/** @import {Draft} from "./draft.js" */
import { site, translate } from "../common/site.js";
import { fromKeys, sizeOf, toKeys } from "./draft.js";

/** @typedef {{draft: Draft, line?: number}} Linked `line` is the one whose lanes are on show. */

const KINDS = /^#(example|kernel)=/;
const MOST_BYTES_PER_CHARACTER = 6; // in JSON, as in \u001b

/** @type {(hash: string) => boolean} Any other is an anchor. */
export const holdsKernel = (hash) => KINDS.test(hash);

/** @type {(linked: Linked) => Promise<string>} */
export async function toHash({ draft, line }) {
  const json = JSON.stringify({ ...toKeys(draft), line });
  const compressed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#kernel=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @type {(hash: string) => Promise<Linked | string>} What the address holds, or a message that says why not. */
export async function fromHash(hash) {
  const tooLarge = translate("editor.large-link", { limit: site.pageLimit >> 20 });
  const encoded = hash.replace(KINDS, "");
  try {
    const json = hash.startsWith("#kernel=") ? await inflate(encoded) : decodeURIComponent(encoded);
    if (json === null) return tooLarge;
    const keys = JSON.parse(json);
    const draft = fromKeys(keys);
    if (sizeOf(draft) > site.pageLimit) return tooLarge;
    return { draft, line: Number.isInteger(keys.line) ? keys.line : undefined };
  } catch {
    return translate("editor.bad-link");
  }
}

/** @type {(base64: string) => Promise<string | null>} Null if it is too long. A short link can hold gigabytes. */
async function inflate(base64) {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let room = site.pageLimit * MOST_BYTES_PER_CHARACTER;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    room -= next.value.length;
    if (room < 0) return null;
  }
  return new Blob(chunks).text();
}
