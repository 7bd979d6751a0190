"""Inline PTX: the instructions that use shared memory, and the few that prepare their addresses and guards."""

import re

from ...engine import Op, Problem
from ...notation.names import operation
from ..machine.block import ATOMIC, LOAD, OTHER, STORE, Block
from ..machine.ctype import DATA, LONG, UINT, VOID, Doubt, integer
from ..machine.memory import Shared
from ..machine.values import Value, arithmetic, convert, unknown
from ..text.syntax import Node, Unreadable
from . import flow
from .expressions import reckon

_INSTRUCTION = re.compile(r"[\s{}]*(?:@(!?)([%\w]+)\s+)?([\w.:]+)\s*(.*)", re.DOTALL)
_OPERAND = re.compile(r"\{[^}]*\}|\[[^\]]*\]|[^,\s]+")
_SIGNS = {"add": "+", "sub": "-", "xor": "^", "and": "&", "or": "|", "mul.lo": "*", "shl": "<<"}
_SIGNS |= {"setp.ne": "!=", "setp.eq": "==", "setp.lt": "<", "setp.le": "<=", "setp.gt": ">", "setp.ge": ">="}
_ASM = Doubt("asm")


def _instructions(code: Node) -> list[re.Match[str]]:
    text = "".join(word[1:-1] for word in code.words).replace("%%", "%")
    text = re.sub(r"(?<=\S)\\n(\\t)?(?=\s*(ds|[sv])_)", ";", text)  # AMD's end with their lines
    lines = re.sub(r"\\[nt]|//.*?(\\n|$)|/\*.*?\*/", " ", text).split(";")
    found = [_INSTRUCTION.match(line) for line in lines if line.strip("{} ")]
    if (
        None in found
        or any(word[0] != '"' for word in code.words)
        or re.search(r"\b(bra|brx|exit|ret|call)\b", text)
    ):
        raise Unreadable
    return [*filter(None, found)]


def asm(m: Block, node: Node) -> Value:
    outputs, inputs = (
        node[key].kids if key in node.fields else [] for key in ("output_operands", "input_operands")
    )
    places = [m.eval(each["value"]) for each in outputs]
    values = [
        m.load(place, each) if "+" in each["constraint"].text else None
        for place, each in zip(places, outputs, strict=True)
    ]
    registers = {
        f"%{at}": value
        for at, value in enumerate([*values, *(m.value(each["value"]) for each in inputs)])
        if value
    }
    registers["%laneid"] = arithmetic("%", m.load(m.globals.find("[rank]"), node), Value(UINT, m.gpu.lanes), 0)
    for match in _instructions(node["assembly_code"]):
        if match[3][0] != ".":
            flow.branch(m, node, _guard(m, registers, match), lambda match=match: _run(m, node, registers, match))  # type: ignore[misc]
    for at, (place, each) in enumerate(zip(places, outputs, strict=True)):
        m.store(place, registers.get(f"%{at}") or unknown(place.type, DATA), each["value"])
    return unknown(VOID, DATA)


def _guard(m: Block, registers: dict[str, Value], match: re.Match[str]) -> flow.Test:
    return flow.truth(m, _read(registers, match[2])).flipped(bool(match[1])) if match[2] else flow.Test(m.mask, 0)


def _read(registers: dict[str, Value], text: str) -> Value:
    if re.fullmatch(r"-?(0x[\da-fA-F]{1,15}|0|[1-9]\d{0,17})", text := text.strip()):
        return Value(LONG, int(text, 0))
    return registers.get(text) or unknown(LONG, _ASM)


def _memory_op(name: str, operands: list[Value]) -> Op | None:
    """None for an instruction that is not modelled."""
    size = f",{operands[2].n}" if name.startswith("cp.async") and len(operands) > 2 else ""
    try:
        op = operation(name + size)
    except Problem:
        return None
    return op if len(op.widths) == 1 else None


def _run(m: Block, node: Node, registers: dict[str, Value], match: re.Match[str]) -> None:
    name, texts = match[3], _OPERAND.findall(match[4])
    operands = []
    for text in texts:
        base, _, offset = text.strip("[]").partition("+")
        operands.append(value := _read(registers, base))
        if offset:
            operands[-1] = arithmetic("+", convert(value, LONG), _read(registers, offset), m.mask)
    addresses = [each for each, text in zip(operands, texts, strict=True) if text[0] == "["]
    sign = next((sign for key, sign in _SIGNS.items() if name.startswith(f"{key}.")), None)
    result = unknown(LONG, DATA)
    if addresses and (op := _memory_op(name, operands)):
        named = {"load": LOAD, "store": STORE}.get(op.kind, op if op.lanes else op._replace(name=op.kind))
        if any(isinstance(home, Shared) for home in addresses[0].homes):
            m.touch(addresses[0], named, node, op.widths[0])
        elif ".shared" in name or op.lanes:
            m.lose(node, None, named, Doubt("origin"), op.widths[0])
    elif (
        name.startswith(("mov.", "cvt.", "cvta."))
        and len(operands) == 2
        and not re.search(r"\.b?f\d|\{", match[0][match.start(3) - match.start() :])
    ):
        result = operands[1] if not re.search(r"\.(sat|[usb](8|16))\b", name) else result
    elif sign and len(operands) == 3 and (kind := re.fullmatch(r"[a-z]+(?:\.[a-z]{2})?\.([usb])(32|64)", name)):
        reckon(*operands[1:])
        type = integer(int(kind[2]) // 8, kind[1] == "s")
        result = arithmetic(sign, convert(operands[1], type), convert(operands[2], type), m.mask)
    else:
        atomic = name.startswith(("atom.", "red."))
        shared = re.match(r"ds_(read|write|load|store)", name) or (addresses and ".shared" in name)
        if shared and not any(each.homes for each in operands):
            m.lose(node, None, OTHER, Doubt("origin"))
        for each in operands:
            m.hand_over(each, node, Doubt("atomic" if atomic else "asm", (name,)), ATOMIC if atomic else OTHER)
    if texts and texts[0][0] != "[":
        for written in re.findall(r"[%\w]+", texts[0]):
            registers[written] = unknown(LONG, DATA, result) if match[2] else result
