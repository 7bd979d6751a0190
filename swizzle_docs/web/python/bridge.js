// The page's end of the Python worker. For each task, the latest request wins.
/** @import {Listener} from "./answers.js" */

/** @typedef {"downloading" | "starting" | "ready" | "failed"} PythonState */

/** @typedef {Listener & {task: string, input: unknown, isDue: boolean, hasOverflowed?: boolean}} Request */

/** The tasks of browser.py, most urgent first. The search for fixes is slowest, so it goes last. */
const TASKS = ["follow", "restate", "examine", "yaml", "code", "fixes", "kernel", "kernel-fixes"];
const GRACE = 30; // ms in which a request that is no longer wanted may yet end by itself

/** Fires `change` whenever `state` or `percent` does. */
export class Python extends EventTarget {
  /** @type {PythonState} */
  state = "downloading";
  /** How much of the download has come. */
  percent = 0;
  #language;
  #subject;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<string, Request>} By task. A request stays here until it is answered or withdrawn. */
  #wanted = new Map();
  /** @type {Request | undefined} */
  #running;
  /** Revoking this interrupts the worker: see worker.js. One takes milliseconds to make, so it serves until then. */
  #ticket = "";
  #interruptTimer = 0;

  /**
   * @param {string} language
   * @param {"tile" | "kernel"} [subject]
   */
  constructor(language, subject = "tile") {
    super();
    this.#subject = subject;
    this.#language = language;
  }

  /** Starts loading, or tries again after a failure. Requests that wait are kept. */
  start() {
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: this.#subject });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(event.message ?? "The worker could not be loaded");
    };
    this.#enter("downloading", 0);
  }

  /**
   * Asks for a task, in place of any earlier request for it.
   * @param {string} task
   * @param {unknown} input
   * @param {Listener} listener
   * @param {number} [delay] In ms, for a request that the reader's next move may well withdraw.
   */
  ask(task, input, listener, delay = 0) {
    const request = { task, input, isDue: delay === 0, ...listener };
    this.#wanted.set(task, request);
    this.#advance();
    if (request.isDue) return;
    setTimeout(() => {
      request.isDue = true;
      this.#advance();
    }, delay);
  }

  /** Withdraws every request. None of them will be answered. */
  withdrawAll() {
    this.#wanted.clear();
    this.#advance();
  }

  /** Sends the most urgent request. If the worker is busy with another, that is interrupted first. */
  #advance() {
    const request = TASKS.map((task) => this.#wanted.get(task)).find((wanted) => wanted?.isDue);
    if (this.#running) {
      if (this.#running !== request) this.#interruptTimer ||= setTimeout(() => this.#interrupt(), GRACE);
    } else if (request && this.state === "ready") {
      this.#running = request;
      this.#ticket ||= URL.createObjectURL(new Blob());
      const json = JSON.stringify({ task: request.task, input: request.input, language: this.#language });
      this.#worker?.postMessage({ request: json, ticket: this.#ticket });
    }
  }

  #interrupt() {
    URL.revokeObjectURL(this.#ticket);
    this.#ticket = "";
  }

  /** @param {Record<string, any>} message */
  #receive(message) {
    const { type } = message;
    if (type === "failed") return this.#fail(message.detail);
    if (type === "downloading" || type === "starting" || type === "ready")
      return this.#enter(type, message.percent ?? 100);
    const request = this.#running;
    const isWanted = request && this.#wanted.get(request.task) === request;
    if (type === "searching") return isWanted && request.onSearching?.(message.done, message.all);
    this.#release();
    if (type === "overflowed") return this.#restart(isWanted ? request : undefined);
    if (type === "crashed") reportError(new Error(message.detail));
    if (isWanted && type !== "interrupted") {
      this.#wanted.delete(request.task);
      if (type === "answer") request.onAnswer(message.answer);
      else request.onCrash();
    }
    this.#advance();
  }

  /** @param {Request} [request] It gets a second try, since freeing an earlier one's objects can overflow too. */
  #restart(request) {
    this.#worker?.terminate();
    this.start();
    if (!request) return;
    if (request.hasOverflowed) {
      this.#wanted.delete(request.task);
      (request.onTooDeep ?? request.onCrash)();
    }
    request.hasOverflowed = true;
  }

  #release() {
    clearTimeout(this.#interruptTimer);
    this.#interruptTimer = 0;
    this.#running = undefined;
  }

  /** @param {string} detail */
  #fail(detail) {
    console.warn(`Python failed: ${detail}`);
    this.#worker?.terminate();
    this.#release();
    this.#enter("failed", 0);
  }

  /**
   * @param {PythonState} state
   * @param {number} percent
   */
  #enter(state, percent) {
    this.state = state;
    this.percent = percent;
    this.dispatchEvent(new Event("change"));
    this.#advance();
  }
}
