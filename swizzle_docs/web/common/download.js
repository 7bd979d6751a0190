// Saving a text as a file.
import { html } from "./dom.js";

const DOWNLOAD_MS = 60_000; // how long the browser has to read it

/** @type {(name: string, text: string, mediaType?: string) => void} */
export function download(name, text, mediaType = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
