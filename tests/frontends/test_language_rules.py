"""Calls that C++ makes with no call in sight, and other rules that are easy to get wrong.

In each case the stride is 8 by the language's rules, and a misreading would make it 1. g++ confirms the 8.
"""

import pytest

from swizzle_docs.report.record import to_json
from tests.frontends.answers import counts, cures, patched
from tests.frontends.host import HERE, read
from tests.helpers import run, tool

EIGHT = "struct Eight { int v = 1; Eight() { v = 8; } Eight(int n) : v(8 * n) {} };"
TRAIT = "template <class T> struct V { static const int v = 8; };"
FOR_FLOAT = "template <> struct V<float> { static const int v = 1; };"
CONVERTS = "struct C { int v = 1; operator int() { v = 8; return 0; } };"
WIDTH = "template <int> struct W { static const int v = 1; }; template <> struct W<4> { static const int v = 8; };"
FOLLOWED = {
    "specialization": (TRAIT + FOR_FLOAT, "", "V<int>::v * V<float>::v"),
    "call as an argument": (WIDTH + "constexpr int four() { return 4; }", "", "W<four()>::v"),
    "call with an argument": (
        WIDTH + "const int N = 2; constexpr int f(int n) { return 2 * n; }",
        "",
        "W<f(N)>::v",
    ),
    "cast as an argument": (WIDTH + "const long N = 4;", "", "W<int(N)>::v"),
    "two alignments": ("struct alignas(2) alignas(8) S { char c; };", "", "sizeof(S)"),
    "template asked for": ("template <class T> int f(T) { return 8; } int f(int) { return 1; }", "", "f<int>(1)"),
    "specialized with a default": (
        "template <class T, int N = 4> struct S { static const int v = 1; };"
        "template <> struct S<int> { static const int v = 8; };",
        "",
        "S<int>::v * S<int, 4>::v / 8 * S<int, 2>::v",
    ),
    "macro popped by an operator": (
        '\n#define M 8\n_Pragma("push_macro(\\"M\\")")\n#undef M\n#define M 1\n_Pragma("pop_macro(\\"M\\")")\n',
        "",
        "M",
    ),
    "qualified call": (WIDTH + "struct S { static constexpr int f() { return 4; } };", "", "W<S::f()>::v"),
    "list read in order": ("", "int j = 8; int a[2] = {j, j++};", "a[0]"),
    "nested list read in order": ("struct S { int a[1]; int b; };", "int j = 8; S v = {{j}, j++};", "v.a[0]"),
    "list with a call": ("int next(int& j) { return ++j; }", "int j = 8; int a[] = {j, next(j)};", "a[0]"),
    "friend": ("struct U { int v; friend int operator*(U a, int) { return 8 * a.v; } };", "U u{1};", "u * 1"),
    "enum operator": ("enum E { ONE = 1 }; int operator*(int a, E) { return 8 * a; }", "", "1 * ONE"),
    "plain enum": ("enum E { A = 2, B = 4 }; struct U {}; int operator*(U, U) { return 1; }", "", "A * B"),
    "postfix": (
        "struct U { int v; void operator++() {} void operator++(int) { v *= 8; } };",
        "U u{1}; u++;",
        "u.v",
    ),
    "unary": ("struct U { int v; int operator-() const { return 8; } };", "U u{1};", "-u"),
    "comma": ("struct U { int operator,(int) const { return 8; } };", "U u;", "u, 1"),
    "plain comma": ("struct U {};", "U u;", "u, 8"),
    "enum's star": ("enum E { ONE = 1 }; int operator*(E) { return 8; }", "", "*ONE"),
    "plain not": ("enum E { NONE };", "", "8 * !NONE"),
    "sum of enums": ("enum E { A, B }; int f(E) { return 1; } int f(int) { return 8; }", "", "f(A + B)"),
    "forwarded": ("template <class T> void set(T&& a) { a = 8; }", "int v = 1; set(v);", "v"),
    "declared template": (
        "template <int N> struct P; template <> struct P<2> { static constexpr int v = 8; };"
        "template <int N> struct P { static constexpr int v = 1; }; template <int N> struct P;",
        "",
        "P<2>::v * P<3>::v",
    ),
    "nominated overload": (
        "int f(float) { return 1; } namespace a { int f(int) { return 8; } } using namespace a;",
        "",
        "f(0)",
    ),
    "nominated in a block": (
        "int f(int) { return 8; } namespace a { int f(float) { return 1; } }",
        "using namespace a;",
        "f(0)",
    ),
    "two namespaces": (
        "namespace a { int f(float) { return 1; } } namespace b { int f(int) { return 8; } }"
        "namespace c { using namespace a; using namespace b; }",
        "",
        "c::f(0)",
    ),
    "two used names": (
        "namespace a { int f(float) { return 1; } } namespace b { int f(int) { return 8; } }",
        "using b::f; using a::f;",
        "f(0)",
    ),
    "nearer than the nominated": (
        "namespace a { const int N = 1; }"
        "namespace b { const int N = 8; int f() { using namespace a; return N; } }",
        "",
        "b::f()",
    ),
    "variable named as a namespace": (
        "const int N = 1; namespace a { const int N = 8; }",
        "int a = 0; using a::N;",
        "N",
    ),
    "address": ("struct U { int v = 1; int w = 8; int* operator&() { return &w; } };", "U u;", "*(int*)&u"),
    "dependent base": (
        "template <class T> struct A { int f() { return 8; } };"
        "template <class T> struct B : A<T> { int g() { return this->f(); } };",
        "B<int> b;",
        "b.g()",
    ),
    "arrow": (EIGHT + "struct U { int v = 1; Eight e; Eight* operator->() { return &e; } };", "U u;", "u->v"),
    "member": (EIGHT + "struct U { Eight e; };", "U u;", "u.e.v"),
    "elements": (EIGHT, "Eight e[2];", "e[1].v"),
    "converted element": (EIGHT, "Eight e[2] = {1};", "e[0].v * e[1].v / 8"),
    "converted member": (EIGHT + "struct U { Eight e; };", "U u{1};", "u.e.v"),
    "converted argument": (EIGHT + "int f(const Eight& e) { return e.v; }", "", "f(1)"),
    "hidden member": (
        "struct A { int f() { return 8; } }; struct B : A { int f() { return 1; } };",
        "B b; A& a = b;",
        "a.f()",
    ),
    "namespace of the argument": (
        "template <class T> int f(T) { return 1; } namespace a { struct U {}; int f(U) { return 8; } }",
        "a::U u;",
        "f(u)",
    ),
    "local after a lambda": ("constexpr int n8 = 8;", "auto f = [&] { return n8; }; int n8 = 1;", "f()"),
    "empty member": ("struct None {}; struct S { None none; float x; };", "", "sizeof(S)"),
    "unsigned enum": ("enum Flags { LOW = 1, HIGH = 0x80000000 };", "", "HIGH > 0 ? 8 : 1"),
    "long enum": ("enum E { FAR = 1ll << 40 };", "", "sizeof(E)"),
    "deduced length": ("struct P { short x; };", "P p{}; P a[] = {p, {2}, p, p};", "sizeof(a)"),
    "empty base": ("struct None {}; struct S : None { double x; };", "", "sizeof(S)"),
}
NOT_FOLLOWED = {
    "specialized for a forwarded reference": (
        "template <class T> int f(T&&) { return 1; } template <> int f<float&>(float&) { return 8; }",
        "float x = 0;",
        "f(x)",
    ),
    "anonymous union": ("", "int a = 8; { union { int a; float f; }; a = 1; }", "a"),
    "declarator in parentheses": ("", "int a = 8; { int (a); a = 1; }", "a"),
    "struct's declarator in parentheses": ("struct U { int v; };", "U u{8}; { U (u); u.v = 1; }", "u.v"),
    "member of an empty base's type": ("struct A {}; struct B : A { A a; };", "", "4 * sizeof(B)"),
    "reference in parentheses": ("", "int a = 0; int& r(a); a = 1; r = 8;", "a"),
    "capture with a value": ("", "int a; auto f = [&, b = 8] { a = b; }; a = 1; f();", "a"),
    "reference to a choice, then a store": ("", "int a, b = 0; int& r = b == 0 ? a : b; a = 1; r = 8;", "a"),
    "reference to an assignment": ("", "int a = 0; int& r = (a += 1); a = 1; r = 8;", "a"),
    "deduced reference, then a store": ("", "int a; decltype(auto) r = (a); a = 1; r = 8;", "a"),
    "local destructor": ("", "int a; struct Z { int& r; ~Z() { r = 8; } }; { Z z{a}; a = 1; }", "a"),
    "local struct hides another": (
        "struct Z { char c; };",
        "struct Z { double d; ~Z() { d = 0; } };",
        "sizeof(Z)",
    ),
    "base's constructor": (EIGHT + "struct U : Eight {};", "U u;", "u.v"),
    "later constant": (
        "constexpr int N = 8; namespace a { int f() { return N; } constexpr int N = 1; }",
        "",
        "a::f()",
    ),
    "this copied": ("struct U { int v; void f() { [*this]() mutable { v = 1; }(); } };", "U u{8}; u.f();", "u.v"),
    "past a dependent base": (
        "int f() { return 8; } template <class T> struct A { int f() { return 1; } };"
        "template <class T> struct B : A<T> { int g() { return f(); } };",
        "B<int> b;",
        "b.g()",
    ),
    "and": ("struct U { int operator&&(int) const { return 8; } };", "U u;", "u && 1"),
    "enum's or": ("enum E { ONE = 1 }; int operator||(int, E) { return 8; }", "", "0 || ONE"),
    "enum's not": ("enum E { NONE }; int operator!(E) { return 8; }", "", "!NONE"),
    "size of a lambda": ("", "double e = 0; auto h = [e] { return e; };", "sizeof(h)"),
    "enable_if": (
        "template <int V, std::enable_if_t<V == 4, int> = 0> int f(int) { return 1; }"
        "template <int V, std::enable_if_t<V != 4, int> = 0> int f(long) { return 8; }",
        "",
        "f<1>(0)",
    ),
    "signed char": ("int f(char) { return 1; } int f(int) { return 8; }", "", "f((signed char)1)"),
    "long long": ("int f(long) { return 1; } template <class T> int f(T) { return 8; }", "", "f(1ll)"),
    "const pointer": (
        "int f(const int*) { return 1; } template <class T> int f(T*) { return 8; }",
        "int v;",
        "f(&v)",
    ),
    "rvalue": ("int f(int&) { return 1; } int f(long) { return 8; }", "", "f(1)"),
    "variadic": ("int f(long) { return 1; } template <class... T> int f(T... all) { return 8; }", "", "f(1)"),
    "deduced reference": ("template <class T> void set(T&& a) { T b = a; b = 8; }", "int v = 1; set(v);", "v"),
    "member's assignment": (
        "struct S { int v; void operator=(const S& o) { v = 8 * o.v; } }; struct U { S s; };",
        "U a{{1}}, b{{1}}; a = b;",
        "a.s.v",
    ),
    "copied lambda": ("", "int v = 8; auto f = [v]() mutable { return v--; }; auto h = f; h();", "f()"),
    "later on the line": (
        "int f(long) { return 8; } int h() { return f(1); } int f(int) { return 1; }",
        "",
        "h()",
    ),
    "variadic constructor": (
        "struct U { int v = 1; template <class... T> U(T... all) { v = 8; } };",
        "U u;",
        "u.v",
    ),
    "for long long": (TRAIT + "template <> struct V<long long> { static const int v = 1; };", "", "V<long>::v"),
    "const argument": (TRAIT + FOR_FLOAT, "", "V<const float>::v"),
    "const alias": (TRAIT + FOR_FLOAT + "using C = const float;", "", "V<C>::v"),
    "const deduced": (
        TRAIT + FOR_FLOAT + "template <class T> int f(T*) { return V<T>::v; }",
        "const float x = 0;",
        "f(&x)",
    ),
    "const deduced for a function": (
        "template <class T> int f(T*) { return 8; } template <> int f<float>(float*) { return 1; }",
        "const float x = 0;",
        "f(&x)",
    ),
    "specialized outside its namespace": (
        "namespace a { template <class T> struct V { static const int v = 1; }; }"
        "template <> struct a::V<float> { static const int v = 8; };",
        "",
        "a::V<float>::v",
    ),
    "auto parameter": (
        "template <auto N> struct V { static const int v = 8; };"
        "template <> struct V<1> { static const int v = 1; };",
        "",
        "V<1u>::v",
    ),
    "later overload": ("int f(long) { return 8; } int h() { return f(1); }\nint f(int) { return 1; }", "", "h()"),
    "braces left out": ("", "short a[][2] = {1, 2, 3, 4};", "sizeof(a)"),
    "length of a string": ("", 'char a[] = "1234567";', "sizeof(a)"),
    "tail padding": ("struct A { int a; private: char z; }; struct B : A { char d; };", "", "sizeof(B)"),
    "unknown value for a specialization": (WIDTH, "", "W<sizeof(std::true_type) * 4>::v"),
    "unknown type for a specialization": (
        "template <class T> int f() { return 1; } template <> int f<float>() { return 8; }",
        "",
        "f<std::decay_t<float>>()",
    ),
    "list for a constructor": ("struct S { int v; S(int a, int) : v(a) {} };", "int j = 8; S x{j, j++};", "x.v"),
    "one member aligned": ("struct S { char a[3] __attribute__((aligned(8))), b; };", "", "sizeof(S)"),
    "packed enum": ("enum __attribute__((packed)) E { A };", "", "8 * sizeof(E)"),
    "largest alignment": ("struct __attribute__((aligned)) S { char c; };", "", "sizeof(S) / 2"),
    "machine mode": ("typedef int V __attribute__((mode(DI)));", "", "sizeof(V)"),
    "no unique address": ("struct E {}; struct S { [[no_unique_address]] E e; long v; };", "", "sizeof(S)"),
    "lowered alignment": (
        "typedef int I __attribute__((aligned(1))); struct S { char a; I b; char c[3]; };",
        "",
        "sizeof(S)",
    ),
    "reference to a choice": ("", "int a = 1, b = 2; const int& r = a < b ? a : b; a = 8;", "r"),
    "reference to an increment": ("", "int a = 0; const int& r = ++a; a = 8;", "r"),
    "explicit rival": ("struct S { int a; S(int) : a(8) {} explicit S(unsigned) : a(1) {} };", "S x = 1u;", "x.a"),
    "braces deduce nothing": ("template <class T> int f(T) { return 1; } int f(int) { return 8; }", "", "f({1})"),
    "conversion in a condition": (CONVERTS, "C c; if (c) {}", "c.v"),
    "conversion in a subscript": (CONVERTS, "C c; int a[1] = {0}; a[c] = 0;", "c.v"),
    "conversion in a switch": (CONVERTS, "C c; switch (c) { default:; }", "c.v"),
    "conversion for a sign": (CONVERTS, "C c; int n = -c;", "c.v"),
    "virtual base": ("struct A { int a; }; struct B : virtual A { int b; };", "", "sizeof(B) / 2"),
    "aligned typedef": ("typedef float F __attribute__((aligned(8))); struct S { F x; };", "", "sizeof(S)"),
}


def test_gcc_agrees_that_every_stride_is_8(tmp_path):
    cases = [*FOLLOWED.values(), *NOT_FOLLOWED.values()]
    source = "".join(
        f"namespace case{number} {{ {before} int stride() {{ {setup} return {stride}; }} }}\n"
        for number, (before, setup, stride) in enumerate(cases)
    )
    calls = "".join(f'std::printf("%d ", case{number}::stride());' for number in range(len(cases)))
    (tmp_path / "a.cpp").write_text(f"#include <cstdio>\n#include <type_traits>\n{source}int main() {{ {calls} }}")
    run(tool("g++"), "-std=c++17", "a.cpp", cwd=tmp_path)
    assert run(tmp_path / "a.out").stdout.split() == ["8"] * len(cases)


@pytest.mark.parametrize("name", FOLLOWED)
def test_it_is_read_as_the_language_reads_it(answer, name):
    before, setup, stride = FOLLOWED[name]
    result = answer(f"{setup} s[t * ({stride})] = 0;", before)
    assert (counts(result), result["partial"]) == ([8], False)


@pytest.mark.parametrize("name", NOT_FOLLOWED)
def test_or_else_the_answer_is_partial(answer, name):
    before, setup, stride = NOT_FOLLOWED[name]
    result = answer(f"{setup} s[t * ({stride})] = 0;", before)
    assert (counts(result), result["partial"]) == ([None], True)


@pytest.mark.parametrize(
    ("before", "use"),
    [
        ("struct A { friend void operator+=(A&, const float& r) { use((&r)[1]); } };", "A a; a += s[40];"),
        ("enum E { ONE }; float operator%(const float& r, E) { return (&r)[1]; }", "g[0] = s[40] % ONE;"),
        ("struct V { const float* p; V(const float& r) : p(&r) {} };", "V v[1] = {s[40]}; g[0] = v[0].p[1];"),
        ("", "const float& r = std::max(s[40], s[41]); g[0] = (&r)[1];"),
        ("", "*(float4*)g = *(const float4*)&std::max(s[40], s[44]);"),
        ("", "g[0] = __builtin_addressof(s[40])[1];"),
    ],
)
def test_a_use_that_a_swizzle_would_miss_rules_it_out(tmp_path, before, use):
    source = f"{before}\n__global__ void k(float* g) {{ __shared__ float s[1024]; s[threadIdx.x * 32] = 0; USE }}"
    assert cures(read(tmp_path, source.replace("USE", ""), block=32)) == ["swizzle"]
    assert cures(read(tmp_path, source.replace("USE", use), block=32)) == []


def test_a_lambda_at_the_kernels_start_cannot_name_an_array_of_another_namespace(tmp_path):
    array = "__shared__ float s[32][32];"
    kernel = "__global__ void k(float* g) { using namespace a; s[threadIdx.x][0] = 0; }"
    assert cures(read(tmp_path, f"namespace a {{ {array} }}\n{kernel}", block=32)) == ["padding"]
    assert cures(read(tmp_path, f"namespace a {{ {array}\n{kernel} }}", block=32)) == ["padding", "swizzle"]


READS_ITS_OWN = """template <class V> __device__ void copy(float* g) {
    __shared__ __align__(16) float s[32][32];
    ((V*)g)[threadIdx.x] = *(V*)&s[threadIdx.x][0];
}
template <class... F> __device__ void all(F... f) { (f(), ...); }
__global__ void k(float* g) { BODY }"""
HIDDEN_CALLS = [
    "int once[1] = {0}; for (int i : once) copy<float4>(g);",
    "struct Guard { float* g; __device__ ~Guard() { copy<float4>(g); } }; Guard guard{g};",
    "all([&] { copy<float4>(g); });",
    "auto wide = [&] { copy<float4>(g); }; all(wide);",
    "auto wide = [&] { copy<float4>(g); }; Task task(wide);",
]


@pytest.mark.parametrize("call", HIDDEN_CALLS)
def test_a_call_that_is_not_followed_may_be_of_the_helper_that_owns_the_array(tmp_path, call):
    def with_body(body):
        return read(tmp_path, READS_ITS_OWN.replace("BODY", body), block=32)

    assert cures(with_body("copy<float>(g);")) != []
    assert cures(with_body(f"copy<float>(g); {call}")) == []
    assert to_json(with_body(call))["partial"]


def test_an_alignment_on_a_forward_declaration_is_not_lost(answer):
    """nvcc makes the struct 8 bytes."""
    assert answer("s[t * sizeof(S)] = 0;", "struct __align__(8) S; struct S { char c; };")["partial"]


def test_a_files_own_min_stands_beside_cudas(answer):
    own = "__device__ int min(short, short) { return 1; }"
    assert counts(answer("s[t * min(8, 65536)] = 0;", own)) == [8]
    assert counts(answer("short n = 8; s[t * min(n, n)] = 0;", own)) == [1]


def test_a_members_own_assignment_may_reach_shared_memory(answer):
    inner = "struct In { float v; void operator=(const In&) { extern __shared__ float d[]; v = d[33]; } };"
    assert answer("Out a{}, b{}; a = b; s[t] = 0;", inner + "struct Out { In m; };")["partial"]


@pytest.mark.parametrize(
    ("use", "after"),
    [
        ("g[0] = boxed(v).get<1>();", ""),
        ("Box<decltype(v)>::type w = v;", ""),
        ("g[0] = open(boxed(v), 0);", "__device__ float open(Box<float>, int) { return 2; }"),
    ],
    ids=["member template", "nested type", "later overload"],
)
def test_a_swizzle_makes_no_type_dependent_where_a_template_would_notice(tmp_path, use, after):
    source = f"""template <class T> struct Box {{
        using type = T;
        template <int N> __device__ int get() {{ return N; }}
    }};
    __device__ Box<float> boxed(float) {{ return {{}}; }}
    __device__ float open(Box<float>, double) {{ return 1; }}
    template <int N> __global__ void k(float* g) {{
        __shared__ float s[1024];
        auto v = s[threadIdx.x * 32];
        {use}
    }}
    {after}
    template __global__ void k<1>(float*);"""
    swizzled = patched(read(tmp_path, source, block=32))["swizzle"]
    assert "constexpr int s_swizzle" in swizzled
    (tmp_path / "k.cu").write_text(swizzled)
    run(tool("nvcc"), "-ptx", "k.cu", cwd=tmp_path)


def test_a_local_struct_cannot_see_a_lambda_so_the_swizzle_is_a_function(tmp_path):
    source = """__global__ void k(float* g) {
        __shared__ float s[1024];
        struct Local { float v = s[41]; };
        s[threadIdx.x * 32] = g[1];
        g[0] = Local().v;
    }"""
    (tmp_path / "k.cu").write_text(patched(read(tmp_path, source, block=32))["swizzle"])
    run(tool("nvcc"), "-ptx", "k.cu", cwd=tmp_path)
    assert "st.shared" in (tmp_path / "k.ptx").read_text()


@pytest.mark.parametrize("capture", ["&", "="])
def test_a_lambda_that_comes_before_the_array_still_sees_the_swizzle(tmp_path, capture):
    source = f"""__global__ void k(float* g) {{
        int x = threadIdx.x;
        auto column = [{capture}](const float* p) {{ return p[x * 32]; }};
        __shared__ float s[1024];
        s[x * 32] = x;
        __syncthreads();
        g[x] = column(s);
    }}"""
    (tmp_path / "k.cu").write_text(patched(read(tmp_path, source, block=32))["swizzle"])
    run(tool("nvcc"), "-ptx", "k.cu", cwd=tmp_path)
    assert "ld.shared" in (tmp_path / "k.ptx").read_text()


ROW_START = "[&](int row) -> float& { return s[row][0]; }"


@pytest.mark.parametrize(
    ("before", "setup", "kinds"),
    [
        ("", f"__shared__ float s[32][32]; auto at = {ROW_START};", ["padding", "swizzle"]),
        (
            f"__device__ auto f() {{ __shared__ float s[32][32]; return {ROW_START}; }}",
            "auto at = f();",
            ["padding"],
        ),
        ("", f"auto at = [] {{ __shared__ float s[32][32]; return {ROW_START}; }}();", ["padding"]),
        ("", f"__shared__ float s[32][32]; auto at = [=] {{ return {ROW_START}; }}();", ["padding"]),
    ],
)
def test_no_lambda_is_made_to_capture_what_it_may_outlive(tmp_path, before, setup, kinds):
    source = f"{before}\n__global__ void k(float* g) {{ {setup} at(threadIdx.x) = g[0]; }}"
    assert cures(read(tmp_path, source, block=32)) == kinds


def test_a_length_that_a_build_may_define_as_an_expression_is_parenthesized(tmp_path):
    source = """#ifndef W
    #define W 32
    #endif
    __global__ void k(float* g) { __shared__ float s[32][W]; s[threadIdx.x][0] = g[0]; }"""
    patches = patched(read(tmp_path, source, block=32))
    assert "s[32][(W) + 1]" in patches["padding"]
    assert "row * (W) + col" in patches["swizzle"]


def test_a_pointer_that_reaches_shared_memory_on_a_later_trip_is_seen(answer):
    result = answer("float *now = g, *next = g; for (int i = 0; i < n; ++i) { now[t] = 0; now = next; next = s; }")
    assert (counts(result), result["partial"]) == ([None], True)


@pytest.mark.parametrize("use", ["g[t] = P<float, 1>::at(t);", "P<float, 1> p(t);"])
def test_shared_memory_in_a_partial_specialization_makes_the_answer_partial(answer, use):
    before = """template <class T, int N> struct P;
    template <class T> struct P<T, 1> {
        static __device__ T at(int i) { extern __shared__ float u[]; return u[i]; }
        __device__ P(int i) { at(i); }
    };"""
    assert not answer("s[t] = 0;", before)["partial"]
    assert answer(f"s[t] = 0; {use}", before)["partial"]


@pytest.mark.parametrize("use", ["U u((signed char)t);", "U{} + (signed char)t;"])
def test_so_does_shared_memory_in_an_overload_that_could_not_be_chosen(answer, use):
    before = """struct U {
        U() = default;
        U(char) {}
        U(int i) { extern __shared__ float u[]; u[i] = 0; }
    };
    void operator+(U, char) {}
    void operator+(U, int i) { extern __shared__ float u[]; u[i] = 0; }"""
    assert not answer("s[t] = 0;", before)["partial"]
    assert answer(f"s[t] = 0; {use}", before)["partial"]


def test_a_swizzle_takes_no_address_that_a_struct_could_overload(tmp_path):
    source = """struct E { float v; void operator&() = delete; };
    __global__ void k(float* g) { __shared__ E s[32][32]; s[threadIdx.x][0].v = g[0]; }"""
    (tmp_path / "k.cpp").write_text(patched(read(tmp_path, source, block=32))["swizzle"])
    run(tool("g++"), "-std=c++20", "-fsyntax-only", "-include", HERE / "host.h", tmp_path / "k.cpp")


@pytest.mark.parametrize(
    ("head", "use"),
    [
        ("operator&&(float2, float2)", "float2 a = {1, 2}; g[0] = a && a;"),
        ("operator||(float2, int)", "float2 a = {1, 2}; if (a || 1) g[0] = 0;"),
        ("operator!(int2)", "int2 a = {1, 2}; g[0] = !a;"),
        ('operator""_s(unsigned long long)', "g[0] = 1_s;"),
        ('operator"" _s(char)', "g[0] = 'a'_s;"),
        ('operator""_s(const char*, size_t)', 'g[0] = "a"_s;'),
    ],
)
def test_shared_memory_in_an_operator_is_never_missed(answer, head, use):
    before = f"__device__ bool {head} {{ extern __shared__ float u[]; return u[threadIdx.x * 32] > 0; }}"
    assert answer("s[t] = 0;", before)["conflict_free"]
    assert not answer(f"s[t] = 0; {use}", before)["conflict_free"]
