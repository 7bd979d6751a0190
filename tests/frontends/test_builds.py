"""A patch is written for one build of a file, and must hold in the others that its #if lines allow."""

import pytest

from swizzle_docs.report.record import to_json
from tests.frontends.answers import cures, patched
from tests.frontends.host import read
from tests.helpers import write

KERNEL = """\
{before}
__global__ void k(float* g) {{
  {declared};
  const int x = threadIdx.x;
  g[x] = {load};
{use}
}}
{after}
"""
USUAL = {"before": "", "declared": "__shared__ float tile[32][32]", "load": "tile[x][0]", "use": "", "after": ""}


def kernel(**parts):
    return KERNEL.format(**USUAL | parts)


def either(test, first, second):
    return f"#if {test}\n{first}\n#else\n{second}\n#endif"


@pytest.mark.parametrize(
    "test", ["defined(FAR)", "MODE == 2", "MODE > 7", "defined(A) && defined(B)", "__CUDA_ARCH__ < 800"]
)
def test_a_subscript_that_leaves_its_row_in_another_build_rules_out_padding(tmp_path, test):
    use = f"int c = x;\n#if {test}\nc += 32;\n#endif\ntile[0][c] = 0;"
    assert cures(read(tmp_path, kernel(use=use), block=32)) == ["swizzle"]
    assert cures(read(tmp_path, kernel(use=use.replace("+= 32", "/= 2")), block=32)) == ["padding", "swizzle"]


def test_the_build_without_the_users_flag_counts_too(tmp_path):
    use = "int c = x;\n#ifndef NEAR\nc += 32;\n#endif\ntile[0][c] = 0;"
    assert cures(read(tmp_path, kernel(use=use), block=32, let={"NEAR": 1})) == ["swizzle"]


def test_a_padding_must_fit_with_every_type(tmp_path):
    """As doubles, the array takes all 49,152 bytes."""
    source = kernel(
        before=either("defined(DOUBLE)", "typedef double real;", "typedef float real;"),
        declared="__shared__ real tile[96][64]",
    )
    assert "padding" not in cures(read(tmp_path, source, block=32))
    assert "padding" in cures(read(tmp_path, source.replace("[96]", "[64]"), block=32))


@pytest.mark.parametrize("written", ["template <> struct Sum<float> { using type = double; };", "WIDEN(float)"])
def test_a_specialization_that_is_off_is_another_build(tmp_path, written):
    before = f"""template <class T> struct Sum {{ using type = T; }};
    #define WIDEN(T) template <> struct Sum<T> {{ using type = double; }};
    #ifdef PRECISE
    {written}
    #endif"""
    source = kernel(before=before, declared="__shared__ Sum<float>::type tile[96][64]")
    assert "padding" not in cures(read(tmp_path, source, block=32))
    assert "padding" in cures(read(tmp_path, source.replace("[96]", "[64]"), block=32))


def test_a_padding_keeps_the_widest_vector_of_any_build_aligned(tmp_path):
    source = kernel(
        before=either("defined(WIDE)", "typedef float4 V;", "typedef float2 V;"),
        declared="__shared__ alignas(16) float tile[32][32]",
        use="*(V*)g = *(V*)&tile[0][0];",
    )
    assert "tile[32][36]" in patched(read(tmp_path, source, block=32))["padding"]


@pytest.mark.parametrize(
    "choice",
    [
        either("defined(WIDE)", '#include "wide.h"', '#include "narrow.h"'),
        either("defined(WIDE)", '#define TYPES "wide.h"', '#define TYPES "narrow.h"') + "\n#include TYPES",
        either("!defined(WIDE)", '#include "narrow.h"', "typedef float4 V;"),
        either("MODE == 0", "typedef float V;\n#elif MODE == 1\ntypedef int V;", "typedef float4 V;"),
        either("MODE < 5", "typedef float V;\n#elif MODE < 9\ntypedef int V;", "typedef float4 V;"),
        either("!defined(WIDE)", "#define WIDE 0\ntypedef float V;", "typedef float4 V;"),
        either("defined(WIDE)", "#define ALIGN __align__(16)", "#define ALIGN") + "\nstruct ALIGN V { float a; };",
        either("defined(WIDE)", "#define N 4", "#define N 2")
        + "\n#define PASTE(n) float##n\n#define VECTOR(n) PASTE(n)\ntypedef VECTOR(N) V;",
    ],
    ids=["headers", "header's name", "one header", "elif", "range", "default with else", "empty macro", "pasted"],
)
def test_the_build_with_the_widest_vector_is_found_however_it_is_chosen(tmp_path, choice):
    write(tmp_path, {"wide.h": "typedef float4 V;", "narrow.h": "typedef float V;"})
    declared = "__shared__ alignas(16) float tile[32][32]"
    source = kernel(before=choice, declared=declared, use="*(V*)g = *(V*)&tile[0][0];")
    assert "tile[32][36]" in patched(read(tmp_path, source, block=32))["padding"]


@pytest.mark.parametrize("flag", ["EXTRA", "_WIN32"])
def test_a_header_that_is_off_inside_the_kernel_may_use_the_array(tmp_path, flag):
    write(tmp_path, {"extra.inc": "g[x] += tile[0][x + 32];"})
    source = kernel(use=f'#ifdef {flag}\n#include "extra.inc"\n#endif')
    assert cures(read(tmp_path, source, block=32)) == []


@pytest.mark.parametrize(
    ("header", "expected"),
    [("#define row threadIdx.y", ["padding"]), ("void log_it(float);", ["padding", "swizzle"])],
)
def test_a_swizzles_names_must_not_be_macros_of_a_header_that_is_off(tmp_path, header, expected):
    write(tmp_path, {"extra.h": header})
    source = kernel(before='#ifdef EXTRA\n#include "extra.h"\n#endif')
    assert cures(read(tmp_path, source, block=32)) == expected


@pytest.mark.parametrize(
    ("parts", "added"),
    [
        ({"declared": "extern __shared__ float tile[]"}, "peek(x)"),
        ({"before": "__shared__ float tile[1024];", "declared": ""}, "peek(x)"),
        ({"declared": "__shared__ float tile[1024]"}, "MINE"),
    ],
    ids=["dynamic memory", "file scope", "a macro with no arguments"],
)
def test_a_missing_header_may_reach_the_array_without_being_handed_it(tmp_path, parts, added):
    source = kernel(**parts, load="tile[x * 32]", after="void go(float* g) { k<<<1, 32, 4096>>>(g); }")
    source = source.replace("__global__", '#include "absent.h"\n__global__')
    assert cures(read(tmp_path, source, block=32)) == ["swizzle"]
    assert cures(read(tmp_path, source.replace("g[x] =", f"g[x] = {added} +"), block=32)) == []


@pytest.mark.parametrize(
    "parts",
    [
        {"use": "const float* p =\n" + either("defined(DIRECT)", "g;", "tile;") + "\ng[x] = p[x];"},
        {"use": "{\n#ifndef DIRECT\nfloat* g = tile;\n#endif\ng[x] = 0; }"},
        {"before": "#define AT(i) g[i]", "use": "{\n#ifndef DIRECT\nfloat* g = tile;\n#endif\nAT(x) = 0; }"},
        {
            "before": "__device__ float tile[1024];",
            "declared": "#ifndef DIRECT\n__shared__ float tile[1024];\n#endif\n",
        },
    ],
    ids=["initializer", "shadowed", "in a macro", "no array"],
)
def test_a_subscript_that_reaches_other_memory_in_another_build_is_not_swizzled(tmp_path, parts):
    source = kernel(**{"declared": "__shared__ float tile[1024]", "load": "tile[x * 32]"} | parts)
    assert cures(read(tmp_path, source, block=32)) == []
    assert cures(read(tmp_path, f"#define DIRECT\n#undef DIRECT\n{source}", block=32)) == ["swizzle"]


@pytest.mark.parametrize(
    ("optional", "declared", "column"),
    [
        ("#pragma pack(1)", "struct S { char c; int a; };", "(8 - sizeof(S)) * 16"),
        ("int operator-(I) { return 32; }", "template <class T> int operator-(T) { return 0; }", "-I{}"),
    ],
    ids=["packing", "an operator"],
)
def test_an_if_may_bear_on_the_kernel_without_sharing_a_name_with_it(tmp_path, optional, declared, column):
    def with_optional(text):
        before = f"struct I {{}};\n#ifdef OTHER\n{text}\n#endif\n{declared}"
        return read(tmp_path, kernel(before=before, use=f"tile[0][{column}] = 0;"), block=32)

    assert cures(with_optional("")) == ["padding", "swizzle"]
    assert cures(with_optional(optional)) == ["swizzle"]


@pytest.mark.parametrize("flag", ["__linux__", "__GNUC__", "_USE_VEC", "_WIN32", "__CUDACC_DEBUG__"])
def test_a_macro_with_an_underscore_may_choose_the_vector(tmp_path, flag):
    source = kernel(
        before=either(f"defined({flag})", "typedef float4 V;", "typedef float V;"),
        declared="__shared__ alignas(16) float tile[32][32]",
        use="*(V*)g = *(V*)&tile[0][0];",
    )
    assert "tile[32][36]" in patched(read(tmp_path, source, block=32))["padding"]


@pytest.mark.parametrize(("small", "expected"), [(15, []), (16, ["swizzle"])])
def test_a_swizzle_must_stay_within_every_builds_allocation(tmp_path, small, expected):
    source = kernel(
        before=either("defined(SMALL)", f"#define N {small}", "#define N 32"),
        declared="extern __shared__ float tile[]",
        load="tile[x * N]",
        after="void go(float* g) { k<<<1, N, N * N * sizeof(float)>>>(g); }",
    )
    assert cures(read(tmp_path, source)) == expected


def test_a_launch_in_another_build_counts(tmp_path):
    launches = either("defined(BIG)", "const int threads = 64;", "const int threads = 32;")
    after = f"void go(float* g) {{\n{launches}\nk<<<1, threads>>>(g); }}"
    source = kernel(load="tile[x % 32][0] + tile[0][x]", after=after)
    assert cures(read(tmp_path, source)) == ["swizzle"]


@pytest.mark.parametrize(
    "parts",
    [
        {"before": "#ifndef SIDE\n#define SIDE 32\n#endif", "declared": "__shared__ float tile[SIDE][SIDE]"},
        {"use": "#ifndef QUIET\ntile[0][x] = 0;\n#endif"},
        {"before": "#ifndef NO_KERNELS", "after": "#endif"},
        {"before": "#define FAR 0", "use": "int c = x;\n#if FAR\nc += 32;\n#endif\ntile[0][c] = 0;"},
        {"use": "int c = x;\n#ifdef OLD\n#error no longer supported\nc += 32;\n#endif\ntile[0][c] = 0;"},
    ],
    ids=["a default", "an optional use", "an optional kernel", "a fixed macro", "a refused build"],
)
def test_builds_that_do_no_harm_cost_no_patch(tmp_path, parts):
    assert cures(read(tmp_path, kernel(**parts), block=32)) == ["padding", "swizzle"]


def test_advice_keeps_a_vector_that_only_another_block_uses_aligned(tmp_path):
    use = "auto& all = tile; if (blockIdx.x == 1) *(float4*)g = *(float4*)&tile[x][0];"
    array = to_json(read(tmp_path, kernel(use=use), block=32))["arrays"][0]
    assert (array["cures"], "make the row pitch 36 " in array["advice"]) == ([], True)


@pytest.mark.parametrize(
    ("alias", "expected"),
    [
        ("using T = float;", "tile[32][33]"),
        ("using T = float4;", "tile[32][36]"),
        ("typedef float4 T;", "tile[32][36]"),
        (either("defined(WIDE)", "using T = float4;", "using T = float;"), "tile[32][36]"),
    ],
)
def test_a_launch_keeps_its_own_type_where_the_user_gives_one_of_that_name(tmp_path, alias, expected):
    source = kernel(
        before="template <class T>",
        declared="__shared__ alignas(16) float tile[32][32]",
        use="((T*)g)[x] = *(T*)&tile[x][4];",
        after=f"void host(float* g) {{\n{alias}\nk<T><<<1, 32>>>(g);\n}}",
    )
    padded = patched(read(tmp_path, source, block=32, let={"T": "float"}))["padding"]
    assert expected in padded


@pytest.mark.parametrize(("header_size", "expected"), [(1_000, ["padding", "swizzle"]), (1_000_000, [])])
def test_builds_are_tried_only_up_to_a_limit_on_the_text_that_is_read(tmp_path, header_size, expected):
    write(tmp_path, {"long.h": "//" + "x" * header_size + "\n"})
    use = "\n".join(either(f"MODE_{name} == 3", "g[1] = 0;", "g[2] = 0;") for name in "AB")
    assert cures(read(tmp_path, kernel(before='#include "long.h"', use=use), block=32)) == expected


def test_a_value_that_replaces_the_constants_of_several_launches_costs_no_patch(tmp_path):
    launches = (f"{{ using T = {type}; k<T><<<1, 32>>>(g); }}" for type in ("float", "float4"))
    source = kernel(
        before="template <class T>",
        declared="__shared__ alignas(16) float tile[32][32]",
        use="((T*)g)[x] = *(T*)&tile[x][4];",
        after=f"void host(float* g) {{ {' '.join(launches)} }}",
    )
    assert "tile[32][36]" in patched(read(tmp_path, source, block=32, let={"T": "float"}))["padding"]
