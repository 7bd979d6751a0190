"""The `swizzle` plugin. It only wires MkDocs' events to the rest of the package."""

import posixpath
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from ..formats.examples.files import locate_error
from ..model import InputError
from . import assets, html, nav
from .entry import Entry
from .landing import PageContext
from .library import Library
from .locales import Locales
from .markup import Directives
from .placing import Placing
from .progress import Progress
from .runtime import RuntimeMissingError

log = get_plugin_logger("swizzle")


class SwizzleConfig(base.Config):  # type: ignore[no-untyped-call]
    examples_dir = config_options.Type(str, default="examples")
    playground = config_options.Type(bool, default=True)


class SwizzlePlugin(BasePlugin[SwizzleConfig]):  # type: ignore[no-untyped-call]
    """The i18n plugin runs the events from on_config on once for each language, on this one instance."""

    def __init__(self) -> None:
        self._serving = False
        self.directives = Directives()
        self._built_for: MkDocsConfig | None = None
        self._progress: Progress | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving = command == "serve"

    @event_priority(-110)  # after i18n (-100), which may swap in a language's own nav
    def on_config(self, config: MkDocsConfig) -> None:
        folder = posixpath.normpath(self.config.examples_dir.replace("\\", "/"))
        if folder.partition("/")[0] in ("", ".", ".."):
            raise PluginError(str(locate_error("mkdocs.yml", InputError("examples-dir", "examples_dir"))))
        self._first_language = config is not self._built_for
        if self._first_language:
            self._built_for = config
            root = Path(config.config_file_path or "mkdocs.yml").resolve().parent
            self._library, self._progress = Library(Path(config.docs_dir), folder, root), Progress()
            self._unplaced: set[str] = set()  # the example pages that a hand-written nav leaves to us
            config.markdown_extensions.append(self.directives)  # type: ignore[arg-type]
            config.extra_css[:0] = assets.styles(self.config.playground)  # first, so that the site's own CSS wins
            script = config_options.ExtraScriptValue(assets.SCRIPT)
            script.type = "module"
            config.extra_javascript.append(script)
        if config.nav:
            examples = [entry.page for entry in self._library.entries.values()]
            title = Locales(config).translate("page.gallery")
            self._unplaced.update(
                nav.add_pages(config.nav, title, self._library.gallery, examples, html.PLAYGROUND)
            )

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Bad examples stop the build here, before MkDocs empties site_dir."""
        if self._first_language:
            for stray in self._library.strays:
                log.info(str(stray))
            if faults := self._library.check(self._announce):
                self._fail("\n".join(map(str, faults)))

    def _announce(self, step: Entry | str) -> None:
        if self._progress:
            self._progress.step = step if isinstance(step, str) else f"analysing {step.path}"

    def _fail(self, message: str) -> None:
        # An exception would leave `serve` hanging, so there the page shows the error instead.
        if not self._serving:
            raise PluginError(message)
        log.error(message)

    @event_priority(0)  # before i18n (-100), so that it gives these pages their URLs and alternates
    def _add_placeholders(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self._placing = Placing(self._library, files, config, self._fail)

    @event_priority(-110)  # after i18n, which replaces every File and would lose the content
    def _fill_in(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self._generated = self._placing.fill(files, self._announce)
        has_playground = self.config.playground
        shared = assets.common(self._library, has_playground) if self._first_language else ()
        localised = assets.localised(self._library, Locales(config).translate, has_playground)
        try:
            for uri, content in chain(shared, localised):
                self._announce(f"drawing the assets, after {uri}")
                if isinstance(content, Path):
                    files.append(File.generated(config, uri, abs_src_path=str(content)))
                else:
                    files.append(File.generated(config, uri, content=content))
        except RuntimeMissingError as error:
            self._fail(str(error))

    on_files = CombinedEvent(_add_placeholders, _fill_in)

    @event_priority(-110)  # after i18n, which rearranges it
    def on_nav(self, navigation: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        locales, groups = Locales(config), []
        translate = locales.translate
        for group in self._library.groups:
            ours = [entry.page for entry in group.entries if not config.nav or entry.page in self._unplaced]
            title = escape(group.title(translate)) if self._library.is_grouped else None  # themes write it as HTML
            groups.append((title, [*map(locales.source, ours)]))
        nav.regroup(navigation, groups)

    @event_priority(-100)  # last, so that the page is converted straight after
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._announce(f"converting {page.file.src_uri}")
        generated = self._generated.get(page.file.src_uri)
        self.directives.page = self._landing = PageContext(
            page, config, files, self._library, generated, self._fail
        )

    def on_page_content(self, content: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._landing.finish(content)

    @event_priority(100)  # before the search index takes its time
    def on_page_context(self, context: Any, /, *, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        self._announce(f"indexing and writing {page.file.src_uri}")

    @event_priority(-110)  # after i18n, which builds the other languages inside this event
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if not getattr(config.plugins.get("i18n"), "building", False) and (drawn := self._close()):
            names = ", ".join(drawn[:5]) + ", …" * (len(drawn) > 5)
            log.info(f"drew {len(drawn)} of {len(self._library.entries)} examples: {names}")

    def on_build_error(self, *, error: Exception) -> None:
        self._close()

    def on_shutdown(self) -> None:
        self._close()

    def _close(self) -> list[str]:
        """However a build ends, what it drew is kept. Returns the examples that were drawn."""
        if not self._progress:
            return []
        self._progress.stop()
        self._progress = None
        return self._library.save()
