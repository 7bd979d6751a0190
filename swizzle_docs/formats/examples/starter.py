"""The file that `swizzle-docs new` writes."""

import json
from contextlib import suppress
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ...model import InputError
from ...output import write_whole
from . import files
from .schema import SCHEMA_FILE, json_schema

# A copy beside the examples works offline and needs no site address; the dot keeps it out of the built site.
_LOCAL_SCHEMA = f".{SCHEMA_FILE}"
_STARTER = f"""\
# yaml-language-server: $schema={_LOCAL_SCHEMA}

# title: My tile                # or {{en: My tile, zh: 我的分块}}; the default is the tile's name
# description: Why it matters.  # Markdown

# gpu: gfx942                   # or gfx950; the default is nvidia
dtype: float                    # or half, bf16, int8, float4, ...
shape: [32, 32]                 # rows, columns
# padding: 1                    # unused elements after each row

# auto asks the solver for a CuTe swizzle, and best for a layout of any kind. Other forms:
#   none    {{bits: 5, base: 0, shift: 5}}    tma-128b    {{formula: "x ^ y"}}
swizzle: auto

accesses:
  - {{pattern: row, op: store}}
  - {{pattern: column}}           # add `expect: 1` to make any other result an error
  # - {{row: lane, col: step, steps: 32}}
  # - {{op: ldmatrix.x4}}
"""


def usual_folder() -> Path:
    """Finds where the site in the current folder keeps its examples. Without a site, it is the current folder."""
    docs_dir = "docs"
    examples_dir = "examples"
    with suppress(OSError, YAMLError, AttributeError, TypeError):  # a broken mkdocs.yml is MkDocs' to report
        config = YAML(typ="base").load(Path("mkdocs.yml"))
        docs_dir = config.get("docs_dir", docs_dir)
        plugins = config.get("plugins", ())
        if isinstance(plugins, dict):  # MkDocs takes one mapping as well as a list
            plugins = [plugins]
        for plugin in plugins:
            if isinstance(plugin, dict) and plugin.get("swizzle"):
                examples_dir = plugin["swizzle"].get("examples_dir", examples_dir)
    docs = Path(str(docs_dir))
    return docs / str(examples_dir) if docs.is_dir() else Path()


def create(path: Path) -> Path:
    """Writes the starter, and the schema beside it. Raises ExampleError, and never overwrites an example."""
    try:
        _check_name_is_free(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path.with_name(_LOCAL_SCHEMA), json.dumps(json_schema(), indent=1).encode())
        write_whole(path, _STARTER.encode())
    except OSError as error:
        raise _error_at(path, InputError("unwritable", path=path, detail=error.strerror)) from None
    return path


def _check_name_is_free(path: Path) -> None:
    if path.name.startswith("."):
        raise _error_at(path, InputError("reserved-name", name=path.stem))
    if path.exists() or path.is_symlink():
        raise _error_at(path, InputError("exists"))
    errors_in_folder = files.name_errors([*files.find(path.parent), path])
    errors = [error for error in errors_in_folder if error.file == str(path)]
    if errors:
        raise files.ExampleError(*errors)


def _error_at(path: Path, error: InputError) -> files.ExampleError:
    return files.ExampleError(files.locate_error(path, error))
