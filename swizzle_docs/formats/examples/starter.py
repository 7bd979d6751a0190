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
    """Where the site in the current folder keeps its examples; without a site, the current folder."""
    docs, examples = "docs", "examples"
    with suppress(OSError, YAMLError, AttributeError, TypeError):  # a broken mkdocs.yml is MkDocs' to report
        config = YAML(typ="base").load(Path("mkdocs.yml"))
        docs, plugins = config.get("docs_dir", docs), config.get("plugins", ())
        for entry in [plugins] if isinstance(plugins, dict) else plugins:
            if isinstance(entry, dict) and entry.get("swizzle"):
                examples = entry["swizzle"].get("examples_dir", examples)
    return Path(str(docs), str(examples)) if Path(str(docs)).is_dir() else Path()


def create(path: Path) -> Path:
    def refuse(error: InputError) -> files.ExampleError:
        return files.ExampleError(files.locate_error(path, error))

    if path.name.startswith("."):
        raise refuse(InputError("reserved-name", name=path.stem))
    try:
        if path.exists() or path.is_symlink():
            raise refuse(InputError("exists"))
        if faults := [f for f in files.name_errors([*files.find(path.parent), path]) if f.file == str(path)]:
            raise files.ExampleError(*faults)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path.with_name(_LOCAL_SCHEMA), json.dumps(json_schema(), indent=1).encode())
        write_whole(path, _STARTER.encode())
    except OSError as error:
        raise refuse(InputError("unwritable", path=path, detail=error.strerror)) from None
    return path
