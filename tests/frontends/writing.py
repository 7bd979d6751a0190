"""Writes the CUDA file for a design and its mentions. mentions.toml explains the placeholders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from string import Template
from textwrap import indent

from tests.frontends.designs import Design, Shape

ENTRY = "kernel"


@dataclass(frozen=True)
class Mention:
    name: str
    ordinary: bool = False
    needs: Sequence[str] = ()
    helpers: str = ""
    before_declaration: str = ""
    after_declaration: str = ""
    body: str = ""
    at_end: str = ""
    launch: str = ""
    other_build: str = ""


PARAMETERS = "const $T* in, $T* out, unsigned* sums, int n"
PRELUDE = """\
const int t = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
const int r = t % $ROWS, c = (t * 5 + 3) % $COLS;
unsigned sum = 0;
in += blockIdx.x * 256;
out += blockIdx.x * $ROWS * $COLS;"""
EPILOGUE = "sums[blockIdx.x * threads + t] = sum;"

FILL_BY_ROWS = """\
for (int y = threadIdx.y; y < $ROWS; y += blockDim.y)
  for (int x = threadIdx.x; x < $COLS; x += blockDim.x) $at{y}{x} = in[y * $COLS + x];"""
FILL_STRIDED = "for (int i = t; i < $ROWS * $COLS; i += threads) $at{i / $COLS}{i % $COLS} = in[i];"
FILL_WEIGHTS = "for (int i = t; i < $COLS * 8; i += threads) weights[i / 8][i % 8] = in[i + 1];"

# For each algorithm: how it fills the array, and how it then uses it with a bank conflict.
ALGORITHMS = {
    "classic-transpose": (
        "for (int j = 0; j < $ROWS; j += 8) $at{threadIdx.y + j}{threadIdx.x} = in[j * $COLS + t];",
        "for (int j = 0; j < $COLS; j += 8) out[j * $ROWS + t] = $at{threadIdx.x}{threadIdx.y + j};",
    ),
    "interleaved-reduction": (
        "for (int i = t; i < $COUNT; i += threads) $tile[i] = in[i];",
        """\
for (int step = 1; step < 64; step *= 2) {
  for (int i = 2 * step * t; i + step < $COUNT; i += 2 * step * threads) $tile[i] += $tile[i + step];
  __syncthreads();
}
if (t < 4) out[t] = $tile[t * 64];""",
    ),
    "transpose": (
        FILL_BY_ROWS,
        """\
for (int y = threadIdx.y; y < $COLS; y += blockDim.y)
  for (int x = threadIdx.x; x < $ROWS; x += blockDim.x) out[y * $ROWS + x] = $at{x}{y};""",
    ),
    "strided-transpose": (
        FILL_STRIDED,
        "for (int i = t; i < $ROWS * $COLS; i += threads) out[i] = $at{i % $ROWS}{i / $ROWS};",
    ),
    "row-sums": (
        FILL_BY_ROWS,
        """\
for (int y = t; y < $ROWS; y += threads)
  for (int x = 0; x < $COLS; ++x) $keep $at{y}{x};""",
    ),
    "tree-reduction": (
        FILL_STRIDED,
        """\
for (int step = 8; step > 0; step /= 2) {
  for (int i = t; i < $ROWS * step; i += threads)
    $at{i % $ROWS}{i / $ROWS} += $at{i % $ROWS}{i / $ROWS + step};
  __syncthreads();
}
if (t < $ROWS) out[t] = $at{t}{0};""",
    ),
    "gemm": (
        f"{FILL_STRIDED}\n{FILL_WEIGHTS}",
        """\
for (int i = t; i < $ROWS * 8; i += threads) {
  float product = 0;
  for (int k = 0; k < $COLS; ++k) product += (float)$at{i % $ROWS}{k} * (float)weights[k][i / $ROWS];
  $keep product;
}""",
    ),
}

# The array's declaration. $DIMENSIONS is [2][32][32], say, and $INNER is the same without the first.
DECLARATIONS = {
    "local": "__shared__ $ALIGN$T $NAME$DIMENSIONS;",
    "file-scope": "__shared__ $ALIGN$T $NAME$DIMENSIONS;",
    "extern": "extern __shared__ $ALIGN$T $NAME[]$INNER;",
    "carved": """\
extern __shared__ __align__(16) unsigned char pool[];
$T (*$NAME)$INNER = reinterpret_cast<$T (*)$INNER>(pool);""",
    "alias": "using Tile = $T$DIMENSIONS;\n__shared__ ${ALIGN}Tile $NAME;",
    "member": "struct Storage { $T $NAME$DIMENSIONS; int flag; };\n__shared__ ${ALIGN}Storage storage;",
}

SIZE_DEFINITIONS = {
    "constexpr": "constexpr int ROWS = {rows};\nconstexpr int COLS = {cols};",
    "macro": "#define ROWS {rows}\n#define COLS {cols}",
}

# For each way to launch a second instantiation: text at file scope, and the host's statements.
SECOND_INSTANTIATIONS = {
    "direct": ("", "kernel<{shape}><<<{configuration}>>>({arguments});"),
    "explicit": (
        "template __global__ void kernel<{shape}>(const {element}*, {element}*, unsigned*, int);\n"
        "void (*const exported)(const {element}*, {element}*, unsigned*, int) = &kernel<{shape}>;",
        "exported<<<{configuration}>>>({arguments});",
    ),
    "pointer": ("", "auto chosen = kernel<{shape}>;\nchosen<<<{configuration}>>>({arguments});"),
    "host-template": (
        "template <class E, int M, int N> void start(const E* in, E* out, unsigned* sums, int n) {{\n"
        "  kernel<E, M, N><<<{configuration}>>>(in, out, sums, n);\n}}",
        "start<{shape}>({arguments});",
    ),
    "macro": (
        "#define START(E, M, N) kernel<E, M, N><<<{configuration}>>>({arguments})",
        "START({shape});",
    ),
}


def write_file(design: Design, mentions: Sequence[Mention]) -> str:
    parts = [
        "#include <cstring>\n#include <type_traits>\n#include <cuda_fp16.h>",
        SIZE_DEFINITIONS.get(design.sizes, "").format(rows=design.shape.rows, cols=design.shape.cols),
        DECLARATIONS["file-scope"] if design.storage == "file-scope" else "",
        *(mention.helpers for mention in mentions),
        _kernel(design, mentions),
        _host(design, mentions),
    ]
    text = _expand_elements(_expand_keeps("\n\n".join(filter(None, parts))), design)
    aligned = any("vectors" in mention.needs for mention in mentions)
    return Template(text).substitute(_placeholders(design), ALIGN="__align__(16) " if aligned else "") + "\n"


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def _braced(head: str, *statements: str) -> str:
    return f"{head} {{\n{indent(_lines(*statements), '  ')}\n}}".lstrip()


def _kernel(design: Design, mentions: Sequence[Mention]) -> str:
    fill, conflicting_read = ALGORITHMS[design.algorithm]
    template = "template <class T, int ROWS, int COLS>\n" if design.sizes == "template" else ""
    return _braced(
        f"{template}__global__ void {ENTRY}({PARAMETERS})",
        PRELUDE,
        "const int stage = (blockIdx.x + 1) % 2;" if design.rank == 3 else "",
        *(mention.before_declaration for mention in mentions),
        "" if design.storage == "file-scope" else DECLARATIONS[design.storage],
        "__shared__ $T weights[$COLS][8];" if design.algorithm == "gemm" else "",
        *(mention.after_declaration for mention in mentions),
        fill,
        "__syncthreads();",
        *(_lines(_braced("", mention.body), "__syncthreads();") for mention in mentions if mention.body),
        conflicting_read,
        *(mention.at_end for mention in reversed(mentions)),
        EPILOGUE,
    )


def _host(design: Design, mentions: Sequence[Mention]) -> str:
    """`run` takes an input and an output of each element type, and a buffer for each thread's result."""
    first, second = design.shape.element, design.shapes[-1].element
    callee = f"{ENTRY}<{_template_arguments(design.shape)}>" if design.sizes == "template" else ENTRY
    launches = [(design.block, 0), (design.block, 1), (design.other_block or design.block, 3), (design.block, 5)]
    definitions, second_launch = _second_instantiation(design)
    run = _braced(
        f"void run(const {first}* in, {first}* out, const {second}* in2, {second}* out2, unsigned* sums)",
        *(
            f"{callee}<<<{_configuration(design, design.shape, block)}>>>(in, out, sums, {n});"
            for block, n in launches
        ),
        second_launch,
        *(mention.launch for mention in mentions),
    )
    return _lines(definitions, run)


def _second_instantiation(design: Design) -> tuple[str, str]:
    if not (shape := design.other_shape):
        return "", ""
    fields = {
        "shape": _template_arguments(shape),
        "element": shape.element,
        "configuration": _configuration(design, shape, design.block),
        "arguments": "in2, out2, sums, 1",
    }
    definitions, launch = SECOND_INSTANTIATIONS[design.launch_style]
    return definitions.format(**fields), launch.format(**fields)


def _template_arguments(shape: Shape) -> str:
    return f"{shape.element}, {shape.rows}, {shape.cols}"


def _configuration(design: Design, shape: Shape, block: tuple[int, int]) -> str:
    grid_and_block = f"3, dim3({block[0]}, {block[1]})"
    if not design.dynamic:
        return grid_and_block
    count = (2 if design.rank == 3 else 1) * shape.rows * (shape.cols + design.padding)
    return f"{grid_and_block}, {count} * sizeof({shape.element})"


def _placeholders(design: Design) -> dict[str, str]:
    shape = design.shape
    rows, cols = (str(shape.rows), str(shape.cols)) if design.sizes == "literal" else ("ROWS", "COLS")
    padded = f"{cols} + {design.padding}" if design.padding else cols
    pitch = f"({padded})" if design.padding else cols
    lengths = {1: [f"{rows} * {pitch}"], 2: [rows, padded], 3: ["2", rows, padded]}[design.rank]
    tile = f"storage.{design.name}" if design.storage == "member" else design.name
    return {
        "NAME": design.name,
        "tile": tile,
        "plane": f"{tile}[stage]" if design.rank == 3 else tile,
        "T": "T" if design.sizes == "template" else shape.element,
        "HOST_T": shape.element,
        "ROWS": rows,
        "COLS": cols,
        "PITCH": pitch,
        "COUNT": f"2 * {rows} * {pitch}" if design.rank == 3 else f"{rows} * {pitch}",
        "FIRST": f"stage * {rows} * {pitch}" if design.rank == 3 else "0",
        "DIMENSIONS": "".join(f"[{length}]" for length in lengths),
        "INNER": "".join(f"[{length}]" for length in lengths[1:]),
        "ANALYSED_COLS": str(shape.cols),
        "ANALYSED_THREADS": str(prod(design.block)),
    }


def _expand_keeps(text: str) -> str:
    return re.sub(r"\$keep ([^;]*);", r"sum = sum * 31 + (unsigned)(\1);", text)


def _expand_elements(text: str, design: Design) -> str:
    """Innermost first, since a subscript may hold an element."""

    def element(match: re.Match) -> str:
        row, col = match.groups()
        if design.rank == 1:
            return f"$tile[{_operand(row)} * $PITCH + {_operand(col)}]"
        return f"$plane[{row}][{col}]"

    subscript = r"\{((?:[^{}]|\$\{\w+\})*)\}"
    replaced = True
    while replaced:
        text, replaced = re.subn(rf"\$at{subscript}{subscript}", element, text)
    return text


def _operand(expression: str) -> str:
    return expression if re.fullmatch(r"\w+", expression) else f"({expression})"
