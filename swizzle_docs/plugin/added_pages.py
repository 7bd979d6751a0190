"""Puts the added pages among MkDocs' files, with their authors' own text where there is any."""

import re
from collections.abc import Callable
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.utils import meta

from ..formats.examples.files import is_inside, locate_error
from ..model import InputError
from . import html, pages
from .directives.request import DirectiveContext
from .entry import Entry
from .library import Library
from .locales import ANY_LOCALE, Locales, language_of
from .page_titles import plain_title
from .source_names import name_in_warnings

log = get_plugin_logger("swizzle")
# What an author might call an example's page by mistake, such as a.yaml.md, a.zh-CN.md or a.md.txt.
_PAGE_LIKE_NAME = re.compile(
    r"(?P<stem>.+?)(?:\.ya?ml)?(?:\.[a-z]{2}(?:[-_]\w+)?)?\.(?:md|markdown)(?:\.txt)?", re.IGNORECASE
)


class AddedPages:
    """One language's added pages. Add the placeholders before i18n sorts the files, and fill them after."""

    def __init__(
        self, library: Library, config: MkDocsConfig, fail: Callable[[str], None], *, has_playground: bool
    ) -> None:
        self._library = library
        self._config = config
        self._fail = fail
        self._has_playground = has_playground
        self._locales = Locales(config)
        self._authored_files: dict[str, File | None] = {}  # by the example's name
        self._attachments: list[File] = []  # all else in the examples' folder, such as pictures
        self._placeholder_uris: set[str] = set()

    def add_placeholders(self, files: Files) -> None:
        """Takes the authors' pages out of `files`, and adds an empty file for each page in each language."""
        library = self._library
        for uri in library.name_errors:  # MkDocs may not be able to copy them
            if uri in files.src_uris:
                files.remove(files.src_uris[uri])
        self._remove_outside_links(files)
        for entry in library.entries.values():
            self._authored_files[entry.name] = self._take_authored_file(entry, files)
        self._report_misnamed_pages(files)
        self._remove_orphaned_pages(files)
        for file in files:
            if file.src_uri.startswith(f"{library.folder}/") and not file.is_documentation_page():
                self._attachments.append(file)

        added_pages = [library.gallery_page, *(entry.page for entry in library.entries.values())]
        if self._has_playground:
            added_pages += [html.PLAYGROUND, html.KERNEL_PAGE]
        for locale in self._locales.built:
            for page in added_pages:
                self._add_placeholder(self._locales.source_uri(page, locale), files)

    def fill_placeholders(self, files: Files, announce: Callable[[Entry], None]) -> dict[str, pages.GeneratedPage]:
        """Gives each placeholder of this language its Markdown. Returns the pages by their source URIs."""
        for file in self._attachments:  # one page may serve every language, and so must its pictures
            if file.src_uri not in files.src_uris:
                files.append(file)

        filled = {}
        for uri, page in self._generate(files, announce).items():
            # The author may have written a gallery or a playground page, which then stays.
            if uri in self._placeholder_uris and uri in files.src_uris:
                files.src_uris[uri].content_string = page.markdown
                if page.authored is None:
                    files.src_uris[uri].edit_uri = None
                filled[uri] = page
        return filled

    def _add_placeholder(self, uri: str, files: Files) -> None:
        if files.get_file_from_path(uri) is None:
            config = self._config
            files.append(File(uri, config.docs_dir, config.site_dir, config.use_directory_urls))
            self._placeholder_uris.add(uri)

    def _generate(self, files: Files, announce: Callable[[Entry], None]) -> dict[str, pages.GeneratedPage]:
        translate = self._locales.translate
        source_uri = self._locales.source_uri
        generated = {source_uri(self._library.gallery_page): pages.gallery(translate)}
        if self._has_playground:
            generated[source_uri(html.PLAYGROUND)] = pages.playground(translate)
            generated[source_uri(html.KERNEL_PAGE)] = pages.kernel_page(translate)

        real_uris = {}
        others_by_address = {file.dest_uri: file for file in files if file.src_uri not in self._placeholder_uris}
        for entry in self._library.entries.values():
            announce(entry)
            file = files.src_uris[source_uri(entry.page)]
            rival = others_by_address.get(file.dest_uri) or others_by_address.get(_built_folder(file))
            if rival is not None:
                files.remove(rival)
                error = InputError("same-address", other=self._library.shown_path(rival.src_uri))
                self._report(entry, error)
            authored_file = self._authored_files[entry.name]
            authored = self._read(entry, authored_file) if authored_file else None
            entry.page_title = self._own_title(entry, authored) if authored else ""
            generated[file.src_uri] = pages.example(entry, translate, authored)
            file.edit_uri = authored_file.src_uri if authored_file else None
            real_uris[file.src_uri] = file.edit_uri or f"{self._library.folder}/{entry.file_name}"
        name_in_warnings(real_uris)
        return generated

    def _own_title(self, entry: Entry, authored: pages.AuthoredText) -> str:
        translate = self._locales.translate
        heading = pages.own_heading(authored, translate)
        if not heading:
            return ""
        context = DirectiveContext(self._library, translate, Path(self._config.docs_dir), page_example=entry.name)
        return plain_title(heading, context)

    def _remove_outside_links(self, files: Files) -> None:
        """The library has reported them, but `serve` goes on."""
        folder = Path(self._config.docs_dir, self._library.folder)
        for file in list(files):
            path = Path(self._config.docs_dir, file.src_uri)
            if file.src_uri.startswith(f"{self._library.folder}/") and not is_inside(path, folder):
                files.remove(file)

    def _remove_orphaned_pages(self, files: Files) -> None:
        """Leaves out each NAME.en.md that no example has taken."""
        for file in list(files):
            folder, _, file_name = file.src_uri.rpartition("/")
            name = self._locales.example_of(file_name) if folder == self._library.folder else None
            if name:
                files.remove(file)
                error = InputError("orphan-page", name=name)
                log.info(str(locate_error(self._library.shown_path(file.src_uri), error)))

    def _take_authored_file(self, entry: Entry, files: Files) -> File | None:
        """Removes from `files` every page that was written for this example. Returns this language's."""
        by_locale: dict[str, File] = {}
        for locale, uri in self._locales.authored_uris(entry.page):
            file = files.src_uris.get(uri)
            belongs_to_another = locale != ANY_LOCALE and uri in self._library.pages  # a.zh.md, of a.zh.yaml
            if file is None or belongs_to_another:
                continue
            files.remove(file)
            if locale in by_locale:
                self._report(entry, InputError("same-page", other=by_locale[locale].src_uri), uri)
            else:
                by_locale[locale] = file

        current = self._locales.current
        for locale in (current, language_of(current), ANY_LOCALE):
            if locale in by_locale:
                return by_locale[locale]
        if by_locale:
            wanted = f"{entry.page.removesuffix('.md')}.{current}.md"
            log.info(f"the page of {entry.name} is generated, for want of {wanted}")
        return None

    def _report_misnamed_pages(self, files: Files) -> None:
        """Tells of each file whose name is nearly that of an example's page.

        It may be an ordinary page, so it stops the build only if it would take an example file's address.
        """
        entries = {entry.page.removesuffix(".md").casefold(): entry for entry in self._library.entries.values()}
        for file in list(files):
            match = _PAGE_LIKE_NAME.fullmatch(file.src_uri)
            entry = entries.get(match["stem"].casefold()) if match else None
            if entry is None:
                continue
            right_names = [f"{entry.name}.md", *(f"{entry.name}.{locale}.md" for locale in self._locales.built)]
            error = InputError("near-page", name=entry.name, names=", ".join(right_names))
            if _built_folder(file) in files.src_uris:
                files.remove(file)
                self._report(entry, error, file.src_uri)
            elif file.src_uri not in self._library.pages:
                log.info(str(locate_error(self._library.shown_path(file.src_uri), error)))

    def _read(self, entry: Entry, file: File) -> pages.AuthoredText | None:
        """The text of an author's page. If it cannot be used, reports why and returns None."""
        docs_dir = Path(self._config.docs_dir)
        is_in_a_language_folder = not file.src_uri.startswith(f"{self._library.folder}/")
        if is_in_a_language_folder and not is_inside(docs_dir / file.src_uri, docs_dir):
            self._report(entry, InputError("outside-link"), file.src_uri)
            return None
        try:
            text = file.content_string
        except UnicodeError as error:
            line = file.content_bytes.count(b"\n", 0, getattr(error, "start", 0)) + 1
            self._report(entry, InputError("page-encoding"), file.src_uri, line)
            return None
        except OSError as error:
            self._report(entry, InputError("unreadable", detail=error.strerror), file.src_uri)
            return None
        if _has_broken_front_matter(text):
            self._report(entry, InputError("front-matter"), file.src_uri)
            return None
        return pages.AuthoredText(self._library.shown_path(file.src_uri), text)

    def _report(self, entry: Entry, error: InputError, uri: str | None = None, line: int = 1) -> None:
        """Gives the example an error and fails the build. The error is in the file at `uri`, or else its own."""
        path = self._library.shown_path(uri) if uri else entry.shown_path
        located = locate_error(path, error, line)
        if located not in entry.errors:
            entry.errors += (located,)
            self._fail(str(located))


def _built_folder(file: File) -> str:
    return file.dest_uri.rpartition("/")[0]


def _has_broken_front_matter(text: str) -> bool:
    """MkDocs leaves front matter that is not valid YAML in the text, where it would show as a heading."""
    if not meta.YAML_RE.match(text):
        return False
    body, _ = meta.get_data(text)
    return body == text
