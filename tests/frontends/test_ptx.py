"""Inline PTX and integer intrinsics, against plain models of the definitions in NVIDIA's manuals."""

import operator

import pytest

from tests.frontends.answers import counts, values_by_thread

THREADS = range(32)
# Each thread's operands, as the kernel computes them. `n` and `m` are amounts of bits, and some are too large.
OPERANDS = (
    "unsigned a = 2654435761u * t, b = 2246822519u * (t ^ 5) | 1, c = 0x01234567u << t % 8;"
    "unsigned n = t * 3, m = t ^ 9;"
    "unsigned long long w = (unsigned long long)a << 32 | b;"
)


def operands_of(t):
    a, b = 2654435761 * t % 2**32, 2246822519 * (t ^ 5) % 2**32 | 1
    return {"a": a, "b": b, "c": (0x01234567 << t % 8) % 2**32, "n": t * 3, "m": t ^ 9, "w": a << 32 | b}


def signed(value, bits=32):
    value %= 2**bits
    return value - 2**bits if value >> bits - 1 else value


def bit(value, position):
    return value >> position & 1


def from_bits(bits):
    return sum(each << position for position, each in enumerate(bits))


def quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def bfe(a, start, length, is_signed=False):
    sign = bit(a, min(start + length - 1, 31)) if is_signed and length else 0
    return from_bits(bit(a, start + i) if i < length and start + i < 32 else sign for i in range(32))


def bfi(field, base, start, length):
    return from_bits(bit(field, i - start) if start <= i < start + length else bit(base, i) for i in range(32))


def lop3(a, b, c, table):
    return from_bits(bit(table, bit(a, i) * 4 + bit(b, i) * 2 + bit(c, i)) for i in range(32))


def prmt(a, b, selectors):
    source = (b << 32 | a).to_bytes(8, "little")
    nibbles = [selectors >> 4 * place & 15 for place in range(4)]
    picked = [255 * bit(source[each & 7], 7) if each & 8 else source[each] for each in nibbles]
    return int.from_bytes(bytes(picked), "little")


def reversed_bits(a):
    return from_bits(bit(a, 31 - i) for i in range(32))


# An opcode, its sources, and the model of its result.
INSTRUCTIONS = [
    ("mov.b32", "a", lambda a: a),
    ("add.s32", "a b", operator.add),
    ("add.u32", "a -16", operator.add),
    ("add.u64", "w w", operator.add),
    ("add.s64", "w -16", operator.add),
    ("sub.u32", "a b", operator.sub),
    ("neg.s32", "a", operator.neg),
    ("mul.lo.s32", "a b", operator.mul),
    ("mul.lo.u64", "w w", operator.mul),
    ("mul.hi.u32", "a b", lambda a, b: a * b >> 32),
    ("mul.hi.s32", "a b", lambda a, b: signed(a) * signed(b) >> 32),
    ("mul.wide.u32", "a b", operator.mul),
    ("mul.wide.s32", "a b", lambda a, b: signed(a) * signed(b)),
    ("mad.lo.u32", "a 32 c", lambda a, b, c: a * b + c),
    ("mad.hi.u32", "a b c", lambda a, b, c: (a * b >> 32) + c),
    ("mad.wide.s32", "a b w", lambda a, b, w: signed(a) * signed(b) + w),
    ("div.u32", "a 7", operator.floordiv),
    ("div.s32", "a 7", lambda a, b: quotient(signed(a), b)),
    ("rem.u32", "a b", operator.mod),
    ("min.u32", "a b", min),
    ("min.s32", "a b", lambda a, b: min(signed(a), signed(b))),
    ("max.u32", "a b", max),
    ("max.s32", "a -5", lambda a, b: max(signed(a), b)),
    ("and.b32", "a 0xF0F0F0F0", operator.and_),
    ("and.b64", "w 0xFFFF0000FFFF0000", operator.and_),
    ("or.b32", "a b", operator.or_),
    ("xor.b32", "a b", operator.xor),
    ("not.b32", "a", operator.invert),
    ("shl.b32", "b n", operator.lshift),
    ("shl.b64", "w n", operator.lshift),
    ("shr.u32", "b n", operator.rshift),
    ("shr.s32", "b n", lambda b, n: signed(b) >> n),
    ("shr.s64", "w n", lambda w, n: signed(w, 64) >> n),
    ("bfe.u32", "b 4 3", bfe),
    ("bfe.u32", "b n m", bfe),
    ("lop3.b32", "a b c 0x96", lop3),
    ("lop3.b32", "a b c 0xCA", lop3),
    ("prmt.b32", "a b 0x5140", prmt),
    ("prmt.b32", "a b 0xB8F3", prmt),
    ("cvt.u64.u32", "a", lambda a: a),
    ("cvt.s64.s32", "a", signed),
    ("cvt.u32.u64", "w", lambda w: w),
    ("cvt.s32.s8", "a", lambda a: signed(a, 8)),
    ("cvt.u32.u16", "a", lambda a: a % 2**16),
]
# These need not be modelled. But their results must be right, or else unknown.
RARE_INSTRUCTIONS = [
    ("abs.s32", "a", lambda a: abs(signed(a))),
    ("add.sat.s32", "a b", lambda a, b: max(min(signed(a) + signed(b), 2**31 - 1), -(2**31))),
    ("max.relu.s32", "a b", lambda a, b: max(signed(a), signed(b), 0)),
    ("add.u16x2", "a b", lambda a, b: (a + b) % 2**16 | (a >> 16) + (b >> 16) << 16),
    ("mul.hi.u64", "w w", lambda a, b: a * b >> 64),
    ("mul24.lo.u32", "a b", lambda a, b: (a % 2**24) * (b % 2**24)),
    ("bfe.s32", "b n m", lambda b, n, m: bfe(b, n, m, is_signed=True)),
    ("bfi.b32", "a b n m", bfi),
    ("popc.b32", "a", int.bit_count),
    ("brev.b32", "a", reversed_bits),
    ("prmt.b32", "a b c", prmt),
    ("shf.l.wrap.b32", "a b n", lambda a, b, n: (b << 32 | a) << n % 32 >> 32),
    ("cvt.sat.u8.s32", "a", lambda a: max(min(signed(a), 255), 0)),
]
INTRINSICS = [
    ("__umulhi", "a b", lambda a, b: a * b >> 32),
    ("__mulhi", "a b", lambda a, b: signed(a) * signed(b) >> 32),
    ("__umul24", "a b", lambda a, b: (a % 2**24) * (b % 2**24)),
    ("__mul24", "a b", lambda a, b: signed(a, 24) * signed(b, 24)),
    ("__byte_perm", "a b c", lambda a, b, c: prmt(a, b, c & 0x7777)),
    ("__popc", "a", int.bit_count),
    ("__popcll", "w", int.bit_count),
    ("__ffs", "a", lambda a: (a & -a).bit_length()),
    ("__ffsll", "w", lambda w: (w & -w).bit_length()),
    ("__clz", "a", lambda a: 32 - a.bit_length()),
    ("__clzll", "w", lambda w: 64 - w.bit_length()),
    ("__brev", "a", reversed_bits),
    ("__funnelshift_l", "a b n", lambda a, b, n: (b << 32 | a) << n % 32 >> 32),
    ("__funnelshift_r", "a b n", lambda a, b, n: (b << 32 | a) >> n % 32),
    ("umin", "a -2", lambda a, b: min(a, b % 2**32)),
    ("umax", "a b", max),
]


def names(table):
    return [f"{name} {sources}" for name, sources, _ in table]


def modelled(model, sources, bits=32):
    def arguments(t):
        return [operands_of(t)[each] if each.isalpha() else int(each, 0) for each in sources.split()]

    return [model(*arguments(t)) % 2**bits for t in THREADS]


def result_bits(opcode):
    destination = next(part for part in opcode.split(".") if part[1:2].isdigit())
    return 64 if ".wide" in opcode or destination.endswith("64") else 32


def executed(folder, opcode, sources):
    registers = [each for each in sources.split() if each.isalpha()]
    numbers = iter(range(1, 5))
    text = ", ".join(f"%{next(numbers)}" if each.isalpha() else each for each in sources.split())
    inputs = ", ".join(f'"{"l" if name == "w" else "r"}"({name})' for name in registers)
    type, constraint = ("unsigned long long", "l") if result_bits(opcode) == 64 else ("unsigned", "r")
    statement = f'{type} d; asm("{opcode} %0, {text};" : "={constraint}"(d) : {inputs}); v = d;'
    return values_by_thread(folder, [f"{OPERANDS} {statement}"])[0]


@pytest.mark.parametrize(("opcode", "sources", "model"), INSTRUCTIONS, ids=names(INSTRUCTIONS))
def test_an_integer_instruction(tmp_path, opcode, sources, model):
    assert executed(tmp_path, opcode, sources) == modelled(model, sources, result_bits(opcode))


@pytest.mark.parametrize(("opcode", "sources", "model"), RARE_INSTRUCTIONS, ids=names(RARE_INSTRUCTIONS))
def test_a_rare_instruction_is_never_misread(tmp_path, opcode, sources, model):
    assert executed(tmp_path, opcode, sources) in (None, modelled(model, sources, result_bits(opcode)))


@pytest.mark.parametrize(("name", "sources", "model"), INTRINSICS, ids=names(INTRINSICS))
def test_an_intrinsic(tmp_path, name, sources, model):
    statement = f"{OPERANDS} v = (unsigned){name}({', '.join(sources.split())});"
    assert values_by_thread(tmp_path, [statement]) == [modelled(model, sources)]


@pytest.mark.parametrize(
    ("comparison", "holds"),
    [
        ("lt.s32", lambda a, b: signed(a) < signed(b)),
        ("lt.u32", operator.lt),
        ("ge.s32", lambda a, b: signed(a) >= signed(b)),
        ("hi.u32", operator.gt),
        ("ne.b32", operator.ne),
    ],
)
def test_a_predicate_selects(tmp_path, comparison, holds):
    text = f"{{ .reg .pred p; setp.{comparison} p, %1, %2; selp.b32 %0, %1, 7, p; }}"
    statement = f'{OPERANDS} unsigned d; asm("{text}" : "=r"(d) : "r"(a), "r"(b)); v = d;'
    assert values_by_thread(tmp_path, [statement]) == [modelled(lambda a, b: a if holds(a, b) else 7, "a b")]


def test_a_guarded_instruction_is_never_taken_for_one_that_always_runs(tmp_path):
    text = "{ .reg .pred p; setp.lt.u32 p, %1, 4; @p mov.u32 %0, 7; }"
    (values,) = values_by_thread(tmp_path, [f'unsigned d = 1; asm("{text}" : "+r"(d) : "r"(t)); v = d;'])
    assert values in (None, [7] * 4 + [1] * 28)


@pytest.mark.parametrize(
    ("register", "model"),
    [
        ("tid.x", lambda rank: rank % 12),
        ("tid.y", lambda rank: rank // 12 % 2),
        ("tid.z", lambda rank: rank // 24),
        ("ntid.x", lambda rank: 12),
        ("laneid", lambda rank: rank % 32),
    ],
)
def test_a_special_register(tmp_path, register, model):
    statement = f'unsigned d; asm("mov.u32 %0, %%{register};" : "=r"(d)); v = d;'
    assert values_by_thread(tmp_path, [statement], block=[12, 2, 3]) == [[*map(model, range(72))]]


@pytest.mark.parametrize(
    ("address", "offset"),
    [("%0", 0), ("%0+8", 8), ("%0 + -16", -16), ("%0+0x20", 32), ("%0 + 2*4", 8), ("%0+%1", 12)],
)
def test_an_offset_in_an_address(answer, address, offset):
    """Every lane's address is 64 bytes into a row of the banks, before the offset."""
    statement = f'asm("st.shared.u32 [{address}], 0;" :: "r"(at), "n"(12));'
    result = answer(f"unsigned at = __cvta_generic_to_shared(s + t * 32 + 16); {statement}")
    assert result["sites"][0]["collision"]["banks"] == [(64 + offset) // 4]


@pytest.mark.parametrize(
    ("instruction", "op", "width"),
    [
        ("ld.acquire.cta.shared.u32 r, [%0]", "load", 4),
        ("ld.relaxed.cluster.shared::cta.u32 r, [%0]", "load", 4),
        ("ld.volatile.shared.v2.u32 {r, q}, [%0]", "load", 8),
        ("ld.shared.v2.f64 {r, q}, [%0]", "load", 16),
        ("st.release.cta.shared.u16 [%0], 0", "store", 2),
        ("cp.async.ca.shared::cta.global [%0], [%1], 8", "cp.async", 8),
        ("cp.async.cg.shared.global.L2::256B [%0], [%1], 16, 4", "cp.async", 16),
        ("cp.async.ca.shared.global.L2::cache_hint.L2::64B [%0], [%1], 4, %1", "cp.async", 4),
        ("ldmatrix.sync.aligned.m8n8.x4.shared::cta.b16 {r, q, u, w}, [%0]", "ldmatrix.x4", 16),
        ("ldmatrix.sync.aligned.x4.m8n8.shared.b16.trans {r, q, u, w}, [%0]", "ldmatrix.x4.trans", 16),
    ],
)
def test_modifiers_change_neither_the_access_nor_its_width(answer, instruction, op, width):
    """All 32 lanes are on the same banks, in different rows."""
    statement = f'asm volatile("{instruction};" :: "r"(at), "l"(g));'
    result = answer(f"unsigned at = __cvta_generic_to_shared(s + t * 32); {statement}")
    assert (counts(result, "op", "bytes", "wavefronts"), result["partial"]) == ([(op, width, 32)], False)
