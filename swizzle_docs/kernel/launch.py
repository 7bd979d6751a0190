"""One run of one kernel: which, with what block and what values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

import numpy as np

from ..data import LIMITS as FORMAT_LIMITS
from ..engine import Hardware, Problem
from ..notation.names import nearest
from .machine import memory
from .machine.ctype import DATA, INT, UINT, Doubt, Type, builtin
from .machine.scope import Function, Later, Scope
from .machine.trace import Trace
from .machine.values import Value, convert, unknown
from .program import Program
from .text.files import LIMITS, Files, at
from .text.syntax import Node, Unreadable
from .walk import names
from .walk.functions import invoke
from .walk.overloads import Choice, Item, parameter, parameters
from .walk.variables import construct


@dataclass(frozen=True)
class Launch:
    files: Files
    gpu: Hardware
    entry: str | None = None
    block: Sequence[int] | None = None
    given: Mapping[str, str] = field(default_factory=dict)
    general: bool = False  # whether it stands for every block and every value of the kernel's arguments


class Run(NamedTuple):
    program: Program
    kernel: Function
    block: tuple[int, ...]
    trace: Trace


def run(launch: Launch) -> Run:
    """Raises Problem."""
    try:
        with np.errstate(all="ignore"):  # integers wrap, as on the GPU
            program = Program(launch.files, launch.gpu, launch.given)
            kernel = _entry(program, launch.entry)
            calls = [*_launches(program, kernel)]
            scope = _template_scope(program, kernel, calls)
            block = (*(launch.block or _launched_block(program, calls)), 1, 1)[:3]
            _start(program, kernel, scope, block, launch.general)
    except RecursionError:
        raise Problem("kernel-depth", **at(launch.files.main, 1), limit=LIMITS["calls"]) from None
    return Run(program, kernel, block, program.block.trace)


def _entry(program: Program, wanted: str | None) -> Function:
    kernels = program.kernels
    chosen = [name for name in kernels if wanted is None or f"::{name}".endswith(f"::{wanted}")]
    chosen = [wanted] if wanted in kernels else chosen
    if len(chosen) != 1:
        unread = program.spelling.texts.count("__global__") > sum(map(len, kernels.values()))
        if not kernels or (unread and wanted and not chosen and wanted in program.spelling.texts):
            found = [token for token in program.spelling.tokens if token.text == (wanted or "__global__")]
            raise (
                Problem("kernel-head", **at(found[0].file, found[0].line))
                if unread and found
                else Problem("kernel-none")
            )
        if wanted and not chosen:
            raise Problem(
                "choice", "entry", value=wanted, nearest=nearest(wanted, kernels), choices=", ".join(kernels)
            )
        raise Problem("kernel-entry", "entry", choices=", ".join(chosen))
    kernel, *others = kernels[chosen[0]]
    if others:
        lines = ", ".join(str(each.node.token.line) for each in (kernel, *others))
        raise Problem("kernel-overloads", "entry", name=kernel.name, lines=lines)
    return kernel


def _launches(program: Program, kernel: Function) -> Iterator[tuple[Node, Scope]]:
    """Each launch of the kernel, in a scope that holds the host's variables which are set once."""

    def search(node: Node, scope: Scope, function: Node) -> Iterator[tuple[Node, Scope]]:
        if node.kid("kernel_call_syntax") and names.plain_name(node["function"].bare) == kernel.name:
            yield node, scope
        for each in node.kids:
            if kernel.name in each.words:
                yield from search(each, scope, function)
            elif each.kind.endswith("declaration") or each.kind == "type_definition":
                scope = Scope(scope)
                for name in map(names.parameter_name, each.all("declarator") or each.all("name")):
                    fixed = "parameter" not in each.kind and not _reassigned(function.words, name)
                    scope.names[name] = Later(each, scope, local=True) if fixed else unknown(INT, DATA)
            elif each.kind in ("function_declarator", "template_parameter_list"):
                listed = (each if each.kind == "template_parameter_list" else each["parameters"]).kids
                scope = Scope(scope, {names.parameter_name(part): _from_user(program, part) for part in listed})

    for _, node in program.declarations:
        if node is not kernel.outer and kernel.name in node.words:
            with suppress(Unreadable):
                yield from search(node, program.scopes[node], node)


def _from_user(program: Program, node: Node) -> names.Argument:
    """A host function's parameter is what the user gives the kernel's of that name."""
    name = names.parameter_name(node)
    return names.given(program.block, name) or unknown(INT, Doubt("value", (name,)))


def _reassigned(words: Sequence[str], name: str) -> bool:
    for n in (n for n, word in enumerate(words[:-3]) if word == name):
        before, after = words[n - 1], words[n + 3 if words[n + 1] == "." else n + 1]
        declares = before == "," or (before.isidentifier() and before not in ("else", "return", "do"))
        sets = after[-1:] == "=" and after not in ("==", "!=", "<=", ">=")
        if before in ("&", "++", "--") or after in ("++", "--") or (sets and not declares):
            return True
    return False


def _template_scope(program: Program, kernel: Function, calls: Sequence[tuple[Node, Scope]]) -> Scope:
    """A template parameter is what the user gives, or else what every launch gives, or else its default."""
    m = program.block
    if kernel.template is None:
        return kernel.scope
    wanted, launched = [names.parameter_name(each) for each in kernel.template.kids], []
    for node, scope in calls:
        with suppress(Unreadable), m.within(scope):
            launched.append(dict(zip(wanted, names.arguments(m, node["function"].bare), strict=False)))
    named = {}
    for name in wanted:
        found = [each[name] for each in launched if name in each and not each[name].doubt]
        if stated := names.given(m, name):
            named[name] = stated
        elif len(found) == len(launched) and len({*names.signature(found)}) == 1:
            named[name] = found[0]
    try:
        bound = names.bind_template(m, kernel.template, kernel.scope, [], named)
    except Unreadable:
        raise Problem("kernel-head", **kernel.node.at) from None
    if isinstance(bound, str):
        absent = [
            name
            for name, each in zip(wanted, kernel.template.kids, strict=True)
            if name not in named and "=" not in each.words
        ]
        raise Problem("kernel-template", **kernel.template.at, names=", ".join(absent or [bound]), name=bound)
    return bound


def _launched_block(program: Program, calls: Sequence[tuple[Node, Scope]]) -> tuple[int, ...]:
    m, found = program.block, set[tuple[int, ...] | None]()
    for node, scope in calls:
        try:
            with m.within(scope):
                sizes = construct(m, names.settle(m, m.library.names["dim3"], "dim3"), _sizes(node), node)
            parts = [memory.read(memory.slots_of(sizes), at, UINT) for at in (0, 4, 8)]
            found.add(tuple(each.n for each in parts) if all(each.uniform for each in parts) else None)
        except Unreadable:
            found.add(None)
    if len(found) != 1 or (block := found.pop()) is None or not 0 < prod(block) <= FORMAT_LIMITS["threads"]:
        raise Problem("kernel-block", "block", count=len(calls), absent=not calls)
    return block


def _sizes(call: Node) -> list[Node]:
    syntax = call.kid("kernel_call_syntax")
    if syntax is None or len(syntax.kids) < 2:
        raise Unreadable
    return syntax.kids[1].kids if syntax.kids[1].kind == "initializer_list" else syntax.kids[1:2]


def _argument(program: Program, name: str, type: Type, general: bool) -> Value:
    """A number that -D can give, a struct of such, or a pointer to data."""
    m = program.block
    if type.kind == "struct":
        parts = {
            each.offset: _argument(program, f"{name}.{key}", each.type, general)
            for key, each in type.fields.items()
        }
        return Value(
            type,
            {at + inner: value for at, part in parts.items() for inner, value in memory.slots_of(part).items()},
        )
    if not (type.number or type.kind == "opaque"):
        return unknown(type, DATA)
    if general or (stated := names.given(m, name)) is None:
        return unknown(type, Doubt("value", (name,)))
    if isinstance(stated, Type) or stated.doubt:
        raise Problem("kernel-value", "let", name, value=m.given[name].text)
    return stated if type.kind == "opaque" else convert(stated, type)


def _start(program: Program, kernel: Function, scope: Scope, block: tuple[int, ...], general: bool) -> None:
    m, triple = program.block, builtin("uint3") or INT
    m.threads, m.trace = prod(block), Trace(m.gpu.lanes)
    m.mask = m.everyone = (1 << m.threads) - 1
    rank = np.arange(m.threads, dtype=np.uint32)
    indices = [rank // prod(block[:at]) % size if size > 1 else 0 for at, size in enumerate(block)]
    grid, library = _argument(program, "gridDim", triple, general), m.library
    place = [None if general else _argument(program, f"blockIdx.{axis}", UINT, general).n or 0 for axis in "xyz"]
    for name, numbers in {"threadIdx": indices, "blockDim": block, "blockIdx": place}.items():
        library.names[name] = m.hold(Value(triple, {4 * at: Value(UINT, n) for at, n in enumerate(numbers)}), True)
    library.names |= {
        "gridDim": m.hold(grid, True),
        "warpSize": Value(INT, m.gpu.lanes),
        "[rank]": Value(UINT, rank),
    }
    try:
        with m.within(scope):
            formal = [(each, *parameter(m, each)) for each in parameters(kernel)]
            items = [Item(_argument(program, name, type, general), each) for each, name, type in formal]
        # The kernel's own parameters have taken their values, and a constant of the same name keeps its own.
        own = [*(name for _, name, _ in formal), *(scope.names if kernel.template else ())]
        m.given = {name: node for name, node in m.given.items() if name not in own}
        invoke(m, Choice(kernel, scope), items, kernel.node)
    except Unreadable:
        raise Problem("kernel-head", **kernel.node.at) from None
