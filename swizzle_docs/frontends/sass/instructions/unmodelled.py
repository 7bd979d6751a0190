"""Every other instruction. All that is known of it is which registers it overwrites."""

import re
from collections.abc import Iterator

from ....trace import Cause, UnknownReason
from ..machine.state import Machine
from ..machine.values import DATA, RegisterValue, apply, unknown
from ..text.instruction import Instruction
from ..text.operands import Address, Operand, Register
from .memory import access_unmodelled
from .moves import width_of
from .registry import leading_predicates

# Each is matched against the opcode.
_HAS_NO_RESULT = re.compile(
    r"NOP|BAR|BSSY|BSYNC|BREAK|WARPSYNC|WARPGROUP\w*|ENDCOLLECTIVE|YIELD|NANOSLEEP|\w*DEPBAR|MEMBAR|FENCE|\w*ERRBAR"
    r"|STG|REDG|STTM|SUST|SURED|CCTL\w*|ARRIVES|UTMA\w+|UBLKPF|UTCBAR|UTCSHIFT|UCGABAR\w*|UVIRTCOUNT|USETSHMSZ"
    r"|ACQBULK|PREEXIT|PMTRIG|R2B|UGETNEXTWORKID|BPT"
)
# These end up here only if one of their operands is not understood.
_MAY_ACCESS_SHARED = re.compile(r"LDS|STS|LDSM|STSM|LDGSTS|ATOMS|LD|ST|ATOM")
_GIVES_DATA = re.compile(r"LDG|LDGMC|ATOMG|LDTM|TEX|TLD4?|TXD|TXQ|SULD|SUATOM|[HIDBQO]MMA|MOVM|B2R")
_GIVES_ONLY_PREDICATES = re.compile(r"\w*SETP2?|U?FCHK|USETMAXREG")
_HAS_TWO_DESTINATIONS = re.compile(r"TEX|TLD4?|TXD|TXQ")
_GIVES_ONE_WORD = re.compile(
    r"U?(F(ADD|MUL|FMA|MNMX3?|SET|SEL|SWZADD|RND|2FP?|2IP?)|I2FP?|I2IP?|MUFU|H(ADD|MUL|FMA|SET|MNMX)2|VHMNMX|MOVM"
    r"|VABSDIFF4?|VIADD|VIMNMX3?|VIADDMNMX|PRMT|MATCH|REDUX|CREDUX|BMOV|B2R|MOV|UTCATOMSWS)(32I|_32I)?"
)
# And these against the whole mnemonic, in order.
_RESULT_WORDS = [
    (re.compile(pattern), words)
    for pattern, words in [
        (r"D(ADD|MUL|FMA|MNMX)|F(ADD|MUL|FMA)2|LEPC|TEX|TLD|TX[DQ]", 2),
        (r"U?(F2F|I2F|FRND)\.F64|U?F2I.*\.[US]64|ATOMG.*\.[FSU]64", 2),
        (r"[HQ]MMA(\.SP)?\.\d+\.F16|HMMA\.884|[IB]MMA\.88", 2),
        (r"DMMA\.16", 8),
        (r"[HIDBQO]MMA", 4),
    ]
]
_TENSOR_MEMORY_LOAD = re.compile(r"(?:\.16dp(?P<bits>128|256)bit)?(?:\.[^x]\w*)*(?:\.x(?P<repeats>\d{1,3}))?")


def run_unmodelled(machine: Machine, instruction: Instruction) -> None:
    if _HAS_NO_RESULT.fullmatch(instruction.opcode):
        return
    gives_data = _GIVES_DATA.fullmatch(instruction.opcode)
    has_address = any(isinstance(operand, Address) for operand in instruction.operands)
    if _MAY_ACCESS_SHARED.fullmatch(instruction.opcode) or (has_address and not gives_data):
        access_unmodelled(machine, instruction)
    destinations = [*_destinations(instruction)]
    result = unknown(DATA) if gives_data else _unknown_result(machine, instruction, len(destinations))
    for destination in destinations:
        if isinstance(destination, Register):
            words = 1 if destination.is_predicate else _result_words(instruction, destination)
            machine.write_words(destination, [result] * words)


def _unknown_result(machine: Machine, instruction: Instruction, destination_count: int) -> RegisterValue:
    """The instruction is to blame, unless it is given something that is unknown anyway."""
    sources = [each for each in instruction.operands[destination_count:] if isinstance(each, Register)]
    inputs = apply(lambda *_: unknown(DATA).bits, *map(machine.bits, sources))
    if inputs.reason and inputs.reason.cause in (Cause.DATA, Cause.UNKNOWN_INSTRUCTION):
        result = unknown(inputs.reason)
    else:
        result = unknown(UnknownReason(Cause.UNKNOWN_INSTRUCTION, (instruction.mnemonic,)))
    result.may_point_to_shared = inputs.may_point_to_shared
    return result


def _destinations(instruction: Instruction) -> Iterator[Operand]:
    predicates, rest = leading_predicates(instruction.operands)
    yield from predicates[:2]
    if _GIVES_ONLY_PREDICATES.fullmatch(instruction.opcode):
        return
    count = 2 if _HAS_TWO_DESTINATIONS.fullmatch(instruction.opcode) or "256" in instruction.modifiers else 1
    yield from rest[:count]
    carries, sources = leading_predicates(rest[count:])
    yield from carries if sources else ()


def _result_words(instruction: Instruction, destination: Register) -> int:
    for pattern, words in _RESULT_WORDS:
        if pattern.match(instruction.mnemonic):
            return words
    if instruction.opcode == "LDTM" and (shape := _TENSOR_MEMORY_LOAD.match(instruction.mnemonic, len("LDTM"))):
        return int(shape["bits"] or 64) // 64 * int(shape["repeats"] or 1)
    if _GIVES_DATA.fullmatch(instruction.opcode) or _GIVES_ONE_WORD.fullmatch(instruction.opcode):
        return min(max(width_of(instruction) // 4, 1), 4)
    # A wide result is aligned to its width, so this covers whatever an opcode that is quite unknown may write.
    return next(words for words in (4, 2, 1) if (destination.number or 0) % words == 0)
