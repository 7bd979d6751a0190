"""start.js, in a worker, against a server that compresses and that can be made to fail."""

import gzip
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from swizzle_docs.plugin.runtime import PACKAGE, PACKAGE_ARCHIVE, SERVED_FILES, runtime_files
from tests.helpers import few

WORKER = """
import { startPython } from "./start.js";
onmessage = async ({ data: code }) => {
  const progress = [];
  try {
    const pyodide = await startPython(new URL(".", location.href), (step) => progress.push(step));
    postMessage({ progress, answer: pyodide.runPython(code) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
"""
START_AND_RUN = """(code) => new Promise((resolve) => {
  window.worker ??= new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = () => resolve({ error: "the worker did not load" });
  worker.postMessage(code);
  setTimeout(() => resolve({ hung: true }), 60_000);
})"""
USE_EVERYTHING = """
import importlib, numpy, ruamel.yaml, swizzle_docs
importlib.invalidate_caches()
swizzle_docs.analyze(ruamel.yaml.YAML(typ="safe").load("{dtype: float, shape: [32, 32]}"))
str(numpy.unique([2, 1, 2]))
"""


class Host(BaseHTTPRequestHandler):
    """Serves `server.files` under /sub/path/, but for the faults in `server.faults`."""

    def do_GET(self):
        name = urlsplit(self.path).path.removeprefix("/sub/path/")
        self.server.requests[name] += 1
        fault = self.server.faults.get(name)
        if name not in self.server.files or fault == "missing":
            self.send_error(404)
            return
        body = self.server.files[name]
        if fault == "truncated":
            body = body[:-20]
        if fault == "corrupt":
            body = body[::-1]
        self.send_response(200)
        types = {"html": "text/html", "js": "text/javascript"}
        self.send_header("Content-Type", types.get(name.rpartition(".")[2], "application/octet-stream"))
        self.send_header("Cache-Control", "max-age=600")
        if name.endswith(".mjs"):
            body = gzip.compress(body, compresslevel=1)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "disconnected" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        server.files = {
            "index.html": b"",
            "worker.js": WORKER.encode(),
            "start.js": (PACKAGE / "web/python/start.js").read_bytes(),
            "parser.js": (PACKAGE / "web/python/parser.js").read_bytes(),
        }
        for name, content in runtime_files():
            server.files[name] = content if isinstance(content, bytes) else content.read_bytes()
        server.faults = {}
        server.requests = Counter()
        server.handle_error = lambda *_: None  # after one failure, the browser hangs up on the rest
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(browser, host):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{host.server_port}/sub/path/index.html")
        yield page


def test_python_starts_with_true_progress(page, host):
    origins = set()
    page.on("request", lambda request: origins.add(urlsplit(request.url.removeprefix("blob:")).netloc))
    result = page.evaluate(START_AND_RUN, USE_EVERYTHING)
    assert result.get("answer") == "[1 2]", result

    roles = ("loader", "glue", "wasm", "lock", "stdlib", "libraries")  # a tile needs no parser of CUDA
    names = [*map(SERVED_FILES.get, roles), PACKAGE_ARCHIVE]
    total = sum(len(host.files[name]) for name in names)
    loaded = [step["loaded"] for step in result["progress"]]
    assert loaded == sorted(loaded)
    assert result["progress"][0] == {"stage": "downloading", "loaded": 0, "total": total}
    assert result["progress"][-1] == {"stage": "starting", "loaded": total, "total": total}
    assert {host.requests[name] for name in names} == {1}
    assert origins == {f"127.0.0.1:{host.server_port}"}


@pytest.mark.parametrize("name", few([SERVED_FILES["wasm"], SERVED_FILES["glue"], SERVED_FILES["stdlib"]]))
def test_a_bad_download_is_reported_and_can_be_retried(page, host, name):
    for fault in ("missing", "disconnected", "corrupt", "truncated"):
        host.faults = {name: fault}
        result = page.evaluate(START_AND_RUN, "1")
        assert "error" in result, fault
        if fault in ("missing", "truncated"):
            assert name in result["error"]
    host.faults = {}
    assert page.evaluate(START_AND_RUN, "1 + 1").get("answer") == 2


def test_webassembly_that_cannot_start_is_reported(page, host):
    # Pyodide first starts a tiny module of its own, with no imports.
    host.files["worker.js"] += b"""
        const instantiate = WebAssembly.instantiate;
        WebAssembly.instantiate = (module, imports) =>
          imports ? Promise.reject(new RangeError("out of memory")) : instantiate(module);
    """
    assert page.evaluate(START_AND_RUN, "1") == {"error": "RangeError: out of memory"}
