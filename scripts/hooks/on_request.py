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

POLL = 0.1  # seconds between looks at the sources; MkDocs takes 0.5

serving = False
build_page, clean_directory = build._build_page, utils.clean_directory
waiting: dict[str, Callable[[], None]] = {}  # by the page's file in the site
busy = Lock()


def on_startup(*, command: str, dirty: bool) -> None:
    global serving
    serving = command == "serve" and not dirty


def on_serve(server: LiveReloadServer, *, builder: Callable[[], None], **_: object) -> None:
    if not serving:
        return
    watched = [*server._watched_paths]
    for path in watched:
        server.unwatch(path)
    server.observer = PollingObserver(timeout=POLL)
    for path in watched:
        server.watch(path)
    gc.freeze()  # so that no rebuild spends time collecting among what the first build loaded

    def rebuild() -> None:
        with busy:
            waiting.clear()
            utils.clean_directory = clean_directory  # i18n leaves it disabled after a failed build
            builder()

    server.builder, build._build_page = rebuild, put_off
    server._serve_request = partial(respond, server._serve_request, server.mount_path)  # type: ignore[method-assign]


def put_off(page: Page, config: MkDocsConfig, *more: Any, **options: Any) -> None:
    plugins: Any = config.plugins
    i18n, language = plugins["i18n"], plugins["i18n"].current_language
    plugins["material/search"].search_index.add_entry_from_context(page)

    def write() -> None:
        if i18n.current_language != language:  # the languages take turns with one config
            i18n.current_language = language
            i18n.reconfigure_mkdocs_config(config)
        build_page(page, config, *more, **options)

    waiting[page.file.dest_uri] = write
    Path(page.file.abs_dest_path).parent.mkdir(parents=True, exist_ok=True)  # before a file takes its name


def respond(
    send: Callable[..., Any], mount: str, request: dict[str, str], start: object
) -> Iterable[bytes] | None:
    path = request["PATH_INFO"].encode("latin-1").decode(errors="ignore")
    names = path.removeprefix(mount), f"{path.rstrip('/')}/index.html".removeprefix(mount)
    for _ in range(5):  # a save can empty the site again between the writing and the sending
        if (body := send(request, start)) is not None:
            return body  # type: ignore[no-any-return]
        with busy:
            if write := waiting.get(names[0]) or waiting.get(names[1]):
                write()
    return None
