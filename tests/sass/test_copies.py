"""Listings that were copied from Compiler Explorer, a terminal or a forum, against the whole listings."""

import json
import random
import re
import sys
from contextlib import suppress
from typing import NamedTuple

import pytest

from swizzle_docs.analysis import load
from swizzle_docs.frontends.sass.text.listing import Listing, is_listing
from swizzle_docs.frontends.sass.text.mangling import parameter_sizes, plain_name
from swizzle_docs.model import InputError
from tests.frontends import generate
from tests.frontends.answers import counts
from tests.helpers import COMPILED, EXAMPLES, cli, few, run
from tests.sass.against_host import ARGUMENT, source_of
from tests.sass.copies import (
    PASTED,
    as_a_forum_shows,
    as_a_web_page_gives,
    as_compiler_explorer,
    counted,
    part_of_dump,
    pasted,
)
from tests.sass.listings import listing, mutated
from tests.sass.machine_code import compiled, program

# Each lane loads the word whose index is its own times the second argument.
STRIDED = """strided(float*, int):
 MOV R1, c[0x0][0x28]
 S2R R0, SR_TID.X
 IMAD R0, R0, c[0x0][0x168], RZ
 LDS R4, [R0.X4]
 EXIT
.L_x_0:
 BRA `(.L_x_0)
 NOP
 NOP
.L_x_1:
"""
BY_EIGHT = {"let": {"arg1": "8"}}
EIGHT_WAY = {"LDS": (1, 8)}, False

SOURCE = """
__device__ __noinline__ float column(const float* s, int i) { return s[i * 32]; }

namespace ns {
template <int N, class T>
__global__ void strided(T* out, char unused, long long step, float (*rows)[4], int n) {
  __shared__ T s[2048];
  for (int i = 0; i < n; ++i) s[threadIdx.x * N + i] = out[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * step] / out[3];
}
}
template __global__ void ns::strided<4, float>(float*, char, long long, float (*)[4], int);

__global__ void calls(float* out, int n) {
  __shared__ float s[1024];
  s[threadIdx.x * n] = out[0];
  __syncthreads();
  out[1] = column(s, threadIdx.x);
}

extern "C" __global__ void plain(float* out, int n) {
  __shared__ float s[1024];
  s[threadIdx.x * n] = out[0];
  __syncthreads();
  out[1] = s[3];
}
"""


class Case(NamedTuple):
    symbol: str
    by_label: dict[str, str]  # the arguments, as Compiler Explorer's label lets one name them
    by_symbol: dict[str, str]  # the mangled name of a template with a type does not show its parameters
    by_offset: dict[str, str]
    wavefronts: int  # by hand, of the store and then the load


STEP_AND_COUNT = {"args.at16": "16", "args.at20": "0", "args.at32": "1"}
KERNELS = {
    "ns::strided": Case(
        "_ZN2ns7stridedILi4EfEEvPT0_cxPA4_fi", {"arg2": "16", "arg4": "1"}, STEP_AND_COUNT, STEP_AND_COUNT, 4 + 16
    ),
    "calls": Case("_Z5callsPfi", {"arg1": "2"}, {"arg1": "2"}, {"args.at8": "2"}, 2 + 32),
    "plain": Case("plain", {"args.at8": "8"}, {"args.at8": "8"}, {"args.at8": "8"}, 8 + 1),
}
GENERATIONS = {
    "sm_80": "sm_75–sm_89",
    "sm_90": "sm_90",
    "sm_120": "sm_100–sm_121",
    "sm_75": "sm_75–sm_89",
    "sm_89": "sm_75–sm_89",
    "sm_100": "sm_100–sm_121",
}


def error_of(text, **keys):
    with pytest.raises(InputError) as caught:
        pasted(text, **keys)
    return caught.value


def explorers_listing(cubin):
    return run(program("nvdisasm"), "-c", "-g", "-hex", cubin).stdout


@pytest.mark.parametrize("path", COMPILED, ids=lambda path: path.stem)
def test_an_example_as_compiler_explorer_shows_it(path):
    whole = load.from_path(path)
    keys = {"entry": whole.name, "block": whole.trace.block, "let": whole.keys.get("let", {})}
    for demangles in (True, False):
        text = as_compiler_explorer(whole.files.path.read_text("utf-8"), demangles)
        assert counted(pasted(text, **keys)) == counted(whole)


@pytest.mark.parametrize("architecture", few(GENERATIONS, quick=3))
def test_each_form_gives_the_counts_by_hand(tmp_path, architecture):
    cubin = compiled(tmp_path, SOURCE, architecture, "-lineinfo", "--keep-device-functions")
    dump = run(program("cuobjdump"), "-sass", cubin).stdout
    explorer = as_compiler_explorer(explorers_listing(cubin))
    symbols = {kernel.name: kernel.symbol for kernel in Listing(explorer).kernels}
    assert symbols.keys() == KERNELS.keys()
    for name, (symbol, by_label, by_symbol, by_offset, wavefronts) in KERNELS.items():
        named = part_of_dump(dump, symbol, "Function")
        nameless = part_of_dump(dump, symbol, "/*0000*/")
        forms = [
            (explorer, {"entry": symbols[name], "let": by_label}),
            (explorer, {"entry": name, "let": by_label, "gpu": architecture}),
            (named, {"let": by_symbol}),
            (part_of_dump(dump, symbol, ".headerflags"), {"let": by_offset}),
            (nameless, {"let": by_offset}),
            (re.sub(r"/\*.*?\*/", "", nameless), {"let": by_offset}),
        ]
        for text, keys in forms:
            for copy in (text, as_a_web_page_gives(text), as_a_forum_shows(text)):
                assert is_listing(copy)
                profile = pasted(copy, **keys).profile
                assert (profile.total, profile.partial) == (wavefronts, False)
        assert pasted(named, let=by_symbol).provenance.params == {"architecture": architecture}
        assert pasted(nameless, let=by_offset).provenance.params == {"architecture": GENERATIONS[architecture]}


@pytest.mark.parametrize("architecture", few(GENERATIONS))
def test_generated_kernels_whole_and_with_lines_left_out(tmp_path, architecture):
    first = 2000 + 4 * [*GENERATIONS].index(architecture)
    kernels = [generate.Kernel(seed, blind=True) for seed in range(first, first + 4)]
    cubin = compiled(tmp_path, source_of(kernels), architecture, "-lineinfo")
    whole = run(program("nvdisasm"), cubin).stdout
    lines = as_compiler_explorer(explorers_listing(cubin)).splitlines()
    rng = random.Random(first)
    for kernel in kernels:
        keys = {"entry": kernel.name, "block": kernel.block, "let": {"arg0": str(ARGUMENT)}}
        expected = counted(pasted(whole, **keys))
        assert expected[0]
        assert counted(pasted("\n".join(lines), **keys)) == expected

        start = next(number for number, line in enumerate(lines) if line.startswith(f"{kernel.name}("))
        end = next(number for number in range(start, len(lines)) if lines[number].startswith(" NOP"))
        for _ in range(10):
            at = rng.randrange(start + 1, end)
            with_gap = lines[:at] + lines[min(at + rng.randint(1, 7), end) :]
            for damaged in (with_gap, lines[:at]):
                try:
                    answer = counted(pasted("\n".join(damaged), gpu=architecture, **keys))
                except InputError as error:
                    answer = error.code
                assert answer in (expected, "sass-start", "sass-missing", "sass-cut", "binary-no-entry")


def test_a_debug_build_with_its_generic_accesses(tmp_path):
    source = "__global__ void k(float* out) { __shared__ float s[1024]; s[threadIdx.x * 4] = 1; *out = s[0]; }"
    text = as_compiler_explorer(explorers_listing(compiled(tmp_path, source, "sm_90", "-G")))
    assert counted(pasted(text)) == ({"ST.E": (1, 4), "LD.E": (1, 1)}, False)


def test_a_device_function_is_no_kernel(tmp_path):
    cubin = compiled(tmp_path, SOURCE, "sm_80", "-rdc=true")
    for text in (as_compiler_explorer(explorers_listing(cubin)), run(program("cuobjdump"), "-sass", cubin).stdout):
        assert "column" in text
        assert {kernel.name for kernel in Listing(text).kernels} == KERNELS.keys()


def test_a_switch_without_its_table_is_not_guessed(tmp_path):
    cases = "".join(f"case {n}: s[threadIdx.x * {n + 1}] = out[{n}]; out[{n} + 9] = {n}; break;" for n in range(8))
    source = f"""__global__ void k(float* out, int n) {{
      __shared__ volatile float s[1024];
      switch (n) {{ {cases} }}
    }}"""
    text = as_compiler_explorer(explorers_listing(compiled(tmp_path, source, "sm_90")))
    assert "BRX" in text
    profile = pasted(text, let={"arg1": "1"}).profile
    assert profile.partial
    assert {note.kind.code for note in profile.diagnostics} == {"jump"}


def test_a_copy_may_begin_in_the_function_before_and_lack_a_name():
    tail = " STS [R0], R2\n EXIT\n.L_x_7:\n BRA `(.L_x_7)\n NOP\n"
    nameless = STRIDED.partition("\n")[2]
    assert counted(pasted(tail + STRIDED, **BY_EIGHT)) == EIGHT_WAY
    assert counted(pasted(tail + nameless, let={"args.at8": "8"})) == EIGHT_WAY
    kernels = Listing(nameless + STRIDED + nameless).kernels
    assert [kernel.symbol for kernel in kernels] == ["kernel", "strided(float*, int)", "kernel_2"]


def test_a_symbol_with_a_lambda_is_valid_as_the_entry():
    symbol = "void each<main::{lambda(int)#1}>(float*, int)"
    text = STRIDED + STRIDED.replace("strided(float*, int)", symbol).replace("R0.X4", "R0.X8")
    assert counted(pasted(text, entry=symbol, **BY_EIGHT)) == ({"LDS": (1, 16)}, False)


def test_comments_and_the_numbers_of_a_margin_are_passed_over():
    text = STRIDED.replace("[R0.X4]\n", "[R0.X4]  // slow; why?\n// the end\n0040\n")
    assert counted(pasted(text, **BY_EIGHT)) == EIGHT_WAY


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        (" MOV R1, c[0x0][0x28]\n", "", "sass-start", 2),
        (" S2R R0, SR_TID.X\n", "", "sass-missing", 9),
        (" S2R R0, SR_TID.X\n", " ...\n", "sass-stray", 3),
        (" S2R R0, SR_TID.X\n", " // ...\n", "sass-stray", 3),
        ("c[0x0][0x168], RZ", "c[0x0][0x168],\nRZ", "sass-stray", 4),
        (STRIDED[STRIDED.index(" EXIT") :], "[truncated; too many lines]", "sass-cut", 5),
        (" EXIT", " CALL.REL.NOINC `($strided(float*, int)$gone)", "sass-cut", 6),
        (" EXIT", " @P0 BRA `(.L_x_9)", "sass-cut", 6),
        ("`(.L_x_0)", "0x60", "sass-missing", 10),
    ],
)
def test_missing_lines_get_their_message(old, new, code, line):
    error = error_of(STRIDED.replace(old, new), **BY_EIGHT)
    assert (error.code, error.params["file"], error.params["line"]) == (code, PASTED, line)


def test_the_gpu_is_asked_for_where_the_code_leaves_doubt():
    # Before Hopper this is the word at offset 184 of the arguments, and on Hopper the second argument.
    text = STRIDED.replace("0x168", "0x218").replace("(float*, int)", "(Large)")
    error = error_of(text)
    assert (error.code, error.path) == ("sass-target", ("gpu",))
    assert error_of(text, gpu="nvidia").code == "sass-target"
    assert counted(pasted(text, gpu="sm_86", let={"args.at184": "8"})) == EIGHT_WAY
    assert counted(pasted(text, gpu="h100", let={"args.at8": "8"})) == EIGHT_WAY


@pytest.mark.parametrize(
    ("text", "gpu", "message"),
    [
        (STRIDED, "sm_90", "for sm_75–sm_89, not for sm_90"),
        (STRIDED.replace("0x28", "0x20"), "sm_90", "older than sm_75"),  # as sm_52 has it
        (listing("MOV R1, c[0x0][0x20]", architecture="sm_52").replace("0000", "0008"), "nvidia", "is for sm_52"),
    ],
)
def test_code_for_another_gpu_is_refused(tmp_path, text, gpu, message):
    (tmp_path / "k.sass").write_text(text, "utf-8")
    assert message in cli("analyze", tmp_path / "k.sass", "--block=32", f"--gpu={gpu}", status=1)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_site_is_on_its_line_of_the_text(ending):
    text = ("// \f \v \x1c \x85 \u2028 end no line\n\n" + STRIDED).replace("\n", ending)
    trace = pasted(text, **BY_EIGHT).trace
    assert [site.location[:2] for site in trace.sites] == [(PASTED, 7)]
    assert trace.source.main == PASTED
    assert "".join(trace.source.lines(PASTED)) == text
    assert trace.source.lines(PASTED)[7 - 1] == " LDS R4, [R0.X4]" + ending


def test_a_note_is_on_its_line_of_the_file(tmp_path):
    (tmp_path / "copy.sass").write_text(STRIDED.replace(" S2R R0, SR_TID.X", " CALL.ABS.NOINC `(f(int, int))"))
    result = json.loads(cli("analyze", tmp_path / "copy.sass", "--block=32", "--json"))
    assert counts(result, "file", "line") == [("copy.sass", 5)]
    assert [note["line"] for note in result["notes"] if note["code"] == "unseen"] == [3]


def test_a_pasted_listing_takes_its_sources_only_from_texts(tmp_path):
    (tmp_path / "k.cu").write_text("on the disk\n")
    on_disk = listing(f'//## File "{tmp_path / "k.cu"}", line 1', "LDS R4, [RZ]", "EXIT")
    assert pasted(on_disk).trace.source.main == PASTED
    given = listing('//## File "./k.cu", line 1', "LDS R4, [RZ]", "EXIT")
    assert pasted(given, {"k.cu": "given\n"}).trace.source.main == "k.cu"


def test_reading_a_listing_loads_no_toolkit():
    script = f"""
import sys
from contextlib import suppress
from typing import NamedTuple
from pathlib import Path
from swizzle_docs.analysis import kernel_reading
from swizzle_docs.analysis.kernel_machine_code import SourceFiles, analyse_machine_code
files = SourceFiles(Path("k.sass"), texts={{"k.sass": {STRIDED + STRIDED.replace("strided", "other")!r}}})
keys = {{"block": [32], "entry": "strided", "let": {{"arg1": "8"}}}}
print(analyse_machine_code(keys, files, True, True).profile.total, [m for m in sys.modules if "toolkit" in m])
"""
    assert run(sys.executable, "-c", script).stdout == "8 []\n"


@pytest.mark.parametrize(
    ("signature", "name", "sizes"),
    [  # as c++filt and cu++filt print them
        ("k()", "k", []),
        ("gemm(float const*, float const* __restrict__, unsigned long, short, double)", "gemm", [8, 8, 8, 2, 8]),
        ("void ns::k<4, Pair<int, float> >(Pair<int, float>*, bool)", "ns::k", [8, 1]),
        ("(anonymous namespace)::k(float (*) [32], void (*)(int, int), int)", "k", [8, 8, 4]),
        ("void k<(int)4, float>(T2 *, int)", "k", [8, 4]),
        ("void k<float>(T1, int)", "k", None),
        ("k(Holder<float*>, int)", "k", None),
        ("k(Callback<void (*)()>)", "k", None),
        ("std::enable_if<(4)>(2), void>::type k<4>(int)", "k", [4]),
    ],
)
def test_demangled_names(signature, name, sizes):
    assert (plain_name(signature), parameter_sizes(signature)) == (name, sizes)


def test_each_example_is_told_from_source():
    paths = [path for suffix in ("sass", "cu", "hip", "py") for path in EXAMPLES.rglob(f"*.{suffix}")]
    assert {path for path in paths if is_listing(path.read_text("utf-8"))} == {*EXAMPLES.rglob("*.sass")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (STRIDED, True),
        (" LDS R4, [R0.X4]", True),
        ("", False),
        ("DTYPE R0, R1;\nR0 = tile[lane][0];", False),
        (f"/*\n{STRIDED}*/\ntile[lane][0] = 1;", False),
        ("// /*0010*/ LDS R4, [R0] ;\ntile[lane][0] = 1;", False),
        (f"#if 0\n{STRIDED}#endif", False),
        (f"/*\n{listing('S2R R0, SR_TID.X', 'LDS R4, [R0]')}*/\n__global__ void k() {{}}", False),
        ('asm("{\\n"\n"ld.shared.f32 %0, [%1];"\n"}" : "=f"(x) : "r"(p));', False),
        (".target sm_90\n.visible .entry k() {\n ld.shared.f32 %f1, [%r1];\n}", False),
    ],
)
def test_machine_code_is_told_from_source(text, expected):
    assert is_listing(text) is expected


@pytest.mark.parametrize("first", few([0, 100, 200, 300]))
def test_a_damaged_copy_gives_an_answer_or_an_error(first):
    originals = [as_compiler_explorer(path.read_text("utf-8")) for path in sorted(EXAMPLES.rglob("*.sass"))]
    answered = 0
    for seed in range(first, first + 100):
        rng = random.Random(seed)
        with suppress(InputError):
            text = mutated(rng.choice(originals), rng)
            answered += pasted(text, entry=rng.choice(Listing(text).kernels).symbol).trace.source.main == PASTED
    assert 20 < answered < 100
