// The state, kept in the address as #example=JSON.
/** @import {Data} from "../engine/types.js" */
import { model, say } from "../engine/basics.js";
import { readExample, toData } from "../engine/example.js";
import { Problem, Refusal } from "../engine/problems.js";

const PREFIX = "#example=";

/** @type {(data: Data) => string} */
export const toHash = (data) => PREFIX + encodeURIComponent(JSON.stringify(data));

/** @type {(hash: string) => boolean} False for a plain anchor, such as the skip link's. */
export const holdsState = (hash) => hash.includes("=");

/** @type {(hash: string) => Data} Throws what is wrong with the link. */
export function fromHash(hash) {
  const limit = model.limits.file;
  if (hash.length > limit) throw new Problem("file-size", { limit: limit / 1024 });
  let parsed;
  try {
    parsed = JSON.parse(hash.startsWith(PREFIX) ? decodeURIComponent(hash.slice(PREFIX.length)) : "");
  } catch {
    throw new Refusal([{ code: "not-json", path: [], message: say("play.not-json") }]);
  }
  return toData(readExample(parsed));
}

const PAUSE = 400; // ms; browsers limit how often the address may change

/** Writes the state to the address. One gesture, such as a drag or a typed number, is one step of history. */
export class Address {
  hash = "";
  #timer = 0;
  #midGesture = false;

  touch() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), PAUSE);
  }

  endGesture() {
    if (this.#timer) this.#write();
    this.#midGesture = false;
  }

  /** For when the address has changed under us. */
  forget() {
    clearTimeout(this.#timer);
    [this.#timer, this.#midGesture] = [0, false];
  }

  #write() {
    const method = this.#midGesture ? "replaceState" : "pushState";
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (location.hash === this.hash) return;
    history[method](null, "", this.hash);
    this.#midGesture = true;
  }
}
