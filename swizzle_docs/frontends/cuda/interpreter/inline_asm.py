"""An asm statement: its operands and its text. ptx.py carries out each instruction."""

import re
from functools import lru_cache, partial
from typing import NamedTuple

from ..machine.access import load, store, value_of
from ..machine.events import Marker
from ..machine.state import InterpreterState
from ..machine.types import DATA, VOID
from ..machine.values import Value, unknown_value
from ..source.syntax import Node, Unsupported
from . import flow
from .ptx import PtxMachine

_INSTRUCTION = re.compile(
    r"[\s{}]*(?:@(?P<negated>!?)(?P<guard>[%\w]+)\s+)?(?P<opcode>[\w.:]+)\s*(?P<operands>.*)", re.DOTALL
)
_OPERAND = re.compile(r"\{[^}]*\}|\[[^\]]*\]|[^,\s]+")
_CONTROL_FLOW = re.compile(r"\b(bra|brx|exit|ret|call)\b")
_FENCE = re.compile(r"bar|fence|wait")
_AMD_LINE_END = re.compile(r"(?<=\S)\\n(\\t)?(?=\s*(ds|[sv])_)")  # its instructions have no semicolon
_SPACE_OR_COMMENT = re.compile(r"\\[nt]|//.*?(\\n|$)|/\*.*?\*/")


class PtxInstruction(NamedTuple):
    opcode: str
    operands: list[str]
    guard: str | None
    guard_is_negated: bool


@lru_cache(1024)
def instructions_of(statement: Node) -> list[PtxInstruction]:
    """Without declarations such as .reg. Raises Unsupported."""
    strings = statement["assembly_code"].words
    text = "".join(string[1:-1] for string in strings).replace("%%", "%")
    if any(not string.startswith('"') for string in strings) or _CONTROL_FLOW.search(text):
        raise Unsupported
    instructions = []
    for line in _SPACE_OR_COMMENT.sub(" ", _AMD_LINE_END.sub(";", text)).split(";"):
        if not line.strip("{} "):
            continue
        if (match := _INSTRUCTION.match(line)) is None:
            raise Unsupported
        if not match["opcode"].startswith("."):
            operands = _OPERAND.findall(match["operands"])
            instructions.append(PtxInstruction(match["opcode"], operands, match["guard"], bool(match["negated"])))
    return instructions


def operands_of(statement: Node) -> tuple[list[Node], list[Node]]:
    """Its outputs and its inputs. The text numbers them in that order."""
    outputs, inputs = (statement.fields.get(field) for field in ("output_operands", "input_operands"))
    return outputs.children if outputs else [], inputs.children if inputs else []


def _is_fence(statement: Node) -> bool:
    instructions = instructions_of(statement)
    is_bare_clobber = not instructions and '"memory"' in statement.words
    return is_bare_clobber or any(_FENCE.search(instruction.opcode) for instruction in instructions)


def inline_asm(state: InterpreterState, node: Node) -> Value:
    outputs, inputs = operands_of(node)
    targets = [state.evaluate(output["value"]) for output in outputs]
    machine = PtxMachine(state, node)
    for number, (output, target) in enumerate(zip(outputs, targets, strict=True)):
        if "+" in output["constraint"].text:
            machine.registers[f"%{number}"] = load(state, target, output)
    for number, operand in enumerate(inputs, len(outputs)):
        machine.registers[f"%{number}"] = value_of(state, operand["value"])

    if _is_fence(node):
        state.mark(Marker.FENCE)
    for instruction in instructions_of(node):
        condition = flow.Condition(state.mask, 0)
        if instruction.guard:
            condition = flow.truth(state, machine.read(instruction.guard))
        if instruction.guard_is_negated:
            condition = condition.negated()
        execute = partial(machine.execute, instruction.opcode, instruction.operands, bool(instruction.guard))
        flow.branch(state, node, condition, execute)

    for number, (output, target) in enumerate(zip(outputs, targets, strict=True)):
        result = machine.registers.get(f"%{number}") or unknown_value(target.type, DATA)
        store(state, target, result, output["value"])
    return unknown_value(VOID, DATA)
