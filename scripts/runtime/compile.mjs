// Compiles Python with Pyodide, since bytecode only runs on the version of Python that made it.
// Usage: node compile.mjs PYODIDE_FOLDER. It turns sources.zip in the working directory into compiled.zip.
// The folder is the npm package's, or the built runtime's.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

// Given a `require`, Pyodide does not look for the npm package "ws", which the built runtime lacks.
globalThis.require = createRequire(import.meta.url);

const COMPILE = `
import importlib.util, marshal, zipfile

UNCHECKED_HASH = (1).to_bytes(4, "little")  # PEP 552: no date, and no source to check against

with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("compiled.zip", "w") as compiled:
    for entry in sources.namelist():
        level, name = entry.split("/", 1)
        source = sources.read(entry)
        try:
            code = compile(source, name, "exec", dont_inherit=True, optimize=int(level))
        except SyntaxError:
            continue  # shipped as source, so that importing it reports the error
        header = importlib.util.MAGIC_NUMBER + UNCHECKED_HASH + importlib.util.source_hash(source)
        compiled.writestr(name, header + marshal.dumps(code))
`;

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")).href);
// The columns of each instruction add much to the download, and only serve to underline source in a traceback.
const options = { indexURL: folder, env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } };
const builtStdlib = join(folder, "stdlib.zip.zlib");
if (existsSync(builtStdlib)) {
  options.stdLibURL = resolve("stdlib.zip");
  writeFileSync(options.stdLibURL, inflateSync(readFileSync(builtStdlib)));
}
const pyodide = await loadPyodide(options);
pyodide.FS.writeFile("sources.zip", readFileSync("sources.zip"));
pyodide.runPython(COMPILE);
writeFileSync("compiled.zip", pyodide.FS.readFile("compiled.zip"));
