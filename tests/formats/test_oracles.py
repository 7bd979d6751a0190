"""Pasted layouts, copies and exports against the real CuTe, in C++ and in its DSL, and the real Triton."""

import contextlib
import functools
import itertools
import random

import numpy as np
import pytest

from swizzle_docs import ExampleError, analyze
from swizzle_docs.analysis import load
from swizzle_docs.model import IDLE
from tests import generate
from tests.helpers import attempt, cute_headers, oracle, run, tile, tool, write

pytestmark = pytest.mark.heavy

TYPES = {8: ("int8", "Int8", "int8_t"), 16: ("half", "Float16", "half_t"), 32: ("float", "Float32", "float")}
ATOMS = [f"{major}_{mode}" for major in ("K", "MN") for mode in ("INTER", "SW32", "SW64", "SW128")]


def nested(rng, size):
    parts = [part for part in (2, 3, 4, 8) if size % part == 0 and part < size]
    return (part := rng.choice(parts), nested(rng, size // part)) if parts and rng.random() < 0.6 else size


def like(shape, leaves):
    return next(leaves) if isinstance(shape, int) else tuple(like(part, leaves) for part in shape)


def leaves_of(shape):
    return [shape] if isinstance(shape, int) else [leaf for part in shape for leaf in leaves_of(part)]


def cpp(value, kind="Shape"):
    return f"Int<{value}>" if isinstance(value, int) else f"{kind}<{', '.join(cpp(each, kind) for each in value)}>"


def cute_case(seed):
    """One layout in the DSL and in C++, an element's bits, some places in it, and whether it is on bytes."""
    rng = random.Random(seed)
    bits, on_bytes = rng.choice([*TYPES]), seed % 3 == 0
    if on_bytes:
        kind = rng.choice(ATOMS)
        wide = int(kind.partition("SW")[2] or 16) * 8 // bits
        sizes = [8, wide] if kind[0] == "K" else [wide, 8]
        dsl = f"warpgroup.make_smem_layout_atom(warpgroup.SmemLayoutAtomKind.{kind}, cutlass.{TYPES[bits][1]})"
        source = f"GMMA::Layout_{kind}_Atom<{TYPES[bits][2]}>{{}}"
    else:
        swizzled = rng.random() < 0.7
        sizes = [
            rng.choice([8, 16] if swizzled else [3, 8, 12]),
            rng.choice([16, 32, 64] if swizzled else [5, 8, 24]),
        ]
        shape, step, strides = tuple(nested(rng, size) for size in sizes), 1, {}
        leaves = leaves_of(shape)
        for at in rng.sample(range(len(leaves)), len(leaves)):
            strides[at], step = step, step * leaves[at] + (not swizzled and rng.random() < 0.3)
        stride = like(shape, map(strides.get, range(len(leaves))))
        dsl, source = (
            f"cute.make_layout({shape}, stride={stride})",
            f"Layout<{cpp(shape)}, {cpp(stride, 'Stride')}>{{}}",
        )
        if swizzled:
            b, m, s = (count := rng.randint(1, 2)), rng.randint(0, 2), rng.choice([count, 3, -3])
            dsl = f"cute.make_composed_layout(cute.make_swizzle({b}, {m}, {s}), 0, {dsl})"
            source = f"composition(Swizzle<{b}, {m}, {s}>{{}}, {source})"
    if rng.random() < 0.75:
        sizes = [size * rng.choice([1, 2, 3, 4]) for size in sizes]
        whole = (*sizes, *rng.choice([[], [2], [3]]))
        order = tuple(rng.sample(range(len(whole)), len(whole)))
        dsl = f"cute.tile_to_shape({dsl}, {whole}, order={order})"
        source = f"tile_to_shape({source}, {cpp(whole)}{{}}, {cpp(order, 'Step')}{{}})"
    else:
        whole = tuple(sizes)
    if (
        len(whole) == 2
        and not any(size & size - 1 for size in sizes)
        and (on_bytes or swizzled)
        and rng.random() < 0.5
    ):  # its transpose
        dsl = f"cute.composition({dsl}, cute.make_layout({whole[::-1]}, stride=({whole[0]}, 1)))"
        source = f"composition({source}, make_layout({cpp(whole[::-1])}{{}}, GenRowMajor{{}}))"
        sizes = sizes[::-1]
    places = [(rng.randrange(sizes[0]), rng.randrange(sizes[1]), *[0] * (len(whole) - 2)) for _ in range(60)]
    return dsl, source, bits, places, on_bytes


def offsets_at(places, bits, text, **keys):
    grid = analyze({"dtype": TYPES[bits][0], "layout": text, "accesses": [{"offset": 0}], **keys}).offsets
    return [int(grid[place[:2]]) for place in places]


def test_layouts_of_the_cute_dsl_as_written_and_as_printed(tmp_path):
    cases = [*map(cute_case, range(150))]
    lines = [f"layout({dsl}, {on_bytes * bits // 8}, {places})" for dsl, _, bits, places, on_bytes in cases]
    for (dsl, _, bits, places, on_bytes), answer in zip(
        cases, oracle("cute_dsl.py", lines, tmp_path), strict=True
    ):
        assert offsets_at(places, bits, dsl) == answer["offsets"], dsl
        assert offsets_at(places, bits, answer["printed"], unit="bytes" if on_bytes else None) == answer["offsets"]


def test_layouts_of_cute_in_cpp_as_written_and_as_printed(tmp_path):
    cases, body = [*map(cute_case, range(1000, 1040))], ""
    for _, source, _, places, on_bytes in cases:
        moved = "as_position_independent_swizzle_layout(l)" if on_bytes else "l"
        calls = "".join(f'printf(" %d", int(m{place}));' for place in places)
        body += f'{{ auto l = {source}; print(l); printf("|"); auto m = {moved}; {calls} printf("\\n"); }}\n'
    write(tmp_path, {"a.cpp": f"#include <cute/tensor.hpp>\nusing namespace cute;\nint main() {{\n{body}}}"})
    run(tool("nvcc"), "-std=c++17", "-w", "-I", cute_headers(), "a.cpp", "-o", "a", cwd=tmp_path)
    for (_, source, bits, places, _), line in zip(cases, run(tmp_path / "a").stdout.splitlines(), strict=True):
        printed, offsets = line.split("|")
        for text in (source, printed, f"using Smem = decltype({source});"):
            assert offsets_at(places, bits, text) == [*map(int, offsets.split())], text


def instructions(data):
    """Each as its lanes' elements, in no order."""
    analysis = load.from_data(data)
    lanes = analysis.accesses[0].lanes.tolist()
    return sorted([analysis.tile.coordinates(index) for index in row if index != IDLE] for row in lanes)


def test_tiled_copies_give_the_lanes_that_the_dsl_partitions(tmp_path):
    cases = []
    for seed in range(12):
        rng = random.Random(seed)
        bits, width, across = rng.choice([16, 32]), rng.choice([32, 64, 128]), rng.choice([2, 4, 8])
        high, vector, order = rng.choice([32, 64]) // across, width // bits, rng.choice([1, -1])
        op = f"cute.nvgpu.CopyUniversalOp(), cutlass.{TYPES[bits][1]}"
        atom = f"cute.make_copy_atom({op}, num_bits_per_copy={width})"
        threads = f"cute.make_ordered_layout({(high, across)[::order]}, order={(1, 0)[:: rng.choice([1, -1])]})"
        values = f"cute.make_ordered_layout({(rng.choice([1, 2]), vector)[::order]}, order={(1, 0)[::order]})"
        keys = {"dtype": TYPES[bits][0], "major": "row" if order == 1 else "column"}
        cases.append((f"cute.make_tiled_copy_tv({atom}, {threads}, {values})", "D", 32, keys))
    op = "warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16))"
    mma = f"cute.make_tiled_mma({op}, (2, 1, 1), (32, 16, 16))"
    for operand, count, trans in itertools.product("ABC", (1, 2, 4), (False, True)):
        op = f"warp.{'St' if operand == 'C' else 'Ld'}Matrix8x8x16bOp({trans}, {count})"
        tiled = f"cute.make_tiled_copy_{operand}(cute.make_copy_atom({op}, cutlass.Float16), {mma})"
        keys = {"dtype": "half", "major": "column" if trans else "row"}
        cases.append((tiled, "D" if operand == "C" else "S", 8 * count, keys))
    atom = "cute.make_copy_atom(warp.StMatrix8x8x16bOp(False, 4), cutlass.Float16)"
    cases.append((f"cute.make_tiled_copy_C_atom({atom}, {mma})", "D", 32, {"dtype": "half"}))  # its tiler reorders
    lines = [f"copy({source}, (64, 64), '{side}')" for source, side, _, _ in cases]
    for (source, _, lanes, keys), answer in zip(cases, oracle("cute_dsl.py", lines, tmp_path), strict=True):
        starts = np.array(answer["starts"])
        wanted = starts.reshape(-1, 32, *starts.shape[1:])[:, :lanes].transpose(0, 2, 1, 3).reshape(-1, lanes, 2)
        wanted = sorted([*map(tuple, row)] for row in wanted.tolist())
        data = keys | {"shape": [64, 64], "accesses": [{"copy": answer["printed"]}]}
        assert instructions(data) == wanted, source
        # The same from the layout of addresses, with the instruction named.
        access = load.from_data(data).accesses[0].access
        tiler = answer["printed"].splitlines()[1].partition(":")[2]
        given = {
            "op": access.op.name,
            "vector": access.vector,
            "copy": {"tiler": tiler, "tv": answer["addresses"]},
        }
        assert instructions(data | {"accesses": [given]}) == wanted, source


def held(data):
    """Each lane's elements, in the order of its registers."""
    analysis = load.from_data(data)
    each = analysis.accesses[0]
    return [
        [[*analysis.tile.coordinates(index + n)] for index in lane for n in range(each.access.vector)]
        for lane in each.lanes.T.tolist()
    ]


def test_mma_fragments_are_those_of_the_dsl(tmp_path):
    cases = [
        (k, operand, {"A": (16, k), "B": (8, k), "C": (16, 8)}[operand]) for k in (8, 16) for operand in "ABC"
    ]
    op = "warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, {}))"
    lines = [f"fragment({op.format(k)}, '{operand}', {shape})" for k, operand, shape in cases]
    for (k, operand, shape), answer in zip(cases, oracle("cute_dsl.py", lines, tmp_path), strict=True):
        assert held(tile("half", *shape, accesses=[{"pattern": f"mma.m16n8k{k}.{operand}"}])) == answer


def spanned(bases):
    places = np.zeros((1, 2), int)
    for base in bases:
        places = np.concatenate([places, places ^ np.array(base)])
    return places


def test_fragments_are_those_of_triton(tmp_path):
    cases = []
    mma = "gl.NVMMADistributedLayout([2, 0], [1, 1], [16, 8])"
    mfma = "gl.amd.AMDMFMALayout(4, [{0}, {0}, {1}], False, [1, 1])"
    shapes = [("mma", 16, 8, 256 // bits, bits, 32 // bits, mma) for bits in (8, 16, 32)]
    sizes = [
        (16, 4, 32),
        (32, 2, 32),
        (16, 16, 16),
        (32, 8, 16),
        (16, 32, 16),
        (32, 16, 16),
        (16, 32, 8),
        (32, 16, 8),
    ]
    shapes += [("mfma", m, m, k, bits, m * k // 64, mfma.format(m, k)) for m, k, bits in sizes]
    for family, m, n, k, bits, width, parent in shapes:
        gpu = "nvidia" if family == "mma" else "gfx950"
        for operand, shape in (("a", [m, k]), ("b.trans", [k, n]), ("c", [m, n])):
            source = parent if operand == "c" else f"gl.DotOperandLayout({int(operand != 'a')}, {parent}, {width})"
            access = {"pattern": f"{family}.m{m}n{n}k{k}.{operand}"}
            cases.append(
                (tile(TYPES[bits][0], *shape, gpu=gpu, accesses=[access]), f"layout = {source}", shape, bits)
            )
    answers = oracle("triton_layouts.py", [case[1:] for case in cases], tmp_path)
    for (data, *_), answer in zip(cases, answers, strict=True):
        assert held(data) == (spanned(answer["lanes"])[:, None] ^ spanned(answer["registers"])).tolist(), data


def tritons_offsets(answer, shape):
    places, grid = spanned(answer["bases"]), np.full(shape, -1)
    ranks = np.arange(len(places))
    grid[places[:, 0], places[:, 1]] = ranks + sum(ranks // interval * pad for interval, pad in answer["pairs"])
    return grid


def triton_case(seed):
    rng = random.Random(seed)
    bits, order = rng.choice([*TYPES]), rng.choice([[1, 0], [0, 1]])
    shape = [1 << rng.randint(1, 6), 1 << rng.randint(1, 6)]
    bases = [[0, 1 << n] for n in range(shape[1].bit_length() - 1)] + [
        [1 << n, 0] for n in range(shape[0].bit_length() - 1)
    ]
    rng.shuffle(bases)
    for a, b in (rng.sample(range(len(bases)), 2) for _ in range(rng.randrange(6))):
        bases[a] = [x ^ y for x, y in zip(bases[a], bases[b], strict=True)] if seed % 5 == 2 else bases[a]
    pairs = [[1 << n, 1 << rng.randint(0, 3)] for n in sorted(rng.sample(range(1, 8), rng.randint(1, 2)))]
    if seed % 5 == 0:
        numbers = [rng.choice([1, 2, 4, 8]), rng.choice([1, 2, 3, 4]), rng.choice([1, 2, 3, 4, 8, 16])]
        source = "gl.SwizzledSharedLayout({}, {}, {}, {})".format(*numbers, order)
    elif seed % 5 == 1:
        flipped, shape = order == [0, 1], [rng.choice([8, 64, 256, 512, 1024]), rng.choice([128, 256, 512])]
        shape = shape[:: -1 if flipped else 1]
        source = f"gl.NVMMASharedLayout({rng.choice([0, 32, 64, 128])}, {bits}, transposed={flipped})"
        if rng.random() < 0.3:
            shape = [1 << rng.randint(2, 7), 1 << rng.randint(2, 7)]
            source = f"gl.NVMMASharedLayout.get_default_for({shape}, gl.int{bits}, {flipped})"
    elif seed % 5 == 2:
        source = f"gl.SharedLinearLayout({bases})"
    elif seed % 5 == 3:
        source = f"gl.PaddedSharedLayout({pairs}, {bases}, [], {shape})"
    else:
        source = f"gl.PaddedSharedLayout.with_identity_for({pairs}, {shape}, {order})"
    return f"layout = {source}", shape, bits


def test_layouts_of_triton_in_gluon_and_in_its_ir(tmp_path):
    cases = [*map(triton_case, range(300))]
    for (source, shape, bits), answer in zip(cases, oracle("triton_layouts.py", cases, tmp_path), strict=True):
        head, wanted = f"dtype: {TYPES[bits][0]}\naccesses: [{{offset: 0}}]\n", tritons_offsets(answer, shape)
        texts = [f"shape: {shape}\nswizzle: {each}" for each in (source, answer["repr"], answer["attribute"])]
        for text in (*texts, f"layout: {answer['type']}"):
            assert (load.from_bytes((head + text).encode(), "a.yaml").layout.grid == wanted).all(), text


@functools.cache
def exports():
    found = []
    for seed in range(1500):
        data = generate.example(seed) | {"accesses": [{"offset": 0}]}
        data["shape"] = [1 << size.bit_length() - 1 for size in data["shape"]]
        if seed % 4 == 0 and (plain := attempt(data := data | {"swizzle": None})) and plain.offsets.size > 4:
            bases = [1 << n for n in range(plain.offsets.size.bit_length() - 1)]
            data["swizzle"] = {
                "bases": random.Random(seed).sample([base ^ base >> 2 for base in bases], len(bases))
            }
        if (result := attempt(data)) and result.offsets.size > 1:
            with contextlib.suppress(ExampleError):
                found.append((result.export("triton"), result.offsets, data))
    return found


def test_triton_computes_what_we_export(tmp_path):
    cases = [(source, [*offsets.shape], 16) for source, offsets, _ in exports()]
    for (source, offsets, data), answer in zip(
        exports(), oracle("triton_layouts.py", cases, tmp_path), strict=True
    ):
        assert (tritons_offsets(answer, offsets.shape) == offsets).all(), (data, source)
    for kind in ("Swizzled", "NVMMA", "Padded", "SharedLinear"):
        assert sum(f"gl.{kind}" in source for source, _, _ in cases) >= 5, kind
