"""Which GPU a file is counted for, and which branch of an #if its compiler would take."""

import pytest

from swizzle_docs.report.record import to_json
from tests.frontends.answers import counts, notes
from tests.frontends.host import read

COLUMN = "__global__ void k() { __shared__ float s[2048]; s[threadIdx.x * 32] = 0; }\n"


def either(condition):
    """1 wavefront if the condition holds, and otherwise 32."""
    return f"#if {condition}\ns[t] = 0;\n#else\ns[t * 32] = 0;\n#endif"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("k.hip", COLUMN),
        ("k.cpp", f"#include <hip/hip_runtime.h>\n{COLUMN}"),
        ("k.cu", f'#include "hip/hip_fp16.h"\n{COLUMN}'),
        ("k.cu", COLUMN.replace("threadIdx.x", "hipThreadIdx_x")),
        ("k.cu", f"{COLUMN}void go() {{ hipLaunchKernelGGL(k, 1, 64, 0, 0); }}"),
    ],
)
def test_hip_is_counted_for_amd_with_no_note(tmp_path, name, source):
    result = to_json(read(tmp_path, source, name, block=64))
    assert (result["gpu"], counts(result, "wavefronts", "instructions"), result["notes"]) == (
        "gfx942",
        [(64, 1)],
        [],
    )
    assert read(tmp_path, source, name, block=64, gpu="gfx950").gpu.key == "gfx950"


@pytest.mark.parametrize(
    "before", ["#ifdef __HIPCC__\n#include <hip/hip_runtime.h>\n#endif", "// Ported from hipLaunchKernelGGL."]
)
def test_cuda_that_only_mentions_hip_is_counted_for_nvidia(tmp_path, before):
    result = to_json(read(tmp_path, f"{before}\n{COLUMN}", block=64))
    assert (result["gpu"], counts(result, "wavefronts", "instructions")) == ("nvidia", [(32, 2)])


@pytest.mark.parametrize(
    ("gpu", "number"),
    [
        ("sm_75", 750),
        ("sm_90a", 900),
        ("sm_120", 1200),
        ("V100", 700),
        ("A100", 800),
        ("A10", 860),
        ("RTX 4090", 890),
        ("H100", 900),
    ],
)
def test_the_gpu_sets_the_architecture(answer, gpu, number):
    result = answer(either(f"__CUDA_ARCH__ == {number} && __CUDA_ARCH_LIST__ == {number}"), gpu=gpu)
    assert (counts(result), result["notes"]) == ([1], [])


def test_an_older_gpu_takes_the_other_branch(answer):
    assert counts(answer(either("__CUDA_ARCH__ >= 800"), gpu="sm_75")) == [32]


def test_an_assumed_architecture_is_noted_only_where_it_is_tested(answer):
    assert "sm_90" in notes(answer(either("__CUDA_ARCH__ >= 800")))["arch"]
    assert answer(either("defined(__CUDACC__)"))["notes"] == []


def test_amd_has_no_cuda_architecture(answer):
    assert counts(answer(either("!defined(__CUDA_ARCH__) && defined(__HIP_PLATFORM_AMD__)"), gpu="gfx942")) == [1]


@pytest.mark.parametrize(
    ("before", "condition", "wavefronts"),
    [
        ("#include <cuda.h>", "CUDA_VERSION >= 12000", 1),
        ("#include <cuda_runtime.h>", "CUDART_VERSION >= 12000", 1),
        ("", "__CUDACC_VER_MAJOR__ >= 12", 1),
        ("", "__has_include(<cuda_fp16.h>)", 1),
        ("", '__has_include("kernel.cu")', 1),
        ("", "defined(__has_include)", 1),
        ("", "defined(__CUDA_ARCH_LIST__)", 1),
        ("", "FAST", 32),
        ("#include <cstdio>", "defined(FAST)", 32),
        ('#include "absent.h"', "defined(_MSC_VER)", 32),
        ('#include "absent.h"', "1 || FAST", 1),
        ('#include "absent.h"', "FAST && 0", 32),
        ('#include "absent.h"\n#undef FAST', "defined(FAST)", 32),
    ],
)
def test_a_condition_that_can_be_decided(answer, before, condition, wavefronts):
    result = answer(either(condition), before)
    assert (counts(result), result["partial"]) == ([wavefronts], False)


@pytest.mark.parametrize(
    ("before", "condition", "name"),
    [
        ('#include "absent.h"', "!FAST", "FAST"),
        ("#include <vendor/config.h>", "!defined(FAST)", "FAST"),
        ('#include "absent.h"\n#define LEVEL (BASE + 1)', "LEVEL < 2", "BASE"),
        ('#include "absent.h"', "!AT_LEAST(2, 1)", "AT_LEAST"),
        ("#include <cub/cub.cuh>", "CUB_VERSION < 200000", "CUB_VERSION"),
        ("", "!__has_include(<vendor/config.h>)", "vendor/config.h"),
    ],
)
def test_a_condition_on_what_was_not_read_is_unknown(answer, before, condition, name):
    """The branch that is counted has no conflict, but the other may be the real one."""
    result = answer(either(condition), before)
    assert (counts(result), result["partial"], result["conflict_free"]) == ([1], True, False)
    assert name in notes(result)["undecided"]


def test_a_given_value_settles_an_unknown_condition(answer):
    for value, expected in ((1, [1]), (0, [32])):
        result = answer(either("FAST"), '#include "absent.h"', let={"FAST": value})
        assert (counts(result), result["partial"]) == (expected, False)


@pytest.mark.parametrize(
    ("conditional", "is_partial"),
    [
        ("#ifdef WIDE\n#define STEP 32\n#else\n#define STEP 1\n#endif", True),
        ("#ifdef WIDE\nconstexpr int STEP = 32;\n#else\nconstexpr int STEP = 1;\n#endif", True),
        ("#define STEP 1\n#ifdef WIDE\n#undef STEP\nconstexpr int STEP = 32;\n#endif", True),
        ("#define STEP f(0)\nint f(long) { return 1; }\n#ifdef WIDE\nint f(int) { return 32; }\n#endif", True),
        ("#define STEP 1\n#ifdef WIDE\n#define OTHER 32\nvoid report() {}\n#endif", False),
        ("#ifndef STEP_H\n#define STEP_H\n#define STEP 1\n#endif", False),
    ],
)
def test_an_unknown_condition_spoils_only_a_kernel_that_depends_on_it(answer, conditional, is_partial):
    assert answer("s[t * STEP] = 0;", f'#include "absent.h"\n{conditional}')["partial"] == is_partial
