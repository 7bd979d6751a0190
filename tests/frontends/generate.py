"""Seeded kernels. Their arithmetic is always defined in C, and their indices always inside their arrays."""

import random

TYPES = ["int", "int", "unsigned", "short", "unsigned char", "long long", "uint64_t", "int8_t", "bool"]
SHARED = """\
#define WRAP(i, n) ((unsigned)(i) % (n))
#define SQUARE(a) (a) * (a)
namespace lib {
constexpr int WIDE = 1 << 4;
enum { FEW = 3, MORE };
struct Cell { char tag; float value; short pair[2]; };
struct Span { int first, step = 2; __device__ int at(int i) const { return first + i * step; } };
template <class T, int Step = 3> __device__ T scaled(T a) { return T(a * Step); }
__device__ int pick(int a, int b) {
  if (a & 1) return b;
  for (int i = 0; i < 3; ++i) if (b % 4 == i) return i;
  return a;
}
__device__ void bump(int& a, int* b) { a += 3; if (a % 3 == 0) return; *b ^= a; }
}
using namespace lib;
"""


class Kernel:
    """With `blind`, it also uses its argument n, and so cannot be followed everywhere."""

    def __init__(self, seed, blind=False):
        self.random, self.blind, self.count = random.Random(seed), blind, 0
        self.block = self.random.choice([(32,), (48,), (16, 4), (8, 4, 2), (7, 5)])
        self.name = f"k{seed}"
        head = [
            f"__global__ void {self.name}(int n) {{",
            "__shared__ alignas(16) float flat[256], grid[4][8][WIDE];",
            "__shared__ Cell cells[40];",
            "int a = threadIdx.x, b = threadIdx.y + 2 * threadIdx.z, list[4] = {5, a};",
            "float sink = 0, *p = flat + a; float4 wide;",
        ]
        self.source = "\n".join([*head, *self.block_of(["a", "b"], 3, False, 9), "}\n"])

    def expr(self, names, depth=3):
        pick = self.random.choice
        if not depth or self.random.random() < 0.15:
            usual = [
                "threadIdx.x",
                "blockDim.x",
                "MORE",
                "lib::WIDE",
                "7",
                "33u",
                "0x1fLL",
                "sizeof(Cell)",
                "list[1]",
            ]
            return pick([*names, *names, *usual, *["n"] * self.blind])
        x, y, z = (self.expr(names, depth - 1) for _ in range(3))
        sign = pick(["+", "-", "*", "&", "|", "^", "<", ">", "<=", "==", "!=", "&&", "||"])
        return pick(
            [
                *[f"({x}) {sign} ({y})", f"({x} {sign} {y})", f"{x} {pick('+-*')} {y}"] * 2,
                f"({x}) {pick('/%')} ((({y}) & 7) + 1)",
                f"(({x}) {pick(['<<', '>>'])} (({y}) & 7))",
                f"({x} ? {y} : {z})",
                f"({pick(TYPES)})({x})",
                f"static_cast<{pick(TYPES)}>({x})",
                f"{pick('~!-')}({x})",
                f"({pick(names)} < {pick(names)} >> 1)",
                f"SQUARE({x})",
                f"{pick(['pick', 'lib::pick'])}({x}, {y})",
                f"{pick(['min', 'max'])}((int)({x}), (int)({y}))",
                f"(scaled{pick(['', '<int, 5>'])}({x}))",
                f"Span{{int({x})}}.at({y})",
                f"list[({x}) & 3]",
            ]
        )

    def access(self, names):
        x, y = self.expr(names), self.expr(names, 2)
        place = self.random.choice(
            [
                f"flat[WRAP({x}, 256)]",
                f"grid[({y}) & 3][a % 8u][WRAP({x}, WIDE)]",
                f"(&grid[1][0][0])[WRAP({x}, 300)]",
                f"*(flat + WRAP({x}, 128) + WRAP({y}, 128))",
                f"p[WRAP({x}, 64)]",
                f"cells[WRAP({x}, 40)].value",
                f"(cells + WRAP({x}, 40))->pair[({y}) & 1]",
                f"((unsigned char*)flat)[WRAP({x}, 1024)]",
                f"reinterpret_cast<float2*>(grid)[WRAP({x}, 256)].y",
            ]
        )
        wide = f"reinterpret_cast<float4*>(flat)[WRAP({x}, 64)]"
        return self.random.choice([f"{place} = 1;", f"sink += {place};", f"{place} += 2;", f"wide = {wide};"])

    def block_of(self, names, depth, looping, size=3):
        lines, pick = [], self.random.choice
        for _ in range(size):
            self.count += 1
            new, x, own = f"v{self.count}", self.expr(names, 2), [name for name in names if name[0] != "i"]

            def inner(names=names, looping=looping):
                return self.block_of(names, depth - 1, looping)

            kind = self.random.randrange(15 if depth else 9)
            if kind < 3:
                lines.append(self.access(names))
            elif kind == 3:
                lines.append(f"{pick([*TYPES[:-1], 'auto'])} {new} = 0 + ({x});")
                names = [*names, new]
            elif kind == 4:
                lines.append(f"{pick([*own, 'list[1]', 'list[3]'])} {pick(['=', '+=', '^=', '*=', '-='])} {x};")
            elif kind == 5:
                lines.append(pick([f"{pick(own)}++;", "bump(a, &b);", "bump(list[1], &a);"]))
            elif kind == 6:
                lines.append(f"p = &flat[WRAP({x}, 192)];")
            elif kind == 7:
                lines.append(f"if (({x}) % 5 == 1) {pick(['break', 'continue']) if looping else 'return'};")
            elif kind == 8:
                lines.append(f"{{ float& one = flat[WRAP({x}, 256)]; one = 3; }}")
            elif kind < 11:
                lines += [f"if (({x}) & 2) {{", *inner(), *pick([["} else {", *inner()], []]), "}"]
            elif kind < 14:
                i, bound = f"i{self.count}", pick(["3", "FEW", f"(({x}) & 3)"])
                start = pick(
                    [f"for (int {i} = 0; {i} < {bound}; ++{i}) {{", f"int {i} = 0; while ({i}++ < {bound}) {{"]
                )
                lines += [start, *inner(pick([names, [*names, i]]), True), "}"]
            else:
                cases = ["case 0: {", *inner(), "} case 1: {", *inner(), "} break;", "default: {", *inner(), "}"]
                lines += [f"switch (({x}) & 3) {{", *cases, "}"]
        return lines


def transposing(seed):
    """A block writes a tile along its rows and reads it another way, in one of the styles that people use."""
    pick = random.Random(seed).choice
    kind, rows, cols = pick(["float", "short", "double", "float2"]), pick([32, 64]), pick([32, 64])
    styles = [
        (f"tile[{rows}][{cols}]", "tile[{}][{}]"),
        (f"tile[2][{rows}][{cols} / 2 * 2]", "tile[1][{}][{}]"),
        (f"tile[{rows} * {cols}]", f"tile[({{}}) * {cols} + {{}}]"),
        (f"tile[{rows} * {cols}]", f"*(tile + ({{}}) * {cols} + ({{}}))"),
        (f"tile[{rows} * {cols}]; auto* own = tile", f"own[({{}}) * {cols} + {{}}]"),
        (f"tile[{rows}][{cols}]", "AT(tile, {}, {})"),
    ]
    declared, at = pick(styles[2:] if (kind, rows, cols) in (("double", 64, 64), ("float2", 64, 64)) else styles)
    reading = pick([(f"i % {rows}", f"i / {rows}"), (f"i * 2 % {rows}", f"i / 16 % {cols}")])
    return f"""\
#define AT(array, r, c) array[r][c]
// Its comment.
__global__ void k(const {kind}* in, {kind}* out) {{
  __shared__ {kind} {declared};
  for (int i = threadIdx.x; i < {rows * cols}; i += 256) {at.format(f"i / {cols}", f"i % {cols}")} = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < {rows * cols}; i += 256) out[i] = {at.format(*reading)};
}}
"""
