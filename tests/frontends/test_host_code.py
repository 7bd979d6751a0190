"""Host code says how a kernel is instantiated and launched, and otherwise has no bearing on the answer."""

import pytest

from swizzle_docs import ExampleError
from swizzle_docs.data import table
from swizzle_docs.report.record import to_json
from tests.frontends.answers import counts, cures
from tests.frontends.host import read

TEMPLATE = """\
template <class T, int STEP = 1> __global__ void k(T* g) {
  __shared__ T s[1024];
  s[threadIdx.x * STEP] = g[0];
}
"""
PLAIN = "__global__ void k(float* g) { __shared__ float s[64]; s[threadIdx.x * 2] = g[0]; }\n"
DOUBLING = "#define M0 step();\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("template __global__ void k<float, 8>(float*);", (4, 8)),
        ("template __global__ void k<double>(double*);", (8, 2)),
        ("template __global__ void k(double*);", (8, 2)),
        ("#define MAKE(T, N) template __global__ void k<T, N>(T*);\nMAKE(int, 4)", (4, 4)),
        ("void go(float* g) { auto f = k<float, 8>; f<<<1, 32>>>(g); }", (4, 8)),
        ("void go(float* g) { constexpr int N = 4; auto f = &k<float, N * 4>; f<<<1, 32>>>(g); }", (4, 16)),
        ("void go(float* g) { void (*f)(float*) = k<float, 2>; f<<<1, 32>>>(g); }", (4, 2)),
        ("void go(void** a) { cudaLaunchKernel((void*)k<float, 8>, 1, 32, a, 0, 0); }", (4, 8)),
        ("void go(double* g) { k<<<1, 32>>>(g); }", (8, 2)),
    ],
)
def test_the_file_gives_a_templates_values(tmp_path, host, expected):
    result = to_json(read(tmp_path, TEMPLATE + host, block=32))
    assert (counts(result, "bytes", "wavefronts"), result["notes"]) == ([expected], [])


def test_a_launch_through_a_variable_gives_the_block(tmp_path):
    host = "void go(float* g) { auto f = k<float>; cudaFuncSetAttribute(f, 8, 0); f<<<1, dim3(16, 4)>>>(g); }"
    assert to_json(read(tmp_path, TEMPLATE + host))["block"] == [16, 4, 1]


@pytest.mark.parametrize("second", ["int, 8", "int"])
def test_instantiations_that_disagree_are_chosen_between(tmp_path, second):
    source = (
        f"{TEMPLATE}template __global__ void k<float, 4>(float*);\ntemplate __global__ void k<{second}>(int*);"
    )
    with pytest.raises(ExampleError, match="needs T"):
        read(tmp_path, source, block=32)
    assert counts(to_json(read(tmp_path, source, block=32, let={"T": "float"}))) == [4]


def test_a_default_that_no_instantiation_takes_makes_the_answer_partial(tmp_path):
    source = TEMPLATE + "".join(f"template __global__ void k<float, {step}>(float*);\n" for step in (16, 32))
    result = to_json(read(tmp_path, source, block=32))
    assert (result["partial"], "-D STEP=" in result["notes"][0]["message"]) == (True, True)
    with_default = source + "template __global__ void k<float>(float*);"
    assert to_json(read(tmp_path, with_default, block=32))["conflict_free"]


def test_a_given_value_goes_before_the_files(tmp_path):
    source = f"{TEMPLATE}template __global__ void k<float, 4>(float*);"
    assert counts(to_json(read(tmp_path, source, block=32, let={"STEP": 16}))) == [16]


@pytest.mark.parametrize(
    "host",
    [
        "void go() { M40 }",
        "void go(float* g) { M40 k<<<1, 32>>>(g); }",
        "struct Runner { void go() { M40 } };",
        "TEST(Suite, Name) { M40 }",
        "int main() { for (;;) {} }",
    ],
)
def test_host_code_that_would_run_away_is_left_alone(tmp_path, host):
    result = to_json(read(tmp_path, DOUBLING + PLAIN + host, block=32))
    assert (counts(result), result["partial"]) == ([2], False)


def test_host_macros_do_not_count_against_the_limit(tmp_path, monkeypatch):
    """The launchers together expand to more tokens than device code may."""
    monkeypatch.setitem(table("kernel")["limits"], "expansion", 1000)
    switch = "#define BOTH(c, ...) if (c) { __VA_ARGS__ } else { __VA_ARGS__ }\n"
    host = "".join(f"void go{n}(float* g, int a) {{ BOTH(a, k<<<1, 32>>>(g);) }}\n" for n in range(50))
    result = to_json(read(tmp_path, switch + PLAIN + host))
    assert (result["block"], counts(result), result["partial"]) == ([32, 1, 1], [2], False)


def test_a_launch_that_was_left_unread_is_not_said_to_be_absent(tmp_path):
    with pytest.raises(ExampleError, match="--block") as caught:
        read(tmp_path, DOUBLING + PLAIN + "void go(float* g) { M40 k<<<1, 32>>>(g); }")
    assert "has no launch" not in str(caught.value)


def launched(host):
    """For a host that launches `k` where it says GO."""
    return PLAIN + host.replace("GO", "k<<<1, w>>>(nullptr);")


@pytest.mark.parametrize(
    "host",
    [
        "void tune(int& n); void go() { int w = 32; tune(w); GO }",
        "void go() { int w = 32; auto tune = [](int& n) { n = 64; }; tune(w); GO }",
        "void go() { int w = 32, u = 64; std::swap(w, u); GO }",
        "void go() { dim3 w(32); dim3& same = w; same.x = 64; GO }",
        "void go() { int w = 32; std::cin >> w; GO }",
        "const int w = 32; struct G { int w = 64; void go() { GO } };",
        "const int w = 32; struct G { static constexpr int w = 64; void go(); }; void G::go() { GO }",
        "const int w = 32; void go() { auto [w, h] = sizes(); GO }",
        "const int w = 32; void go() { if (int w = 64) GO }",
        "const int w = 32; void go() { enum { w = 64 }; GO }",
        "const int w = 32; namespace b { const int w = 64; } void go() { using b::w; GO }",
        "const int w = 32; void go() { [w = 64] { GO }(); }",
    ],
)
def test_a_size_that_may_have_changed_or_is_hidden_is_asked_for(tmp_path, host):
    with pytest.raises(ExampleError, match="size is not known"):
        read(tmp_path, launched(host))


@pytest.mark.parametrize(
    "host",
    [
        "int blocks(int n, const int& size); void go(int n) { int w = 32; dim3 grid(blocks(n, w), w); GO }",
        "int blocks(int n); void go(int n) { int w = 32; dim3 grid(blocks(w), blocks(w)); GO }",
        'void go() { int w = 32; printf("%d", w); cudaMemset(0, 0, w); const int& same = w; GO }',
        "struct G { int w; void go() { int w = 32; GO } };",
    ],
)
def test_a_size_that_is_only_read_is_known(tmp_path, host):
    assert to_json(read(tmp_path, launched(host)))["block"] == [32, 1, 1]


def test_a_padding_never_rests_on_what_an_unread_function_leaves_alone(tmp_path):
    source = """__global__ void k() { __shared__ float s[32][32]; s[threadIdx.x % 32][0] = s[0][threadIdx.x]; }
        void go() { int w = 32; TUNE k<<<1, w>>>(); }"""
    assert cures(read(tmp_path, source.replace("TUNE", ""))) == ["padding", "swizzle"]
    assert cures(read(tmp_path, source.replace("TUNE", "tune(w);"))) == ["swizzle"]


@pytest.mark.parametrize(
    "host",
    [
        "struct S { using real = double; void go(real* g); }; void S::go(real* g) { LAUNCH }",
        "struct S { typedef double real; void go(real* g); }; void S::go(real* g) { LAUNCH }",
        "namespace n { using real = double; void go(real* g); } void n::go(real* g) { LAUNCH }",
        "struct B { using real = double; }; struct S : B { void go(real* g) { LAUNCH } };",
        "struct S { void go(double* g) { LAUNCH } using real = double; };",
        "struct S { struct real { double x; }; void go(real* g) { LAUNCH } };",
        "void go() { enum real : long { ZERO }; real* g = 0; LAUNCH }",
        "namespace a { using real = float; } namespace b { using real = double; }\n"
        "void go(double* g) { namespace a = b; k<a::real><<<1, 32>>>(g); }",
    ],
)
def test_a_launch_never_takes_the_outer_meaning_of_a_hidden_name(tmp_path, host):
    """In each, `real` takes 8 bytes. The reader does not work that out, so it must ask."""
    source = f"{TEMPLATE}using real = float;\n{host.replace('LAUNCH', 'k<real><<<1, 32>>>(g);')}"
    with pytest.raises(ExampleError, match="needs T"):
        read(tmp_path, source, block=32)


def test_a_member_function_sees_an_outer_name_that_nothing_hides(tmp_path):
    host = "using real = double; struct S { void go(real* g); }; void S::go(real* g) { k<real><<<1, 32>>>(g); }"
    assert counts(to_json(read(tmp_path, TEMPLATE + host)), "bytes", "wavefronts") == [(8, 2)]


@pytest.mark.parametrize(
    ("before", "body", "threads"),
    [
        ("", "int a[1] = {32}; a[0] = 64;", "a[0]"),
        ("void pick(int*);", "int a[1] = {32}; pick(a);", "a[0]"),
        ("void pick(int*);", "int a[1][1] = {{32}}; pick(a[0]);", "a[0][0]"),
        ("struct S { int v[1]; }; void pick(int*);", "S s = {{32}}; pick(s.v);", "s.v[0]"),
        ("struct S { int v[1]; };", "S s = {{32}}; s.v[0] = 64;", "s.v[0]"),
        ("", "int& r{b}; r = 64;", "b"),
        ("", "int& r(b); r = 64;", "b"),
        ("using Ref = int&;", "Ref r = b; r = 64;", "b"),
        ("", "decltype(auto) r = (b); r = 64;", "b"),
        ("struct S { int& v; };", "S s{b}; s.v = 64;", "b"),
        ("struct S { int& v; };", "S s = {.v = b}; s.v = 64;", "b"),
        ("", "[&r = b] { r = 64; }();", "b"),
        ("", "[&]() -> int& { return b; }() = 64;", "b"),
        ("", "static_cast<int&>(b) = 64;", "b"),
        ("", "(int&)b = 64;", "b"),
        ("", "const int& r = b; const_cast<int&>(r) = 64;", "b"),
        ("struct S { int v = 32; void operator()(int n) { v = n; } };", "S s; s(64);", "s.v"),
        ("struct S {}; void operator<<(S, int& n) { n = 64; }", "S s; s << b;", "b"),
        ("struct S { void operator[](int& n) { n = 64; } };", "S s; s[b];", "b"),
    ],
)
def test_a_variable_that_the_host_changes_by_any_route_gives_no_block(tmp_path, before, body, threads):
    source = f"{before}\n{PLAIN}void go(float* g) {{ int b = 32; {body} k<<<1, {threads}>>>(g); }}"
    with pytest.raises(ExampleError, match="block"):
        read(tmp_path, source)


@pytest.mark.parametrize(
    "use", ["size_t n = b;", "dim3 d{b, 1};", "dim3 d(b);", "auto n = b;", "std::cout << b;", "g[b] = (float)b;"]
)
def test_a_variable_that_the_host_only_reads_gives_the_block(tmp_path, use):
    source = f"{PLAIN}void go(float* g) {{ int b = 32; {use} k<<<1, b>>>(g); }}"
    assert to_json(read(tmp_path, source))["block"] == [32, 1, 1]


@pytest.mark.parametrize(
    ("body", "threads"),
    [("int a[2] = {32, 4}; int n = a[1];", "a[0]"), ('S s{32}; printf("%d", s.v);', "s.v")],
)
def test_an_array_or_a_struct_that_the_host_only_reads_gives_the_block(tmp_path, body, threads):
    source = f"struct S {{ int v; }};\n{PLAIN}void go(float* g) {{ {body} k<<<1, {threads}>>>(g); }}"
    assert to_json(read(tmp_path, source))["block"] == [32, 1, 1]


def test_a_caught_value_hides_an_outer_constant(tmp_path):
    host = "const int b = 32; void go(float* g) { try { throw 64; } catch (int b) { k<<<1, b>>>(g); } }"
    with pytest.raises(ExampleError, match="block"):
        read(tmp_path, PLAIN + host)
