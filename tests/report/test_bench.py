import re
from collections import Counter

import pytest

from swizzle_docs import analyze
from swizzle_docs.formats.names import MENU, op_named
from swizzle_docs.report.code.bench import instruction_type
from tests.helpers import EXAMPLES, run, tile, tool

MATRIX_OPS = [name for name in MENU["PTX"] if "matrix" in name]
WIDTHS = {1: "u8", 2: "u16", 4: "u32", 8: "v2.u32", 16: "v4.u32"}


def test_each_instruction_keeps_its_width_in_the_ptx(tmp_path):
    plain = [{"op": op, "vector": width, "pattern": "column"} for op in ("load", "store") for width in WIDTHS]
    accesses = [*plain, *({"op": op, "name": '"\\ %s 矩阵'} for op in MATRIX_OPS)]
    accesses += [{"op": op, "vector": 16, "pattern": "row"} for op in ("cp.async", "cp.async.cg")]
    (tmp_path / "bench.cu").write_text(
        analyze(tile("char", 32, 128, (3, 4, 3), accesses=accesses)).export("bench")
    )
    run(tool("nvcc"), "-O2", "-std=c++17", "-arch=sm_90", "--keep", "-c", "bench.cu", cwd=tmp_path)
    kernels = (tmp_path / "bench.ptx").read_text().split(".entry ")[1:]
    found = [
        Counter(re.findall(r"\b(?:(?:ld|st)(?:\.volatile|matrix)|cp\.async\.c[ag])\S+", kernel))
        for kernel in kernels
    ]
    expected = [f"{op}.volatile.shared.{kind}" for op in ("ld", "st") for kind in WIDTHS.values()]
    expected += ["cp.async.ca.shared.global", "cp.async.cg.shared.global"]
    expected += [op.replace(".", ".sync.aligned.m8n8.", 1) + ".shared.b16" for op in MATRIX_OPS]
    assert sorted(tuple(each.items()) for each in found) == sorted(((name, 8),) for name in expected)


@pytest.mark.parametrize(
    ("cached", "bypassing"),
    [
        ("cp.async.ca.shared.global", "cp.async.cg.shared.global"),
        ("SM80_CP_ASYNC_CACHEALWAYS", "SM80_CP_ASYNC_CACHEGLOBAL"),
        ("LDGSTS.E.128", "LDGSTS.E.BYPASS.128"),
    ],
)
def test_a_copy_that_bypasses_l1_is_issued_as_one_in_every_spelling(cached, bypassing):
    assert instruction_type(op_named(cached), 16) == "AsyncCopy<16>"
    assert instruction_type(op_named(bypassing), 16) == "AsyncCopyBypassingL1"


def test_the_program_links_and_reports_on_its_gpu_or_says_that_it_has_none(tmp_path):
    source = analyze(EXAMPLES / "gemm-64x64.yaml").export("bench")
    assert re.findall(r"kAccess\d, ([\d.]+), ([\d.]+)\);", source) == [("4.0000", "4.0000"), ("32.0000", "4.0000")]
    (tmp_path / "bench.cu").write_text(source)
    run(tool("nvcc"), "-O2", "-std=c++17", "-arch=sm_75", "bench.cu", "-o", "bench", cwd=tmp_path)
    done = run(tmp_path / "bench", check=False)
    if done.stdout:
        assert (done.returncode, done.stdout.count("values right")) == (0, 4), done.stdout
    else:
        assert (done.returncode, done.stderr[:6]) == (2, "CUDA: ")
