"""A new layout as edits to the user's own text. cures.py runs the result before it offers one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..engine import Triple, Xor, log2
from ..engine.basics import is_power_of_two
from .launch import Run
from .machine.memory import Shared
from .machine.values import Anchor
from .reach import Reach
from .text.files import Files
from .text.preprocess import Spot, Token

_SIMPLE = re.compile(r"[\w.]+")
_CHANGES = re.compile(r"\+\+|--|(?<![<>=!])=(?!=)|//|/\*|[\r\n]")  # text that cannot be written twice


class Edit(NamedTuple):
    begin: Spot
    end: Spot
    text: str


class Unfit(Exception):
    """The layout cannot be written as a change to this text."""


def applied(files: Files, edits: Iterable[Edit]) -> str:
    lines = files.lines(files.main)
    for begin, end, text in sorted({*edits}, reverse=True):
        lines[begin.line - 1 : end.line] = [
            lines[begin.line - 1][: begin.column] + text + lines[end.line - 1][end.column :]
        ]
    return "".join(lines)


def _between(run: Run, before: Token, after: Token) -> Edit:
    """The text between two tokens as it stands, without the space around it."""
    files, (begin, end) = run.program.files, (before.written, after.written)
    if not (begin and end and begin < end and begin.file == end.file == files.main):
        raise Unfit
    lines = files.lines(files.main)[begin.line - 1 : end.line]
    column, whole = begin.column + len(before.text), "".join([*lines[:-1], lines[-1][: end.column]])
    text = whole[column:].strip(" \t")
    first = begin._replace(column=whole.index(text, column))
    if not text or any(text.count(a) != text.count(b) for a, b in ("()", "[]")):
        raise Unfit
    return Edit(first, end._replace(column=end.column - (len(whole) - len(whole.rstrip(" \t")))), text)


def _checked(reach: Reach, array: Shared, edits: list[Edit], before: Iterable[Token] = ()) -> list[Edit]:
    """No run of this kernel would show the harm to other code, or to another build. `before` lead the edits."""
    spots = {token.written for token in (array.declarator.token, *before) if token.written}
    if not edits or reach.serves_others(spots):
        raise Unfit
    if any(edit.begin.line in lines for lines in reach.optional(edits[0].begin.file) for edit in edits):
        raise Unfit
    return edits


def padding(run: Run, reach: Reach, array: Shared, extra: int) -> list[Edit]:
    """More elements in the declaration's last dimension."""
    node, tokens = array.declarator, run.program.spelling.tokens
    if node.kind != "array_declarator" or "size" not in node.fields:
        raise Unfit
    size = _between(run, tokens[node["size"].first - 1], tokens[node.last])
    if re.fullmatch(r"[1-9]\d*", size.text):
        return _checked(reach, array, [size._replace(text=str(int(size.text) + extra))])
    plain = re.fullmatch(r"[\w.:+*/ -]+", size.text) and node["size"].bare.sign in ("", "+", "-", "*", "/")
    return _checked(reach, array, [size._replace(text=f"{size.text if plain else f'({size.text})'} + {extra}")])


def _field(source: str, low: int, bits: int | None, to: int) -> str:
    """Some bits of a number, moved to bit `to`. With no count of bits, all from `low` up."""
    steps = [f">> {low}" * bool(low), f"& {(1 << bits) - 1}" if bits else "", f"<< {to}" * bool(to)]
    for step in filter(None, steps):
        source = f"({source} {step})"
    return source


def _fields(xor: Xor, cut: int = 0) -> Iterator[Triple]:
    """Runs of bits that it XORs into lower ones. None lies across the bit `cut`."""
    for shift, mask in sorted(xor.terms):
        for part in (mask % (1 << cut), mask >> cut << cut):
            for ones in re.finditer("1+", f"{part:b}"[::-1]):
                yield Triple(len(ones[0]), ones.start() - shift, shift)


def forms(anchors: Iterable[Anchor], xor: Xor) -> Iterator[tuple[Anchor, Anchor | None]]:
    """Each subscript for a rule on bytes, with its row if its own value does not hold all that is read."""
    period, least, fields = 1 << xor.read.bit_length(), xor.changed & -xor.changed, [*_fields(xor)]
    for anchor in anchors:
        row = anchor.row
        if min(xor.terms)[0] <= 0 or not is_power_of_two(anchor.unit) or max(anchor.unit, anchor.span) > least:
            raise Unfit
        if row and is_power_of_two(row.unit) and row.align % period == 0 and period > row.unit:
            # A triple that reads both subscripts is no simpler than any other XOR.
            if xor.changed >= row.unit or (len(fields) == 1 and xor.read % row.unit):
                raise Unfit
            yield anchor, row
        elif anchor.align % period == 0:
            yield anchor, None
        else:
            raise Unfit


def _in_row(run: Run, index: Edit, anchor: Anchor, row: Anchor, xor: Xor, extent: int) -> str:
    in_macro, cut = index.begin.line != anchor.before.line or _is_macro(run, index.begin), log2(row.unit)
    own, other = (
        text if _SIMPLE.fullmatch(text) and not in_macro else f"({text})"
        for text in (index.text, _between(run, row.before, row.after).text)
    )
    parts = [own]
    for field in _fields(xor, cut):
        source, unit = (other, cut) if field.y_low >= cut else (own, log2(anchor.unit))
        if _CHANGES.search(source):
            raise Unfit
        bits = None if extent <= 1 << field.reach else field.bits
        parts.append(_field(source, field.y_low - unit, bits, field.base - log2(anchor.unit)))
    return " ^ ".join(parts) if anchor.before.text == "[" else f"({' ^ '.join(parts)})"


def swizzle(run: Run, reach: Reach, array: Shared, anchors: Sequence[Anchor], xor: Xor, extent: int) -> list[Edit]:
    """tile[r][c] becomes tile[r][c ^ r], and a flat subscript goes through a new function."""
    program, edits, found = run.program, dict[Spot, Edit](), [*forms(anchors, xor)]
    unit, name = min((anchor.unit for anchor, row in found if not row), default=0), f"swizzle_{array.name}"
    while name in program.source.words:
        name += "_"
    for anchor, row in found:
        index = _between(run, anchor.before, anchor.after)
        if index.text == "0" and not row:
            continue
        if row:
            text = _in_row(run, index, anchor, row, xor, extent)
        elif scale := anchor.unit // unit // 2 * 2:
            text = f"{name}({scale} * ({index.text})) / {scale}"
        else:
            text = f"{name}({index.text})"
        if edits.setdefault(index.begin, index._replace(text=text)).text != text:
            raise Unfit
    _checked(reach, array, [*edits.values()], (anchor.before for anchor in anchors))
    if not any(name in edit.text for edit in edits.values()):
        return [*edits.values()]
    mask = " ^ ".join(
        _field("i", each.y_low - log2(unit), each.bits, each.base - log2(unit)) for each in _fields(xor)
    )
    line = f"__device__ inline int {name}(int i) {{ return i ^ {mask}; }}"
    line = line if all(spot.line in run.kernel.outer.lines for spot in edits) else f"__host__ {line}"
    line += f"  // allocate a multiple of {1 << xor.changed.bit_length()} bytes" * array.dynamic
    return [_ahead(run, reach, edits, line), *edits.values()]


def _is_macro(run: Run, spot: Spot) -> bool:
    lines = run.program.files.lines(spot.file)
    return lines[spot.line - 1].lstrip().startswith("#") or lines[spot.line - 2].rstrip().endswith("\\")


def _ahead(run: Run, reach: Reach, spots: Iterable[Spot], line: str) -> Edit:
    """A new line above every declaration that is edited, and above the comment and any #if that go with it."""
    files, first = run.program.files, min(spot.line for spot in spots)
    lines, code = files.lines(files.main), reach.code(files.main)
    later = (node for _, node in run.program.declarations if node.token.file == files.main)
    at = next(node.token.line for node in later if node.lines.stop > first)
    for optional in reach.optional(files.main):
        at = optional.start if at in optional or at == optional.stop else at
    while at > 1 and re.fullmatch(r"@+|.*[^;{}@ ][@ ]*", code[at - 2].strip()):
        if _is_macro(run, Spot(files.main, at - 1, 0)):
            break
        at -= 1
    spot = Spot(files.main, at, int(lines[at - 1][0] == "\ufeff"))
    return Edit(spot, spot, line + (lines[0][len(lines[0].rstrip("\r\n")) :] or "\n") * 2)
