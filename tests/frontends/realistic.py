"""Seeded kernels of the kinds that people write, to hold the source reader to the compiler.

Each fills shared memory from its input and writes what it reads back to its output, so that no access is dead.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

HEADERS = "#include <cstdint>\n#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n"


class Scalar(NamedTuple):
    name: str
    to_float: str = "float"
    from_float: str = ""

    def read(self, expression: str) -> str:
        return expression if self.name == "float" else f"{self.to_float}({expression})"

    def made_from(self, expression: str) -> str:
        return f"{self.from_float}({expression})" if self.from_float else expression


FLOAT = Scalar("float")
WORDS = [FLOAT, FLOAT, FLOAT, Scalar("int"), Scalar("unsigned"), Scalar("double")]
SMALL = [
    Scalar("half", "__half2float", "__float2half"),
    Scalar("half", "__half2float", "__float2half"),
    Scalar("__nv_bfloat16", "__bfloat162float", "__float2bfloat16"),
    Scalar("short"),
    Scalar("uint8_t"),
]


class Kernel(NamedTuple):
    name: str
    family: str
    source: str
    block: tuple[int, ...]
    arguments: dict[str, int]


class _Writer:
    """Every kernel has the parameters `in`, `out`, `n` and `pitch`, and its thread's number in `t`."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.name = f"kernel_{seed}"
        self.before: list[str] = []
        self.body: list[str] = []
        self.threads = self.pick(64, 128, 256)
        self.block: tuple[int, ...] = ()
        self.arguments = {"n": 64, "pitch": 1}

    def pick(self, *choices):
        return self.random.choice(choices)

    def scalar(self) -> Scalar:
        return self.pick(*WORDS, *WORDS, *SMALL)

    def write(self, *lines: str) -> None:
        self.body += lines

    def loop(self, counter: str, stop: object, step: object = 1, start: object = 0) -> str:
        """Its head, mostly with no pragma or a plain one."""
        pragma = self.pick(*[""] * 5, *["#pragma unroll\n"] * 4, "#pragma unroll 1\n")
        return f"{pragma}for (int {counter} = {start}; {counter} < {stop}; {counter} += {step})"

    def shared(self, scalar: Scalar, name: str, length: int) -> None:
        alignment = self.pick("", "", "__align__(16) ")
        self.write(f"__shared__ {alignment}{scalar.name} {name}[{length}];")

    def fill(self, scalar: Scalar, name: str, length: int) -> None:
        if length % self.threads == 0 and self.pick(True, False):
            element = f"r * {self.threads} + t"
            self.write(self.loop("r", length // self.threads))
            self.write(f"  {name}[{element}] = {scalar.made_from(f'in[{element}]')};", "__syncthreads();")
            return
        step = self.pick(self.threads, "blockDim.x")
        self.write(
            f"for (int i = t; i < {length}; i += {step})",
            f"  {name}[i] = {scalar.made_from('in[i]')};",
            "__syncthreads();",
        )

    def drain(self, scalar: Scalar, name: str, length: int) -> None:
        self.write(
            "__syncthreads();",
            f"for (int i = t; i < {length}; i += {self.threads})",
            f"  out[i] = {scalar.read(f'{name}[i]')};",
        )


def _transpose(k: _Writer) -> None:
    scalar, size, rows = k.scalar(), k.pick(16, 32, 32, 64), k.pick(2, 4, 8)
    k.block = (size, rows)
    column = k.pick("{x}", "{x}", "{x}", "{x} ^ ({y})", f"({{x}} + {{y}}) % {size}")
    k.write(
        f"__shared__ {scalar.name} tile[{size}][{size + k.pick(0, 0, 1, 2, 4)}];",
        "const int x = threadIdx.x, y = threadIdx.y;",
        k.loop("j", size, rows),
        f"  tile[y + j][{column.format(x='x', y='y + j')}] = {scalar.made_from('in[(y + j) * n + x]')};",
        "__syncthreads();",
        k.loop("j", size, rows),
        "  out[(y + j) * n + x] = " + scalar.read(f"tile[x][{column.format(x='(y + j)', y='x')}]") + ";",
    )


def _reduction(k: _Writer) -> None:
    scalar, size = k.pick(*WORDS), k.pick(k.threads, "blockDim.x")
    k.shared(scalar, "sum", k.threads)
    k.write("sum[t] = in[t];", "__syncthreads();")
    rising, falling = f"int s = 1; s < {size}; s *= 2", f"int s = {size} / 2; s > 0; s >>= 1"
    head, condition, index = k.pick(
        (rising, f"2 * s * t < {size}", "2 * s * t"), (rising, "t % (2 * s) == 0", "t"), (falling, "t < s", "t")
    )
    k.write(f"for ({head}) {{", f"  if ({condition})", f"    sum[{index}] += sum[{index} + s];")
    k.write("  __syncthreads();", "}", "if (t == 0) out[blockIdx.x] = sum[0];")


def _scan(k: _Writer) -> None:
    scalar, length = k.pick(*WORDS), 2 * k.threads
    at = k.pick("{}", "{}", "({0}) + (({0}) >> 5)").format
    k.shared(scalar, "tree", length + length // 32)
    first, second = k.pick(("2 * t", "2 * t + 1"), ("t", f"t + {k.threads}"))
    k.write(
        f"tree[{at(first)}] = in[{first}];",
        f"tree[{at(second)}] = in[{second}];",
        "int offset = 1;",
        f"for (int d = {k.pick(k.threads, 'blockDim.x')}; d > 0; d >>= 1) {{",
        "  __syncthreads();",
        "  if (t < d) {",
        "    int a = offset * (2 * t + 1) - 1, b = offset * (2 * t + 2) - 1;",
        f"    tree[{at('b')}] += tree[{at('a')}];",
        "  }",
        "  offset *= 2;",
        "}",
        "__syncthreads();",
        f"out[{first}] = tree[{at(first)}];",
        f"out[{second}] = tree[{at(second)}];",
    )


def _gemm(k: _Writer) -> None:
    k.threads = 256
    rows, columns = k.pick((1, 1), (2, 2), (4, 4), (4, 4), (8, 4), (8, 8))
    depth, padding = k.pick(8, 16), k.pick(0, 0, 1, 4)
    height, width = 16 * rows, 16 * columns
    is_transposed = k.pick(True, False)
    a = "As[{d}][{m}]" if is_transposed else "As[{m}][{d}]"
    shape = f"[{depth}][{height + padding}]" if is_transposed else f"[{height}][{depth + padding}]"
    column = k.pick(f"x * {columns} + j", "x + 16 * j")
    k.write(
        f"__shared__ float As{shape};",
        f"__shared__ float Bs[{depth}][{width}];",
        "const int x = t % 16, y = t / 16;",
        f"float c[{rows}][{columns}] = {{}};",
        f"for (int k0 = 0; k0 < n; k0 += {depth}) {{",
        f"for (int i = t; i < {height * depth}; i += 256)",
        f"  {a.format(m=f'i / {depth}', d=f'i % {depth}')} = in[i / {depth} * n + k0 + i % {depth}];",
        f"for (int i = t; i < {width * depth}; i += 256)",
        f"  Bs[i / {width}][i % {width}] = in[(k0 + i / {width}) * n + i % {width}];",
        "__syncthreads();",
        k.loop("d", depth) + " {",
        f"  float a[{rows}], b[{columns}];",
        f"  for (int i = 0; i < {rows}; ++i) a[i] = {a.format(m=f'y * {rows} + i', d='d')};",
        f"  for (int j = 0; j < {columns}; ++j) b[j] = Bs[d][{column}];",
        f"  for (int i = 0; i < {rows}; ++i)",
        f"    for (int j = 0; j < {columns}; ++j) c[i][j] += a[i] * b[j];",
        "}",
        "__syncthreads();",
        "}",
        f"for (int i = 0; i < {rows}; ++i)",
        f"  for (int j = 0; j < {columns}; ++j) out[(y * {rows} + i) * n + {column}] = c[i][j];",
    )


def _structs(k: _Writer) -> None:
    fields = "abcdef"[: k.pick(2, 3, 4, 4, 6)]
    alignment = k.pick("", "", "", "__align__(8) ", "__align__(16) ")
    item = f"Item_{k.name}"
    k.before.append(f"struct {alignment}{item} {{ {k.pick('float', 'float', 'int')} {', '.join(fields)}; }};")
    k.write(f"__shared__ {item} items[{k.threads}];")
    if k.pick(True, False):
        k.write(f"items[t] = reinterpret_cast<const {item}*>(in)[t];")
    else:
        k.write(*(f"items[t].{field} = in[{number} * n + t];" for number, field in enumerate(fields)))
    other = k.pick(f"(t + 1) % {k.threads}", "t ^ 1", f"{k.threads - 1} - t", "t / 2")
    used = sorted(k.random.sample(fields, k.random.randint(1, len(fields))))
    k.write("__syncthreads();")
    if k.pick(True, False):
        k.write(f"const {item} item = items[{other}];", f"out[t] = {' * '.join(f'item.{each}' for each in used)};")
    else:
        k.write(*(f"const float {field} = items[{other}].{field};" for field in used))
        k.write(f"out[t] = {' * '.join(used)};")


def _vectors(k: _Writer) -> None:
    vector = k.pick("float4", "float4", "float2", "int4", "int2", "double2")
    fields = "xyzw"[: int(vector[-1])]
    stride = k.pick(1, 1, 1, 2, 3)
    if k.pick(True, False):
        k.write(f"__shared__ {vector} points[{k.threads * stride}];")
    else:
        k.write(f"extern __shared__ float4 pool_{k.name}[];", f"auto* points = ({vector}*)pool_{k.name};")
    used = sorted(k.random.sample(fields, k.random.randint(1, len(fields))))
    k.write(f"points[t * {stride}] = reinterpret_cast<const {vector}*>(in)[t];", "__syncthreads();")
    other = f"points[({k.pick('t ^ 1', 't ^ 16', 't / 4')}) * {stride}]"
    product = " * ".join(f"p.{field}" for field in used)
    if k.pick(True, False, False):
        k.before.append(f"__device__ float weigh_{k.name}({vector} p) {{ return {product}; }}")
        k.write(f"out[t] = weigh_{k.name}({other});")
    else:
        k.write(f"const {vector} p = {other};", f"out[t] = {product};")


def _blocked(k: _Writer) -> None:
    """Each thread owns a run of elements, as in a block-wide sort or scan."""
    scalar, items = k.scalar(), k.pick(2, 3, 4, 4, 8, 16)
    stride = items + k.pick(0, 0, 0, 1, 2, 4)
    length = k.threads * stride
    k.shared(scalar, "run", length)
    element = f"run[t * {stride} + e]"
    if k.pick(True, False):
        value = k.pick(*["in[e * n + t]"] * 3, "e * n + t < 200 * pitch ? in[e * n + t] : 0.f", "in[e] / in[t]")
        k.write(k.loop("e", items), f"  {element} = {scalar.made_from(value)};")
        k.drain(scalar, "run", length)
        return
    k.fill(scalar, "run", length)
    if scalar in WORDS and k.pick(True, False, False):
        k.write(k.loop("e", items, start=1), f"  {element} += run[t * {stride} + e - 1];")
        k.drain(scalar, "run", length)
        return
    term = k.pick("{}", "{}", "in[e] * {}", "__expf({})", "sqrtf({})").format(scalar.read(element))
    guard = k.pick("", "", "", f"if (t * {items} + e < n * 4) ")
    k.write("float sum = 0;", k.loop("e", items), f"  {guard}sum += {term};", "out[t] = sum;")


def _strided_runs(k: _Writer) -> None:
    """Each thread copies runs of elements, in a loop that strides over a tile."""
    scalar, items, trips = k.pick(*WORDS), k.pick(2, 4), k.pick(1, 2, 4)
    length = k.threads * trips * items
    k.shared(scalar, "tile", length)
    if k.pick(True, False, False):
        k.write(f"for (int i = t; i < {k.threads * trips}; i += {k.pick(k.threads, 'blockDim.x')}) {{")
    else:
        k.write(k.loop("r", trips) + " {", f"const int i = r * {k.threads} + t;")
    k.write(f"  for (int e = 0; e < {items}; ++e) tile[{items} * i + e] = in[e * n + i];", "}")
    k.drain(scalar, "tile", length)


def _rows(k: _Writer) -> None:
    """Each thread goes along a row, whose pitch or length may be known only at run time."""
    scalar, length = k.pick(*WORDS, SMALL[0]), k.pick(4, 8, 16, 32)
    k.threads = k.pick(32, 64)
    k.arguments = {"n": length, "pitch": length + k.pick(0, 0, 1, 4)}
    size = k.threads * k.arguments["pitch"]
    k.shared(scalar, "rows", size)
    k.fill(scalar, "rows", size)
    pitch = k.pick("pitch", k.arguments["pitch"])
    if k.pick(True, False):
        k.write(f"const {scalar.name}* row = rows + t * {pitch};")
        element = "row[c]"
    else:
        element = f"rows[t * {pitch} + c]"
    k.write("float sum = 0;", k.loop("c", k.pick("n", length, length)))
    k.write(f"  sum += in[c] * {scalar.read(element)};", "out[t] = sum;")


def _reloads(k: _Writer) -> None:
    scalar, stride = k.pick(*WORDS), k.pick(1, 1, 2, 3, 4)
    length = k.threads * stride
    k.shared(scalar, "kept", length)
    k.fill(scalar, "kept", length)
    k.write("float sum = 0;", k.loop("i", k.pick(8, 32, "n")))
    if k.pick(True, False):
        k.write(f"  sum = sum * in[i] + kept[t * {stride}];", "out[t] = sum;")
    else:
        k.write(f"  kept[t * {stride}] += in[i * n + t];")
        k.drain(scalar, "kept", length)


def _stencil(k: _Writer) -> None:
    scalar, radius, outputs = k.scalar(), k.pick(1, 2, 3, 4), k.pick(1, 1, 2, 4)
    length = k.threads * outputs + 2 * radius
    k.shared(scalar, "line", length)
    k.fill(scalar, "line", length)
    k.write(
        k.loop("j", outputs) + " {",
        "float sum = 0;",
        k.loop("r", radius + 1, start=-radius),
        f"  sum += in[r + {radius}] * {scalar.read(f'line[t * {outputs} + j + {radius} + r]')};",
        f"out[t * {outputs} + j] = sum;",
        "}",
    )


def _butterflies(k: _Writer) -> None:
    """A bitonic merge, or the stages of an FFT."""
    length = 2 * k.threads
    k.shared(FLOAT, "keys", length)
    k.fill(FLOAT, "keys", length)
    k.write(
        f"for (int span = {k.pick(k.threads, 'blockDim.x')}; span > 0; span >>= 1) {{",
        f"  const int i = {k.pick('2 * t - (t & (span - 1))', 't / span * 2 * span + t % span')};",
        "  const float a = keys[i];",
        "  const float b = keys[i + span];",
    )
    if k.pick(True, False):
        k.write("  keys[i] = a + b;", "  keys[i + span] = a - b;")
    else:
        k.write("  if (a > b) {", "    keys[i] = b;", "    keys[i + span] = a;", "  }")
    k.write("  __syncthreads();", "}")
    k.drain(FLOAT, "keys", length)


def _interleaved(k: _Writer) -> None:
    """Channels of pixels, or complex numbers, in two arrays that are filled together or in turn."""
    scalar, channels = k.scalar(), k.pick(2, 2, 3, 4)
    if k.pick(True, False, False):
        k.write(f"__shared__ float scale[{k.pick(1, 3, 4)}];", "if (t == 0) scale[0] = in[n];")
        factor = "scale[0] * "
    else:
        factor = ""
    k.shared(scalar, "left", k.threads * channels)
    k.shared(scalar, "right", k.threads * channels)
    stores = [
        (c, f"{name}[{channels} * t + {c}] = {scalar.made_from(f'in[{c + 4 * side} * n + t]')};")
        for side, name in enumerate(("left", "right"))
        for c in range(channels)
    ]
    k.write(*(line for _, line in (sorted(stores) if k.pick(True, False) else stores)))
    k.write("__syncthreads();", f"const int u = {k.threads - 1} - t;", "float sum = 0;")
    k.write(k.pick("{", "{", "if (t < n) {"))
    for c in range(channels):
        left, right = (scalar.read(f"{name}[{channels} * u + {c}]") for name in ("left", "right"))
        k.write(f"  sum += {left} * {right};")
    k.write("}", f"out[t] = {factor}sum;")


FAMILIES: list[Callable[[_Writer], None]] = [
    _transpose,
    _reduction,
    _scan,
    _gemm,
    _structs,
    _vectors,
    _blocked,
    _strided_runs,
    _rows,
    _reloads,
    _stencil,
    _butterflies,
    _interleaved,
]


def generate(seed: int) -> Kernel:
    writer, family = _Writer(seed), FAMILIES[seed % len(FAMILIES)]
    family(writer)
    lines = [
        *writer.before,
        f'extern "C" __global__ void {writer.name}(const float* in, float* out, int n, int pitch) {{',
        "const int t = threadIdx.x;",
        *writer.body,
        "}\n",
    ]
    block = writer.block or (writer.threads,)
    return Kernel(writer.name, family.__name__.lstrip("_"), "\n".join(lines), block, writer.arguments)
