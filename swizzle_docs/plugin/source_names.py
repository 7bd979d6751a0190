"""Makes MkDocs' warnings name the file that an author wrote, and not the added page that stands for it."""

import logging
from collections.abc import Mapping


class _Renamer(logging.Filter):
    """MkDocs quotes a page's source URI, as in: Doc file 'en/examples/a.md' contains a link."""

    def __init__(self) -> None:
        super().__init__()
        self.real_uris: Mapping[str, str] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        message = record.getMessage()
        for added_uri, real_uri in self.real_uris.items():
            message = message.replace(f"'{added_uri}'", f"'{real_uri}'")
        record.msg = message
        record.args = ()
        return True


_RENAMER = _Renamer()


def name_in_warnings(real_uris: Mapping[str, str]) -> None:
    """Sets the file behind each added page, by their source URIs, in place of any that were set before."""
    _RENAMER.real_uris = real_uris
    logging.getLogger("mkdocs.structure.pages").addFilter(_RENAMER)  # a filter is only ever added once
