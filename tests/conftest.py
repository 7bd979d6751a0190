import fcntl
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from tests.helpers import build, copy_project, tool

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The tests of the source reader use the command line too. Those in tests/sass take this away.
os.environ["SWIZZLE_DOCS_NO_COMPILE"] = "1"

FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# The address bar's popups cost a second of CPU a test. The rest are from Playwright's list, which this replaces.
FLAGS += " --disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PaintHolding"
FLAGS += ",DestroyProfileOnBrowserClose,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying"
expect.set_options(timeout=30_000)
SITE_ENV = {"SITE_URL": "https://example.org/sub/path/", "SOURCE_DATE_EPOCH": "1700000000"}


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The project's site, built once from a cold cache for a sub-path, and shared between the workers."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with (shared / "site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "project").exists():
            build(copy_project(shared / "project"), "-d", shared / "www/sub/path", env=SITE_ENV)
    return shared / "www/sub/path"


@pytest.fixture
def site_env():
    return SITE_ENV


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def browser():
    path = tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS.split())


@pytest.fixture(scope="session")
def base(browser, site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parents[1])) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/sub/path/"
        server.shutdown()


@pytest.fixture
def visit(browser, base):
    """Opens a page. Any script error, failed request or request to a third party fails the test."""
    contexts, troubles = [], []

    def visit(path, width=1280, **options):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.on("dialog", lambda dialog: troubles.append(dialog.message))
        page.on("response", lambda response: response.status >= 400 and troubles.append(response.url))
        page.on("request", lambda r: r.url.startswith((base, "data:", "blob:")) or troubles.append(r.url))
        page.goto(base + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert troubles == []
