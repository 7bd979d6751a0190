"""Control flow and unknown values. Each count is worked out by hand: a stride of 4n bytes is gcd(n, 32)-way."""

import pytest

from swizzle_docs import ExampleError
from tests.frontends.answers import counts, notes
from tests.sass.listings import answer

N = "c[0x0][0x168]"
LOAD_DATA = "LDG.E R5, [R8.64]"
STRIDE_128 = "IMAD.SHL.U32 R2, R0, 0x80, RZ"


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("LDS R4, [R0.X4]", ("load", 4, 1, 1)),
        ("LDS R4, [R0.X8+0x10]", ("load", 4, 2, 1)),
        ("LDS.U8 R4, [R2]", ("load", 1, 32, 1)),
        ("STS.128 [R0.X16], R4", ("store", 16, 4, 4)),
        ("STS.64 [R2+URZ], R4", ("store", 8, 32, 2)),
        ("LDSM.16.M88.4 R4, [R2]", ("ldmatrix.x4", 16, 32, 4)),
        ("LDSM.16.MT88.2 R4, [R2]", ("ldmatrix.x2.trans", 16, 16, 2)),
        ("STSM.16.M88 [R0.X16], R4", ("stmatrix.x1", 16, 1, 1)),
        ("LDGSTS.E.BYPASS.128 [R2], desc[UR8][R4.64], P0", ("cp.async", 16, 32, 4)),
    ],
)
def test_each_kind_of_access(tmp_path, instruction, expected):
    result = answer(tmp_path, STRIDE_128, instruction)
    assert counts(result, "op", "bytes", "wavefronts", "ideal") == [expected]
    assert counts(result, "instruction") == [instruction.split()[0]]
    assert (result["from"], result["partial"]) == ("compiled", False)


def test_threads_meet_again_after_a_path_that_lies_past_the_exit(tmp_path):
    result = answer(
        tmp_path,
        "ISETP.GE.AND P0, PT, R0, 0x10, PT",
        "@P0 BRA `(.L_far)",
        STRIDE_128,
        ".L_join:",
        "STS [R2], RZ",
        "EXIT",
        ".L_far:",
        STRIDE_128,
        "BRA `(.L_join)",
    )
    assert counts(result, "instructions", "wavefronts") == [(1, 32)]


def test_threads_leave_a_loop_one_by_one(tmp_path):
    loop = [
        ".L_0:",
        "STS [R2], RZ",
        "IADD3 R0, R0, -0x1, RZ",
        "ISETP.GE.AND P0, PT, R0, RZ, PT",
        "@P0 BRA `(.L_0)",
    ]
    result = answer(tmp_path, STRIDE_128, *loop, "LDS R4, [R2]")
    assert counts(result, "instructions", "total") == [(32, sum(range(33))), (1, 32)]


def counted_loop(*body):
    return [
        "MOV R3, RZ",
        ".L_0:",
        *body,
        "IADD3 R3, R3, 0x1, RZ",
        f"ISETP.LT.AND P0, PT, R3, {N}, PT",
        "@P0 BRA `(.L_0)",
    ]


def test_a_loop_of_unknown_length_is_counted_once(tmp_path):
    body = counted_loop("STS [R2], RZ")
    unknown, known = answer(tmp_path, STRIDE_128, *body), answer(tmp_path, STRIDE_128, *body, let={"arg1": 7})
    assert (counts(unknown, "total"), unknown["partial"], [*notes(unknown)]) == ([32], False, ["loop"])
    assert "-D arg1=" in notes(unknown)["loop"]
    assert (counts(known, "total"), known["notes"]) == ([7 * 32], [])


def test_trips_that_may_cost_more_make_the_answer_partial(tmp_path):
    result = answer(tmp_path, *counted_loop("IMAD R2, R0, R3, RZ", "STS [R2.X4], RZ"))
    assert (result["partial"], result["conflict_free"]) == (True, False)
    assert "varies" in notes(result)


def test_what_such_a_loop_changes_is_unknown_after_it(tmp_path):
    result = answer(tmp_path, *counted_loop(), "IMAD R2, R0, R3, RZ", "STS [R2.X4], RZ")
    assert counts(result) == [None]
    assert "arg1" in result["sites"][0]["reason"]


def test_a_loop_that_no_access_depends_on_costs_nothing(tmp_path):
    result = answer(tmp_path, *counted_loop(LOAD_DATA), "STS [R0.X4], R5", let={"arg1": 2_000_000_000})
    assert (counts(result), result["notes"]) == ([1], [])


def test_a_loop_that_data_may_end_early_is_counted_to_its_bound(tmp_path):
    body = counted_loop("STS [R2], RZ", LOAD_DATA, "ISETP.EQ.AND P1, PT, R5, RZ, PT", "@P1 EXIT")
    result = answer(tmp_path, STRIDE_128, *body, let={"arg1": 5})
    assert (counts(result, "instructions"), [*notes(result)]) == ([5], ["branch"])


def test_an_endless_loop_is_refused(tmp_path):
    with pytest.raises(ExampleError, match="does not end"):
        answer(tmp_path, ".L_0:", "STS [R0.X4], RZ", "BRA `(.L_0)")


def test_both_ways_of_a_branch_on_data_are_counted(tmp_path):
    test = [LOAD_DATA, "ISETP.EQ.AND P0, PT, R5, RZ, PT", STRIDE_128, "MOV R3, R2", "@P0 BRA `(.L_0)"]
    result = answer(tmp_path, *test, "STS [R2], RZ", "MOV R3, RZ", ".L_0:", "LDS R4, [R2]", "LDS R4, [R3]")
    assert counts(result) == [32, 32, None]
    assert "data" in notes(result)["branch"]


def test_an_address_is_known_under_the_guard_that_made_it(tmp_path):
    test = [LOAD_DATA, "ISETP.EQ.AND P0, PT, R5, RZ, PT", "MOV R2, R5"]
    result = answer(tmp_path, *test, f"@P0 {STRIDE_128}", "@P0 STS [R2], RZ", "@!P0 STS [R2], RZ")
    assert counts(result) == [32, None]


@pytest.mark.parametrize(("branch", "expected"), [("@P0 BRA", 32), ("@!P0 BRA", None), ("BRA.U.ANY P0,", None)])
def test_a_write_under_a_guard_has_been_made_where_a_branch_on_that_guard_leads(tmp_path, branch, expected):
    result = answer(
        tmp_path,
        LOAD_DATA,
        "ISETP.NE.AND P0, PT, R5, R0, PT",
        "@P0 IMAD.SHL.U32 R5, R0, 0x80, RZ",
        f"{branch} `(.L_store)",
        "IMAD.SHL.U32 R5, R0, 0x80, RZ",
        ".L_store:",
        "STS [R5], RZ",
    )
    assert counts(result) == [expected]


def test_false_and_unknown_is_false(tmp_path):
    test = [LOAD_DATA, "ISETP.LT.AND P1, PT, R0, 0x4, PT", "ISETP.EQ.AND P0, PT, R5, RZ, P1"]
    assert counts(answer(tmp_path, *test, STRIDE_128, "@P0 STS [R2], RZ")) == [4]


def test_a_number_packed_beside_data_stays_known(tmp_path):
    packing = [LOAD_DATA, STRIDE_128, "PRMT R5, R2, 0x7610, R5"]
    unpacking = ["LOP3.LUT R6, R5, 0xffff, RZ, 0xc0, !PT", "SHF.R.U32.HI R7, RZ, 0x10, R5"]
    assert counts(answer(tmp_path, *packing, *unpacking, "LDS R4, [R6]", "LDS R4, [R7]")) == [32, None]


def test_a_predicate_saved_beside_an_unknown_one_stays_known(tmp_path):
    tests = [LOAD_DATA, "ISETP.EQ.AND P0, PT, R5, RZ, PT", "ISETP.LT.AND P1, PT, R0, 0x3, PT"]
    saving = ["P2R R6, PR, RZ, 0x3", "ISETP.EQ.AND P1, PT, RZ, RZ, PT", "R2P PR, R6, 0x3"]
    result = answer(tmp_path, *tests, *saving, STRIDE_128, "@P1 STS [R2], RZ")
    assert (counts(result), result["notes"]) == ([3], [])


def test_an_unknown_opcode_is_named_only_if_an_address_depends_on_it(tmp_path):
    harmless = answer(tmp_path, STRIDE_128, "FROB.X R8, R0", "LDS R4, [R2]")
    assert (counts(harmless), harmless["notes"]) == ([32], [])
    for instruction in ("FROB.X R2, R0", "FROB.X R0, R0", "IADD3.NEW R2, R0, R0, RZ"):  # R0 may start four
        result = answer(tmp_path, STRIDE_128, instruction, "LDS R4, [R2]")
        assert result["partial"]
        assert instruction.split()[0] in result["sites"][0]["reason"]


@pytest.mark.parametrize("instruction", ["FROB [R0], R1", "STS [R0+`(elsewhere)], R1", "LDS R1, [R0.X3]"])
def test_what_may_access_shared_memory_is_never_passed_over(tmp_path, instruction):
    assert answer(tmp_path, instruction)["partial"]


def test_a_tensor_core_overwrites_all_its_registers(tmp_path):
    code = ["MOV R7, R0", "MOV R8, R0", "HMMA.16816.F32 R4, R12, R16, RZ", "LDS R1, [R7.X4]", "LDS R1, [R8.X4]"]
    assert counts(answer(tmp_path, *code)) == [None, 1]


@pytest.mark.parametrize(
    ("instruction", "op", "partial"),
    [
        ("UTMALDG.2D [UR8], [UR4]", "tma", False),
        ("HGMMA.64x64x16.F32 R24, gdesc[UR8].tnspB, R24, gsb0", "wgmma", False),
        ("ATOMS.ADD RZ, [R0.X4+0x400], R3", "atomic", True),
    ],
)
def test_what_is_listed_and_not_counted(tmp_path, instruction, op, partial):
    result = answer(tmp_path, instruction, "LDS R4, [R0.X4+0x400]", architecture="sm_90")
    assert counts(result, "op", "wavefronts") == [(op, None), ("load", 1)]
    assert (result["partial"], result["conflict_free"]) == (partial, not partial)


def test_a_generic_access_counts_for_the_threads_that_point_into_shared_memory(tmp_path):
    pointer = [STRIDE_128, "S2R R3, SR_SWINHI", "ISETP.LT.AND P0, PT, R0, 0x8, PT", "SEL R3, R3, 0x5, P0"]
    result = answer(tmp_path, *pointer, "LD.E R4, desc[UR4][R2.64]", architecture="sm_90")
    assert counts(result, "op", "wavefronts") == [("load", 8)]


def test_a_generic_access_through_an_argument_is_global(tmp_path):
    window = ["MOV R9, c[0x0][0x1c]", "ST.E [R8.64], R9"]
    through_argument = ["IMAD.WIDE R2, R0, 0x4, c[0x0][0x160]", "LD.E R4, [R2.64]"]
    through_memory = ["LDG.E.64 R2, [R8.64]", "LD.E R4, [R2.64]"]
    assert counts(answer(tmp_path, "MOV R9, c[0x0][0x1c]", *through_argument)) == []
    assert counts(answer(tmp_path, *through_memory)) == []
    assert counts(answer(tmp_path, *window, *through_memory))[-1] is None


def test_each_call_of_a_function_is_a_site(tmp_path):
    calls = ["IMAD.SHL.U32 R2, R0, 0x4, RZ", "CALL.REL.NOINC `(f)", STRIDE_128, "CALL.REL.NOINC `(f)", "EXIT"]
    function = ["f:", '//## File "k.cu", line 1', "LDS R4, [R2]", "RET.REL.NODEC R6 `(k)"]
    calls.insert(0, '//## File "k.cu", line 2')
    calls.insert(3, '//## File "k.cu", line 3')
    (tmp_path / "k.cu").write_text("f\nfirst\nsecond\n")
    sites = answer(tmp_path, *calls, *function)["sites"]
    assert [(site["line"], site["called_from"], site["wavefronts"]) for site in sites] == [
        (1, [{"file": "k.cu", "line": 2}], 1),
        (1, [{"file": "k.cu", "line": 3}], 32),
    ]


@pytest.mark.parametrize(("call", "partial"), [("`(vprintf)", False), ("`(elsewhere)", True), ("R8", True)])
def test_a_call_that_cannot_be_followed(tmp_path, call, partial):
    result = answer(tmp_path, f"CALL.ABS.NOINC {call}", "LDS R4, [R0.X4]")
    assert (counts(result), result["partial"]) == ([1], partial)


def test_a_jump_whose_targets_are_not_listed(tmp_path):
    result = answer(tmp_path, "LDC R4, c[0x2][R0]", "BRX R4 -0x30", "LDS R4, [R0.X4]")
    assert result["partial"]
    assert "jump" in notes(result)


def test_endless_recursion_is_refused(tmp_path):
    with pytest.raises(ExampleError, match="nested more than"):
        answer(tmp_path, "CALL.REL.NOINC `(f)", "EXIT", "f:", "LDS R4, [RZ]", "CALL.REL.NOINC `(f)", "RET R6 `(k)")
