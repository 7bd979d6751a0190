"""The swizzle-docs command."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from .analysis import load
from .analysis.tile import TileAnalysis
from .data.words import translator
from .figures import FIGURES, KINDS, render
from .figures.scene import FigureOptions
from .formats.examples import files
from .formats.examples.files import ExampleError
from .model import InputError, under_key
from .output import progress, write_whole
from .report import fixes, story, text
from .report.code import PATCH, TARGETS, export
from .report.code.expressions import c_expression
from .report.kernel.terminal import terminal_lines
from .report.kernel.verdict import basis_text
from .report.record import to_json

_FILE = click.argument("file", type=click.Path(path_type=Path))


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except ExampleError as error:
            click.echo(str(error), err=True)
            ctx.exit(1)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # files have their own errors, and click sees to a closed pipe
            click.echo(translator("en")("text.no-output", detail=error.strerror), err=True)
            sys.stdout = io.StringIO()  # or Python tries it again as it ends
            sys.exit(1)


_KERNEL_FLAGS = (
    click.option("--entry", metavar="NAME", help="Which __global__ function. Default: the only one."),
    click.option("--block", metavar="X,Y,Z", help="The block's size. Default: the launch in the file."),
    click.option(
        "-D", "let", multiple=True, metavar="NAME=VALUE", help="A template parameter, argument or macro."
    ),
    click.option("-I", "include", multiple=True, metavar="DIR", help="A folder in which to look for headers."),
    click.option("--gpu", metavar="NAME", help="For a kernel: such as sm_80. Default: nvidia, or gfx942 for HIP."),
    click.option(
        "--from",
        "from_",
        metavar="READER",
        help="source or compiled. Default: compiled, if the file is CUDA and a compiler is found.",
    ),
    click.option(
        "--compile-commands",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Take the file's flags from this compile_commands.json.",
    ),
)
_MAX_CONFLICTS = click.option(
    "--max-conflicts", metavar="N", help="Fail if a kernel's block has more conflicts, or its answer is partial."
)


def _kernel_flags(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_KERNEL_FLAGS):
        command = option(command)
    return command


def _kernel_options(
    let: Sequence[str] = (), from_: str | None = None, compile_commands: Path | None = None, **flags: object
) -> load.KernelOptions:
    """The flags that were given become the keys of an example. As for a compiler, -D NAME is -D NAME=1."""
    definitions = (definition.partition("=") for definition in let)
    flags |= {"let": {name: value if equals else "1" for name, equals, value in definitions}, "from": from_}
    return load.KernelOptions(
        {key: value for key, value in flags.items() if value},
        compiles_if_possible=not os.environ.get("SWIZZLE_DOCS_NO_COMPILE"),
        compile_commands=compile_commands,
        announce_compiling=_announce_compiling,
    )


def _announce_compiling(architecture: str, is_patched: bool) -> None:
    click.echo(translator("en")("text.compiling", architecture=architecture, patched=is_patched), err=True)


def _warn_if_not_compiled(analysis: load.AnyAnalysis, file: Path) -> None:
    """For the commands whose own output does not say which reader answered."""
    if not isinstance(analysis, TileAnalysis) and analysis.provenance.error:
        click.echo(f"{file}: {basis_text(analysis, translator('en'))}", err=True)


@contextmanager
def _loaded(file: Path, **flags: Any) -> Iterator[load.AnyAnalysis]:
    with progress("Searching for a swizzle") as report_progress:
        loaded = load.from_path(file, report_progress, _kernel_options(**flags)._replace(defers_budget=True))
        try:
            yield loaded
        except InputError as error:
            raise load.located(loaded, file, error) from None


@contextmanager
def _opened(file: Path) -> Iterator[TileAnalysis]:
    with _loaded(file) as analysis:
        yield load.tile_of(analysis)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="swizzle-docs")
def main() -> None:
    """Predict shared-memory bank conflicts for a kernel's source or machine code, or for a tile in YAML."""
    for stream in (sys.stdout, sys.stderr):  # source code and Chinese titles must survive any locale
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")


@main.command()
@_FILE
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("-v", "--verbose", is_flag=True, help="For a kernel: also the notes that cannot change the verdict.")
@_kernel_flags
@_MAX_CONFLICTS
def analyze(file: Path, as_json: bool, verbose: bool, **flags: Any) -> None:
    """Print a kernel's verdict, its costliest lines and their cures, or a tile's table and suggestion."""
    with _loaded(file, **flags) as analysis:
        if as_json:
            click.echo(json.dumps(to_json(analysis), indent=2, ensure_ascii=False))
        elif isinstance(analysis, TileAnalysis):
            _print_tile(analysis, to_json(analysis))
        else:
            click.echo("\n".join(terminal_lines(analysis, translator("en"), verbose)))
        if not isinstance(analysis, TileAnalysis):
            analysis.check_budget()


def _print_tile(analysis: TileAnalysis, result: dict[str, Any]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    translate = translator("en")
    keys = ("plain", "wavefronts", "ideal", "instructions", "total")
    table = Table("access", *(Column(key, justify="right") for key in keys), "verdict", box=None, pad_edge=False)
    names = [text.access_name(each.access, translate) for each in analysis.accesses]
    for name, each, row in zip(names, analysis.accesses, result["accesses"], strict=True):
        table.add_row(name, *(str(row[key] or "-") for key in keys), text.access_verdict(each.cost, translate))
    conflicts = "; ".join(
        f"{name} {row['conflicts']}" for name, row in zip(names, result["accesses"], strict=True) if row["total"]
    )
    nsight = analysis.gpu.key == "nvidia" and "L1 Wavefronts Shared Excessive"
    console = Console(markup=False, highlight=False, emoji=False, width=400)  # never cut a number short
    console.print(f"{text.title(analysis, translate)}: {translate('table.predicted', gpu=analysis.gpu.label)}\n")
    console.print(table)
    console.print(
        f"\n{translate('table.conflicts-line', counts=conflicts or '-', nsight=nsight)}\n", soft_wrap=True
    )
    for notation in analysis.spellings:
        console.print(f"{translate(f'spelling.{notation}')}: {text.spelling_text(analysis, notation, translate)}")
    console.print()
    for note in result["notes"]:
        console.print(f"Note ({note['code']}): {note['message']}")
    for line in story.advice(analysis, translate):
        console.print(line, soft_wrap=True)
    console.print(f"\n{fixes.lead(analysis, translate)}\n" * bool(analysis.fixes), end="")
    for number, fix in enumerate(analysis.fixes, 1):
        console.print(f"{number}. {fixes.summary(fix, translate)}")
        for line in [*fixes.written(analysis, fix), f"# {c_expression(fix.layout)}"]:
            console.print(f"     {line}", soft_wrap=True)


@main.command("map")
@_FILE
def map_(file: Path) -> None:
    """Print each element's physical offset as CSV, a line for each logical row."""
    with _opened(file) as analysis:
        grid = analysis.layout.grid
    sys.stdout.writelines(",".join(map(str, row.tolist())) + "\n" for row in grid)


@main.command("render")
@_FILE
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="An .svg, .png or .pdf file.")
@click.option("--figure", type=click.Choice([*FIGURES]), default="tile", show_default=True)
@click.option("--access", type=click.IntRange(1), help="Which access to draw, counted from 1.")
def render_(file: Path, output: Path, figure: str, access: int | None) -> None:
    """Draw the whole tile, plain and swizzled, or another figure."""
    kind = output.suffix.lower().removeprefix(".")
    with _opened(file) as analysis:
        if kind not in KINDS:
            raise InputError("output-kind", "--output", name=output.name)
        if access and access > len(analysis.accesses):
            raise InputError("range", "--access", value=access, least=1, most=len(analysis.accesses))
        with under_key("--figure"):
            drawn = render(
                figure, FigureOptions(analysis, translator("en"), access and access - 1), kind, analysis.tile.name
            )
        try:
            write_whole(output, drawn)
        except OSError as error:
            raise InputError("unwritable", "--output", path=output, detail=error.strerror) from None


@main.command("export")
@_FILE
@click.option("--to", "target", required=True, type=click.Choice([*TARGETS, PATCH], case_sensitive=False))
@_kernel_flags
def export_(file: Path, target: str, **flags: Any) -> None:
    """Print a tile's layout as source code or a program that measures it, or a kernel's cures as a patch."""
    with _loaded(file, **flags) as analysis:
        _warn_if_not_compiled(analysis, file)
        source = export(analysis, target)
        if source and not isinstance(analysis, TileAnalysis) and (folder := analysis.patch().folder) != Path.cwd():
            click.echo(translator("en")("text.apply-in", folder=os.path.relpath(folder)), err=True)
        if not isinstance(analysis, TileAnalysis) and analysis.profile.partial:
            click.echo(translator("en")("text.patch-partial"), err=True)
    # A patch must hold the file's own bytes, whatever its comments were saved in.
    click.echo(source.encode("utf-8", "surrogateescape") if target == PATCH else source, nl=False)


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@_kernel_flags
@_MAX_CONFLICTS
def check(paths: tuple[Path, ...], **flags: Any) -> None:
    """Report every error in these files and folders. The flags apply to each kernel among them."""
    options = _kernel_options(**flags)._replace(are_required=False)
    faults, found = [], []
    for path in paths:
        inside = files.find(path, below=True) if os.path.isdir(path) else [path]  # noqa: PTH112 (it never raises)
        faults += [] if inside else [files.locate_error(path, InputError("no-examples"))]
        found += inside
        for stray in files.strays(path) if files.find(path) else ():
            click.echo(f"Note: {stray}")
    found = list(dict.fromkeys(found))
    faults += files.name_errors(found)
    with progress("Checking") as report_progress:
        for done, file in enumerate(found):
            report_progress(done, len(found))
            try:
                _warn_if_not_compiled(load.from_path(file, options=options), file)
            except ExampleError as error:
                faults += error.faults
    if faults:
        raise ExampleError(*faults)
    click.echo(translator("en")("text.checked", count=len(found)))


@main.command()
@click.argument("name")
@click.option("--dir", "folder", type=click.Path(path_type=Path), help="Default: the site's examples folder.")
def new(name: str, folder: Path | None) -> None:
    """Write a commented, valid example file. Never overwrites."""
    from .formats.examples.starter import create, usual_folder

    path = Path(name if re.search(r"\.ya?ml$", name, re.IGNORECASE) else f"{name}.yaml")
    click.echo(create((folder or (usual_folder() if len(path.parts) == 1 else Path())) / path))
