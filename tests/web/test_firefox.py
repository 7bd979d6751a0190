"""One visit in Firefox. Playwright drives only a build of its own, so a page round the playground does it here."""

import json
import queue
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.helpers import tool

DRIVER = """<iframe src="/sub/path/playground/" width="1280" height="800"></iframe>
<script type="module">
  const one = (selector) => frames[0].document.querySelector(selector);
  const all = (selector) => [...frames[0].document.querySelectorAll(selector)];
  async function until(selector) {
    while (!one(selector)) await new Promise((done) => setTimeout(done, 20));
  }
  async function counts() {
    await until("[data-state=fresh]");
    return all("[data-wavefronts]").map((badge) => Number(badge.dataset.wavefronts));
  }
  function type(name, value) {
    const field = one(`[name=${name}]`);
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const seen = { opening: await counts() };
  await until("[data-python=ready], [data-python=failed]");
  seen.python = one(".sw-play").dataset.python;
  if (seen.python === "ready") {
    one("[name=view-yaml]").click();
    await until("[name=yaml]:enabled");
    type("yaml", "dtype: int\\nshape: 1024x1024\\nswizzle: best\\naccesses: [{pattern: column}, {lanes: 2x16}]");
    await new Promise((done) => setTimeout(done, 300));
    type("yaml", "dtype: half\\nshape: 64x64\\naccesses: [{op: ldmatrix.x4, row: lane % 16, col: lane / 16 * 8}]");
    seen.typed = await counts();
    await until("[data-part=cures][aria-busy=false]");
    seen.fix = one(".sw-cure:not([hidden]) b").textContent;
    one(".sw-cure:not([hidden]) [name=apply]").click();
    seen.fixed = await counts();

    const source = "__shared__ float s[32][32];\\ns[threadIdx.x][0] = 1;";
    frames[0].location = `/sub/path/playground/kernel/#example=${encodeURIComponent(JSON.stringify({ source }))}`;
    await until("[data-problem=kernel-block]");
    type("block", "32");
    await until("[data-part=cards][aria-busy=false] [name=apply]");
    seen.kernel = await counts();
    one("[name=apply]").click();
    seen.patched = await counts();
  }
  fetch("/seen", { method: "POST", body: JSON.stringify(seen) });
</script>"""

# So that it asks no other host for anything.
PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


class Host(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/driver":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        return self.wfile.write(DRIVER.encode())

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_error(404)
        if self.path == "/seen":
            self.server.seen.put(json.loads(body))

    def log_message(self, *_):
        pass


@pytest.mark.heavy
def test_both_playgrounds_in_firefox(site, tmp_path):
    firefox = tool("firefox")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=site.parents[1])) as server:
        server.seen = queue.Queue()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        ports = {f"network.proxy.{scheme}_port": server.server_port for scheme in ("http", "ssl")}
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in (PREFERENCES | ports).items()
        )
        (tmp_path / "user.js").write_text("".join(lines))
        address = f"http://127.0.0.1:{server.server_port}/driver"
        with subprocess.Popen([firefox, "--headless", "--no-remote", "--profile", tmp_path, address]) as browser:
            try:
                seen = server.seen.get(timeout=180)
            finally:
                browser.terminate()
                server.shutdown()
    fix = "Swizzle<3,\xa03,\xa03>"
    assert seen == {
        "opening": [1, 32],
        "python": "ready",
        "typed": [32],
        "fix": fix,
        "fixed": [4],
        "kernel": [32],
        "patched": [1],
    }
