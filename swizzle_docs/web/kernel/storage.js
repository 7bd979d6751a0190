// The drafts are kept in the tab, so that they survive a reload and a change of language.
// They are not written into the address, since a browser may send its history to an account.
/** @import {Draft} from "./draft.js" */
import { UndoStack } from "../common/undo.js";
import { sizeOf } from "./draft.js";

/** @typedef {{drafts: UndoStack<Draft>, line?: number}} Stored `line` is the one whose lanes are on show. */

// One for each site, in all its languages. The number is the version of the drafts' shape.
const KEY = `kernels 1 ${import.meta.url}`;
const ROOM_FOR_UNDO = 1 << 19; // characters

/** @returns {Stored | undefined} */
export function load() {
  try {
    const [drafts, current, line] = JSON.parse(sessionStorage.getItem(KEY) ?? "");
    return { drafts: new UndoStack(drafts, current), line: line ?? undefined };
  } catch {
    return undefined; // nothing is stored, or storage is blocked
  }
}

/** @type {(stored: Stored) => boolean} Whether the browser took it. */
export function save({ drafts, line }) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...drafts.trimmed(ROOM_FOR_UNDO, sizeOf), line]));
    return true;
  } catch {
    return false;
  }
}
