// Runs the package under Pyodide, one request at a time. bridge.js is the other end.
/** @import {Progress} from "./start.js" */
import { startPython } from "./start.js";

const SIGINT = 2;
const CHECK_EVERY = 120; // ms. A check takes several, so most requests should be answered before their first
const REPORT_EVERY = 200; // ms
const READS_FOR_A_CLOCK = 8; // of the signal. Reading the clock each time would slow Python by a sixth

const TILE = { dtype: "float", shape: [32, 32], accesses: [{ pattern: "row" }, { row: "lane % 8" }] };
const KERNEL = "__global__ void k(float* g) { __shared__ float s[32][32]; g[0] = s[threadIdx.x][0]; }";
/** The first answer fills Python's caches and takes five times as long, so it is not the reader's. */
const WARM_UPS = {
  tile: [{ task: "examine", input: { example: TILE } }],
  kernel: ["kernel", "kernel-fixes"].map((task) => ({ task, input: { source: KERNEL, block: 32 } })),
};

let reads = 0;

/** @type {{ticket: string, nextCheck: number} | undefined} The request in hand. */
let running;

/**
 * Whether the page still wants the answer. While Python runs, no message can arrive, and a static host cannot
 * grant the shared memory that Pyodide expects for a signal. So each request brings the URL of an empty blob,
 * which the page revokes to withdraw it, and which can be read without yielding.
 * @param {string} ticket
 */
function isWanted(ticket) {
  const request = new XMLHttpRequest();
  request.open("GET", ticket, false);
  try {
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** Python reads the first entry of this many times a millisecond, and raises KeyboardInterrupt on a signal. */
const signals = {
  get 0() {
    reads++;
    if (reads % READS_FOR_A_CLOCK || !running || performance.now() < running.nextCheck) return 0;
    if (!isWanted(running.ticket)) {
      running = undefined;
      return SIGINT;
    }
    running.nextCheck = performance.now() + CHECK_EVERY;
    return 0;
  },
  set 0(_) {},
};

/** A callback that tells the page how far a search has come. A quick one says nothing. */
function searchReporter() {
  let nextReport = performance.now() + REPORT_EVERY;
  return (/** @type {number} */ done, /** @type {number} */ all) => {
    if (performance.now() < nextReport) return;
    nextReport = performance.now() + REPORT_EVERY;
    postMessage({ type: "searching", done, all });
  };
}

/**
 * Calls `answer` of browser.py, and posts what comes of it.
 * @param {any} answerInPython
 * @param {{request: string, ticket: string}} message
 */
function handle(answerInPython, { request, ticket }) {
  let reply;
  try {
    running = { ticket, nextCheck: performance.now() + CHECK_EVERY };
    reply = answerInPython(request, searchReporter());
  } catch (error) {
    const exception = Reflect.get(Object(error), "type");
    if (exception === "KeyboardInterrupt") postMessage({ type: "interrupted" });
    // The browser's stack may run out before Python sees its own limit on recursion. That ends Python.
    else if (error instanceof RangeError || Reflect.get(Object(error), "name") === "InternalError")
      postMessage({ type: "overflowed" });
    // So does anything else but a Python exception, such as running out of memory.
    else postMessage({ type: exception ? "crashed" : "failed", detail: String(error) });
    return;
  } finally {
    running = undefined;
  }
  /** @type {[string, Uint8Array[]]} */
  const [json, arrays] = reply.toJs();
  reply.destroy();
  const answer = JSON.parse(json, (_, value) =>
    typeof value?.$array === "number" ? new Int32Array(arrays[value.$array].buffer) : value,
  );
  postMessage({ type: "answer", answer }, { transfer: arrays.map(({ buffer }) => buffer) });
}

async function start() {
  const readsKernels = self.name === "kernel";
  let percent = -1;
  /** @param {Progress} progress */
  const report = ({ stage, loaded, total }) => {
    const reached = Math.floor((100 * loaded) / total);
    if (reached !== percent || stage === "starting") postMessage({ type: stage, percent: reached });
    percent = reached;
  };
  const pyodide = await startPython(new URL("../runtime/", import.meta.url), report, readsKernels);
  const { answer } = pyodide.pyimport("swizzle_docs.browser");
  for (const request of WARM_UPS[readsKernels ? "kernel" : "tile"])
    answer(JSON.stringify({ ...request, language: "en" })).destroy();
  pyodide.setInterruptBuffer(signals);
  addEventListener("message", ({ data }) => handle(answer, data));
  postMessage({ type: "ready" });
}

start().catch((error) => postMessage({ type: "failed", detail: String(error) }));
