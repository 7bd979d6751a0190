"""Under `mkdocs serve`, a page goes through the theme when it is asked for, not on every save.

Every page is still converted and indexed at once, so its errors and warnings are not put off.
"""

import gc
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from mkdocs import utils
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.pages import Page
from watchdog.observers.polling import PollingObserver

POLL_SECONDS = 0.1  # between looks at the sources; MkDocs takes 0.5
MOST_ATTEMPTS = 5  # to send a page, since a save can empty the site again between the writing and the sending

mkdocs_build_page = build._build_page
mkdocs_clean_directory = utils.clean_directory

is_serving = False
unwritten_pages: dict[str, Callable[[], None]] = {}  # what writes each page, by its file in the site
build_lock = Lock()


def on_startup(*, command: str, dirty: bool) -> None:
    global is_serving
    is_serving = command == "serve" and not dirty


def on_serve(server: LiveReloadServer, *, builder: Callable[[], None], **_: object) -> None:
    if not is_serving:
        return
    poll_faster(server)
    gc.freeze()  # so that no rebuild spends time collecting among what the first build loaded

    def rebuild() -> None:
        with build_lock:
            unwritten_pages.clear()
            utils.clean_directory = mkdocs_clean_directory  # i18n leaves it disabled after a failed build
            builder()

    server.builder = rebuild
    build._build_page = defer_page
    server._serve_request = partial(respond, server._serve_request, server.mount_path)  # type: ignore[method-assign]


def poll_faster(server: LiveReloadServer) -> None:
    watched_paths = list(server._watched_paths)
    for path in watched_paths:
        server.unwatch(path)
    server.observer = PollingObserver(timeout=POLL_SECONDS)
    for path in watched_paths:
        server.watch(path)


def defer_page(page: Page, config: MkDocsConfig, *args: Any, **kwargs: Any) -> None:
    """Stands in for MkDocs' step that writes a page. It indexes the page now, and leaves the writing for later."""
    plugins: Any = config.plugins
    i18n = plugins["i18n"]
    language = i18n.current_language
    plugins["material/search"].search_index.add_entry_from_context(page)

    def write() -> None:
        if i18n.current_language != language:  # the languages take turns with one config
            i18n.current_language = language
            i18n.reconfigure_mkdocs_config(config)
        mkdocs_build_page(page, config, *args, **kwargs)

    unwritten_pages[page.file.dest_uri] = write
    Path(page.file.abs_dest_path).parent.mkdir(parents=True, exist_ok=True)  # before a file takes its name


def respond(
    send_file: Callable[..., Iterable[bytes] | None],
    mount_path: str,
    environ: dict[str, str],
    start_response: object,
) -> Iterable[bytes] | None:
    """Answers a WSGI request, and first writes the page if it is still unwritten. None means "not found"."""
    path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
    as_file = path.removeprefix(mount_path)
    as_folder = f"{path.rstrip('/')}/index.html".removeprefix(mount_path)
    for _ in range(MOST_ATTEMPTS):
        body = send_file(environ, start_response)
        if body is not None:
            return body
        with build_lock:
            write = unwritten_pages.get(as_file) or unwritten_pages.get(as_folder)
            if write is not None:
                write()
    return None
