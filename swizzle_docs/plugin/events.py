"""The `swizzle` plugin. It only wires MkDocs' events to the rest of the package."""

import posixpath
import re
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from ..data.words import Words, words
from ..engine import Problem
from ..output import progress
from ..spec.files import fault
from . import assets, directives, gallery, html, nav, pages
from .directives.request import Context
from .library import Library, shown_path

log = get_plugin_logger("swizzle")


class SwizzleConfig(base.Config):  # type: ignore[no-untyped-call]
    examples_dir = config_options.Type(str, default="examples")


class SwizzlePlugin(BasePlugin[SwizzleConfig]):  # type: ignore[no-untyped-call]
    """The i18n plugin runs the events from on_config on once for each language, on this one instance."""

    def __init__(self) -> None:
        self._serving = False
        self._directives = directives.Directives()
        self._built_for: MkDocsConfig | None = None
        self._generated: dict[str, pages.Generated] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving = command == "serve"

    @event_priority(-110)  # after i18n (-100), which may swap in a language's own nav
    def on_config(self, config: MkDocsConfig) -> None:
        folder = posixpath.normpath(self.config.examples_dir.replace("\\", "/"))
        if folder.partition("/")[0] in ("", ".", ".."):
            raise PluginError(str(fault("mkdocs.yml", Problem("examples-dir", "examples_dir"))))
        self._first_language = config is not self._built_for
        if self._first_language:
            self._built_for = config
            self._root = Path(config.config_file_path or "mkdocs.yml").resolve().parent
            self._library = Library(Path(config.docs_dir), folder, self._root)
            self._unplaced: set[str] = set()  # the example pages that a hand-written nav leaves to us
            config.markdown_extensions.append(self._directives)  # type: ignore[arg-type]
            config.extra_css[:0] = assets.STYLES  # first, so that the site's own CSS wins
            script = config_options.ExtraScriptValue(assets.SCRIPT)
            script.type = "module"
            config.extra_javascript.append(script)
        if config.nav:
            examples = [entry.page for entry in self._library.entries.values()]
            title = self._say(config)("page.gallery")
            self._unplaced.update(
                nav.add_pages(config.nav, title, self._library.gallery, examples, html.PLAYGROUND)
            )

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Bad examples stop the build here, before MkDocs empties site_dir."""
        if self._first_language and (faults := self._library.check()):
            self._fail("\n".join(map(str, faults)))

    def _fail(self, message: str) -> None:
        # An exception would leave `serve` hanging, so there the page shows the error instead.
        if not self._serving:
            raise PluginError(message)
        log.error(message)

    @event_priority(0)  # before i18n (-100), so that it gives these pages their URLs and alternates
    def _add_placeholders(self, files: Files, /, *, config: MkDocsConfig) -> None:
        i18n = _i18n(config)
        self._placeholders = set()
        examples = {entry.page: entry.path for entry in self._library.entries.values()}
        for language in i18n.build_languages if i18n else [""]:
            for target in (self._library.gallery, *examples, html.PLAYGROUND):
                uri = _source(target, language, i18n)
                if not files.get_file_from_path(uri):
                    files.append(File(uri, config.docs_dir, config.site_dir, config.use_directory_urls))
                    self._placeholders.add(uri)
                elif target in examples:
                    self._fail(str(fault(examples[target], Problem("same-page", other=uri))))

    @event_priority(-110)  # after i18n, which replaces every File and would lose the content
    def _fill_in(self, files: Files, /, *, config: MkDocsConfig) -> None:
        say, library = self._say(config), self._library
        made = {library.gallery: gallery.page(say), html.PLAYGROUND: pages.playground_page(say)}
        with progress(f"swizzle: drawing examples ({say.language})") as report:
            for done, entry in enumerate(library.entries.values()):
                report(done, len(library.entries))
                made[entry.page] = page = pages.example_page(entry, say)
                for thing in page.things:
                    directives.expand(f". {thing}", Context(library, say, Path(config.docs_dir), entry.name))
        self._generated.clear()
        for target, page in made.items():
            uri = self._uri(target, config)
            if uri in self._placeholders and (file := files.src_uris.get(uri)):
                file.content_string, file.edit_uri = page.markdown, None
                self._generated[uri] = page
        extras = [*(assets.common(library) if self._first_language else ()), *assets.localised(library, say)]
        for uri, content in extras:
            files.append(File.generated(config, uri, content=content))

    on_files = CombinedEvent(_add_placeholders, _fill_in)

    @event_priority(-110)  # after i18n, which rearranges it
    def on_nav(self, navigation: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        say, groups = self._say(config), []
        for group in self._library.groups:
            ours = [entry.page for entry in group.entries if not config.nav or entry.page in self._unplaced]
            title = escape(group.title(say)) if self._library.is_grouped else None  # themes write it as HTML
            groups.append((title, [self._uri(page, config) for page in ours]))
        nav.regroup(navigation, groups)

    @event_priority(-100)  # last, so that the page is converted straight after
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        generated = self._generated.get(page.file.src_uri, pages.Generated("", ()))
        context = Context(self._library, self._say(config), Path(config.docs_dir), generated.example)
        self._directives.page = directives.OpenPage(
            generated.heading_ids, partial(self._expand, context, page, config, files)
        )

    def _expand(
        self, context: Context, page: Page, config: MkDocsConfig, files: Files, whole: str, text: str, alone: bool
    ) -> str:
        def url_of(target: str) -> str:
            file = None if target.startswith(html.ASSETS) else files.src_uris.get(self._uri(target, config))
            return get_relative_url(file.url if file else quote(target), page.url)

        try:
            return html.resolve_links(directives.expand(text, context, alone), url_of)
        except Problem as problem:
            source = page.file.content_string
            line = source.count("\n", 0, max(source.find(whole.partition("\n")[0]), 0)) + 1
            path = shown_path(Path(config.docs_dir, page.file.src_uri), self._root)
            problem.path = problem.path or ("sw",)
            message = str(fault(path, problem, line))
            self._fail(message)
            return html.part("failure", [message])

    def on_page_content(self, content: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        """MkDocs checks links against the anchors in the Markdown, and cannot see those that a directive wrote."""
        if page.file.src_uri in self._generated and page.present_anchor_ids is not None:
            page.present_anchor_ids.update(re.findall(r'<(?:div|h2) id="([\w-]+)"', content))

    @event_priority(-110)  # after i18n, which builds the other languages inside this event
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        i18n = _i18n(config)
        if (not i18n or not i18n.building) and (drawn := self._library.save()):
            names = ", ".join(drawn[:5]) + ", …" * (len(drawn) > 5)
            log.info(f"drew {len(drawn)} of {len(self._library.entries)} examples: {names}")

    def _uri(self, target: str, config: MkDocsConfig) -> str:
        i18n = _i18n(config)
        return _source(target, i18n.current_language if i18n else "", i18n)

    def _say(self, config: MkDocsConfig) -> Words:
        i18n = _i18n(config)
        return words(i18n.current_language if i18n else str(config.theme.get("language") or config.theme.locale))


def _i18n(config: MkDocsConfig) -> Any:
    return config.plugins.get("i18n")


def _source(path: str, language: str, i18n: Any) -> str:
    if not i18n:
        return path
    return f"{language}/{path}" if i18n.config.docs_structure == "folder" else f"{path[:-3]}.{language}.md"
