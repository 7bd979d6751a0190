"""Puts the added pages among MkDocs' files, with their authors' own text where there is any."""

import re
from collections.abc import Callable

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.utils import meta

from ..formats.examples.files import locate_error
from ..model import InputError
from . import html, pages
from .entry import Entry
from .library import Library
from .locales import Locales, language

log = get_plugin_logger("swizzle")
_NEAR = re.compile(r"(.+?)(?:\.ya?ml)?(?:\.[a-z]{2}(?:[-_]\w+)?)?\.(?:md|markdown)(?:\.txt)?", re.IGNORECASE)


class Placing:
    """For one language. Make it before the i18n plugin sorts the files, and `fill` them after."""

    def __init__(self, library: Library, files: Files, config: MkDocsConfig, fail: Callable[[str], None]) -> None:
        self._library, self._config, self._fail, self._locales = library, config, fail, Locales(config)
        for uri in library.unnamed:  # MkDocs may not be able to copy them
            if file := files.src_uris.get(uri):
                files.remove(file)
        self._own = {entry.name: self._take_own(entry, files) for entry in library.entries.values()}
        self._name_near_misses(files)
        self._beside = [
            file
            for file in files
            if file.src_uri.startswith(f"{library.folder}/") and not file.is_documentation_page()
        ]
        self._added = set()
        for locale in self._locales.built:
            for page in (library.gallery, *(entry.page for entry in library.entries.values()), html.PLAYGROUND):
                if not files.get_file_from_path(uri := self._locales.source(page, locale)):
                    files.append(File(uri, config.docs_dir, config.site_dir, config.use_directory_urls))
                    self._added.add(uri)

    def _take_own(self, entry: Entry, files: Files) -> File | None:
        found: dict[str, File] = {}
        for locale, uri in self._locales.own_sources(entry.page):
            if (file := files.src_uris.get(uri)) and (not locale or uri not in self._library.pages):
                files.remove(file)
                if found.setdefault(locale, file) is not file:
                    self._refuse(entry, uri, InputError("same-page", other=found[locale].src_uri))
        current = self._locales.current
        own = found.get(current) or found.get(language(current)) or found.get("")
        if found and not own:
            log.info(f"the page of {entry.name} is generated, for want of {entry.page[:-3]}.{current}.md")
        return own

    def _name_near_misses(self, files: Files) -> None:
        """Such a file may be an ordinary page, so it stops a build only if it has an example file's address."""
        entries = {entry.page[:-3].casefold(): entry for entry in self._library.entries.values()}
        for file in [*files]:
            if (near := _NEAR.fullmatch(file.src_uri)) and (entry := entries.get(near[1].casefold())):
                names = [f"{entry.name}.md", *(f"{entry.name}.{each}.md" for each in self._locales.built)]
                error = InputError("near-page", name=entry.name, names=", ".join(names))
                if file.dest_uri.rpartition("/")[0] in files.src_uris:
                    files.remove(file)
                    self._refuse(entry, file.src_uri, error)
                elif file.src_uri not in self._library.pages:
                    log.info(str(locate_error(self._library.shown(file.src_uri), error)))

    def _refuse(self, entry: Entry, uri: str | None, error: InputError, line: int = 1) -> None:
        found = locate_error(self._library.shown(uri) if uri else entry.path, error, line)
        if found not in entry.faults:
            entry.faults += (found,)
            self._fail(str(found))

    def _text(self, entry: Entry) -> pages.Source | None:
        if not (file := self._own[entry.name]):
            return None
        try:
            text = file.content_string
            if not meta.YAML_RE.match(text) or meta.get_data(text)[0] != text:
                return pages.Source(self._library.shown(file.src_uri), text)
            self._refuse(entry, file.src_uri, InputError("front-matter"))  # MkDocs would show it as a heading
        except UnicodeError as error:
            line = file.content_bytes.count(b"\n", 0, getattr(error, "start", 0)) + 1
            self._refuse(entry, file.src_uri, InputError("page-encoding"), line)
        except OSError as error:
            self._refuse(entry, file.src_uri, InputError("unreadable", detail=error.strerror))
        return None

    def fill(self, files: Files, announce: Callable[[Entry], None]) -> dict[str, pages.Generated]:
        """Returns the pages by their sources."""
        library, translate, source = self._library, self._locales.translate, self._locales.source
        for file in self._beside:  # one page may serve every language, and so must its pictures
            if file.src_uri not in files.src_uris:
                files.append(file)
        made = {
            source(library.gallery): pages.gallery(translate),
            source(html.PLAYGROUND): pages.playground(translate),
        }
        by_address = {file.dest_uri: file for file in files if file.src_uri not in self._added}
        for entry in library.entries.values():
            announce(entry)
            file, own = files.src_uris[source(entry.page)], self._own[entry.name]
            if other := by_address.get(file.dest_uri) or by_address.get(file.dest_uri.rpartition("/")[0]):
                files.remove(other)
                self._refuse(entry, None, InputError("same-address", other=library.shown(other.src_uri)))
            made[file.src_uri] = pages.example(entry, translate, self._text(entry))
            file.edit_uri = own and own.src_uri
        made = {uri: page for uri, page in made.items() if uri in self._added and uri in files.src_uris}
        for uri, page in made.items():
            files.src_uris[uri].content_string = page.markdown
            if not page.own:
                files.src_uris[uri].edit_uri = None
        return made
