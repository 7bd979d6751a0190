// Downloads the runtime that plugin/runtime.py puts in the site, and starts Python. For a module worker.
import { startParser } from "./parser.js";

/**
 * @typedef {{ stage: "downloading" | "starting", loaded: number, total: number }} Progress
 *   The bytes are counted after any HTTP compression is undone, so `loaded` ends at `total`.
 * @typedef {{ name: string, size: number, hash: string }} RuntimeFile
 * @typedef {Record<string, RuntimeFile>} Manifest By role.
 * @typedef {any} Pyodide
 */

/** A connection that brings nothing for this long is given up. */
const STALL_MILLISECONDS = 30_000;
const PYTHON_ROLES = ["loader", "glue", "wasm", "lock", "stdlib", "libraries", "package"];
const KERNEL_ROLES = ["frontEnds", "parser", "parserWasm", "grammar"];

/**
 * Starts Python, with numpy, ruamel.yaml and swizzle_docs ready to import. Rejects if any download fails or is
 * cut short, and may then be called again.
 * @param {string | URL} runtimeUrl the runtime's folder
 * @param {(progress: Progress) => void} onProgress
 * @param {boolean} [readsKernels] Whether to add the front ends and their parser, which no tile needs.
 * @returns {Promise<Pyodide>}
 */
export async function startPython(runtimeUrl, onProgress, readsKernels = false) {
  const folder = new URL(runtimeUrl, location.href);
  folder.pathname = folder.pathname.replace(/\/?$/, "/");
  const downloads = new AbortController();
  const stalled = () => downloads.abort(new Error("The download of Python stalled"));
  let stallTimer = setTimeout(stalled, STALL_MILLISECONDS);
  try {
    const response = await fetchOk(new URL("manifest.json", folder), downloads.signal);
    /** @type {Manifest} */
    const manifest = await response.json();
    const roles = readsKernels ? [...PYTHON_ROLES, ...KERNEL_ROLES] : PYTHON_ROLES;
    const total = roles.reduce((sum, role) => sum + manifest[role].size, 0);
    let loaded = 0;
    /** @param {number} count */
    const onBytes = (count) => {
      clearTimeout(stallTimer);
      stallTimer = setTimeout(stalled, STALL_MILLISECONDS);
      loaded += count;
      onProgress({ stage: "downloading", loaded, total });
    };
    onBytes(0);

    /** @param {RuntimeFile} file */
    const open = (file) => download(file, folder, downloads, onBytes);
    const [wasm, loader, glue, lock, stdlib, libraries, ownPackage, kernelReader] = await Promise.all([
      WebAssembly.compileStreaming(open(manifest.wasm)),
      open(manifest.loader).then(importModule),
      open(manifest.glue).then(importModule),
      open(manifest.lock).then((file) => file.json()),
      open(manifest.stdlib).then(inflate),
      open(manifest.libraries).then(inflate),
      open(manifest.package).then(inflate),
      readsKernels ? downloadKernelReader(manifest, open) : null,
    ]);
    clearTimeout(stallTimer);

    onProgress({ stage: "starting", loaded, total });
    const options = { indexURL: folder.href, lockFileContents: lock, createPyodideModule: glue.default };
    const pyodide = await loadFromMemory(() => loader.loadPyodide(options), folder, wasm, stdlib);
    unpack(pyodide, libraries);
    unpack(pyodide, ownPackage);
    if (kernelReader) {
      unpack(pyodide, kernelReader.frontEnds);
      pyodide.registerJsModule("web_tree_sitter", { parse: kernelReader.parse });
    }
    return pyodide;
  } catch (error) {
    // Whoever was reading a stream reports its failure in words of their own, which say less.
    throw downloads.signal.reason ?? error;
  } finally {
    clearTimeout(stallTimer);
    downloads.abort(); // after one failure, the other downloads are of no use
  }
}

/**
 * Fetches the package's front ends, and starts the parser that they need.
 * @param {Manifest} manifest
 * @param {(file: RuntimeFile) => Promise<Response>} open
 */
async function downloadKernelReader(manifest, open) {
  const [frontEnds, library, wasm, grammar] = await Promise.all([
    open(manifest.frontEnds).then(inflate),
    open(manifest.parser).then(importModule),
    open(manifest.parserWasm).then((file) => file.arrayBuffer()),
    open(manifest.grammar).then(inflate),
  ]);
  return { frontEnds, parse: await startParser(library, wasm, grammar) };
}

/**
 * Fetches a URL, and rejects unless the server has the file.
 * @param {URL} url
 * @param {AbortSignal} signal
 */
async function fetchOk(url, signal) {
  // A cached copy is checked with the server: the manifest changes, and a bad copy must not defeat a retry.
  const response = await fetch(url, { cache: "no-cache", signal });
  if (!response.ok) throw new Error(`${url.pathname}: HTTP ${response.status}`);
  return response;
}

/**
 * Opens a file of the runtime. Reading the response reports progress, and fails if the size is not the manifest's.
 * @param {RuntimeFile} file
 * @param {URL} folder
 * @param {AbortController} downloads
 * @param {(count: number) => void} onBytes
 */
async function download(file, folder, downloads, onBytes) {
  const url = new URL(`${file.name}?v=${file.hash}`, folder);
  const response = await fetchOk(url, downloads.signal);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      received += chunk.byteLength;
      onBytes(chunk.byteLength);
      controller.enqueue(chunk);
    },
    flush() {
      if (received === file.size) return;
      downloads.abort(new Error(`${file.name}: received ${received} of ${file.size} bytes`));
      throw downloads.signal.reason;
    },
  });
  // Hosts often give .wasm and .mjs a type that browsers refuse to run.
  const type = file.name.endsWith(".wasm") ? "application/wasm" : "text/javascript";
  return new Response(response.body?.pipeThrough(counter), { headers: { "Content-Type": type } });
}

/**
 * Reads a response that holds a zlib stream.
 * @param {Response} response
 */
function inflate(response) {
  return new Response(response.body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/**
 * Runs a downloaded module. Importing it by its URL would report no progress, and could not be retried.
 * @param {Response} response
 */
async function importModule(response) {
  const url = URL.createObjectURL(await response.blob());
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}

/**
 * Runs Pyodide's loader on files that are already here. The loader has no option for that, and it waits for ever
 * if its WebAssembly fails to start, so the two functions that it calls are replaced while it runs.
 * @param {() => Promise<Pyodide>} loadPyodide
 * @param {URL} folder
 * @param {WebAssembly.Module} wasm
 * @param {ArrayBuffer} stdlib
 * @returns {Promise<Pyodide>}
 */
async function loadFromMemory(loadPyodide, folder, wasm, stdlib) {
  const realFetch = globalThis.fetch;
  const realInstantiate = WebAssembly.instantiateStreaming;
  globalThis.fetch = async (url, options) => {
    if (String(url) === `${folder}python_stdlib.zip`) return new Response(stdlib);
    if (String(url) === `${folder}pyodide.asm.wasm`) return new Response(); // only passed to the function below
    return realFetch(url, options);
  };
  try {
    return await new Promise((resolve, reject) => {
      WebAssembly.instantiateStreaming = (_response, imports) => {
        const started = WebAssembly.instantiate(wasm, imports).then((instance) => ({ instance, module: wasm }));
        started.catch(reject);
        return started;
      };
      loadPyodide().then(resolve, reject);
    });
  } finally {
    globalThis.fetch = realFetch;
    WebAssembly.instantiateStreaming = realInstantiate;
  }
}

/**
 * Unpacks a zip archive into site-packages. Extension modules and data files cannot be read from inside one.
 * @param {Pyodide} pyodide
 * @param {ArrayBuffer} archive
 */
function unpack(pyodide, archive) {
  pyodide.FS.writeFile("/tmp/archive.zip", new Uint8Array(archive));
  pyodide.runPython(`
    import site, zipfile
    with zipfile.ZipFile("/tmp/archive.zip") as archive:
        archive.extractall(site.getsitepackages()[0])
  `);
  pyodide.FS.unlink("/tmp/archive.zip");
}
