"""A swizzle as a patch. Each subscript is evaluated once, and the XOR acts on the flat offset:

    __shared__ float tile[32][32];
    auto tile_swizzle = [](int i) { return i ^ ((i >> 5) & 31); };
    auto tile_at = [&](int row, int col) -> auto& { return (&tile[0][0])[tile_swizzle(row * 32 + col)]; };

`tile[y][x]` becomes `tile_at(y, x)`, and a flat `p[i]` becomes `p[tile_swizzle(i)]`. The XOR changes only an
offset's low bits, so it permutes each aligned run of elements: a *period*. If the array is a whole number of
periods, that is a bijection of the array, whatever the subscripts are.

The functions are local, so that they can clash with no other patch. Only where another function's subscripts are
swizzled too does the first stand at file scope, with a checksum of the file in its name.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....model import Xor
from ....model.basics import ceil_div, is_power_of_two
from ....trace.layouts import xor_expression
from ..execution import Run
from ..machine.types import Type, TypeKind
from ..program import Program
from ..source.syntax import Node
from .blockers import Blocked, FixKind, PatchBlocker
from .edits import Edit, TokenEdits, dimensions
from .forms import index_of
from .mentions import Element, FlatIndex
from .padding import without_padding
from .placement import after_anchor, at_file_scope, sees_lambdas_at, where_lambdas_go
from .safety import Usage, sites_of
from .side_effects import may_have_side_effects


class SwizzlePlan(NamedTuple):
    xor: Xor  # on the bytes of the launch that was analysed
    unit_bytes: int  # what the XOR's index counts, in that launch
    analysed_bytes: int | None  # the array's size, in that launch
    replaces_padding: bool
    merged_run: int  # the adjacent units that a compiler may merge into one access; 1 if it merges none
    names_in_use: frozenset[str]

    @property
    def period(self) -> int:
        """In units."""
        return (1 << self.xor.changed_mask.bit_length()) // self.unit_bytes


def unit_of(usage: Usage) -> Type:
    """The smallest type by which the array is indexed. Raises Blocked where no swizzle is safe."""
    usage.require(FixKind.SWIZZLE)
    steps = [_step_of(usage, index) for index in usage.mentions.flat_indices]
    if usage.mentions.elements or not steps:
        steps.insert(0, usage.array.type.element)
    unit = min(steps, key=lambda step: step.size)
    is_mixed = len({*steps}) > 1
    if is_mixed and any(step.unknown or not is_power_of_two(step.size) for step in steps):
        raise Blocked(PatchBlocker.REINTERPRETED, name=unit.name)
    if usage.mentions.elements and unit.size < usage.array.type.element.size:
        index = next(each for each in usage.mentions.flat_indices if _step_of(usage, each) is unit)
        raise Blocked(PatchBlocker.POINTER_OFFSET, index.first.location)
    return unit


def _step_of(usage: Usage, index: FlatIndex) -> Type:
    steps = usage.array.observed.steps[index.first]
    if len(steps) > 1:
        raise Blocked(PatchBlocker.SHARED_WITH_OTHER_CODE, index.first.location)
    return next(iter(steps))


def vector_length(usage: Usage) -> int:
    """How many units must stay together. An element that is reached through a pointer to it is among them."""
    unit, element = unit_of(usage), usage.array.type.element
    return 1 if unit.unknown else ceil_div(max(usage.vector_bytes, element.size), unit.size)


def write_swizzle(usages: Sequence[Usage], runs: Sequence[Run], plan: SwizzlePlan) -> list[Edit]:
    """The edits, which must be all that any launch or build needs, and no more. Raises Blocked.

    `runs` includes the builds that have no such array, where the same subscript may reach other memory.
    """
    longest_period_bytes = plan.period * max(unit_of(usage).size for usage in usages)
    needed = [(usage.run.program, _Writer(usage, plan, longest_period_bytes).edits()) for usage in usages]
    analysed, edits = needed[0]
    if not all({*others} <= {*edits} for _, others in needed):
        raise Blocked(PatchBlocker.OTHER_LAUNCH)
    for build in {run.program for run in runs}:
        wanted = {edit for program, others in needed if program is build for edit in others}
        for edit in {*edits} - wanted:
            is_in_a_macro = not _compiles(analysed, edit)
            if is_in_a_macro or _compiles(build, edit):
                raise Blocked(PatchBlocker.OTHER_LAUNCH)
    return edits


def _compiles(build: Program, edit: Edit) -> bool:
    regions = (region for region in build.unit.preprocessor.compiled if region.file == build.unit.files.main)
    return any(region.start <= edit.start <= region.end for region in regions)


class _Writer:
    def __init__(self, usage: Usage, plan: SwizzlePlan, longest_period_bytes: int) -> None:
        self._usage = usage
        self._plan = plan
        self._longest_period_bytes = longest_period_bytes  # in any instantiation
        self._run = usage.run
        self._array = usage.array
        self._unit = unit_of(usage)
        self._dimensions = dimensions(usage.run, usage.array)
        if plan.replaces_padding:
            if (unpadded := without_padding(usage)) is None:
                raise Blocked(PatchBlocker.OTHER_LAUNCH)
            self._dimensions[-1] = unpadded

        self._anchor = where_lambdas_go(usage)
        indices = [index.first for index in usage.mentions.flat_indices]
        self._is_local = all(sees_lambdas_at(self._anchor, node) for node in indices)
        suffix = "" if self._is_local else f"_{_checksum(usage.run)}"
        self._swizzle = _fresh(f"{self._array.name}_swizzle{suffix}", plan.names_in_use)
        self._accessor = _fresh(f"{self._array.name}_at", plan.names_in_use)

    def edits(self) -> list[Edit]:
        tokens = TokenEdits(self._run)
        for element in self._usage.mentions.elements:
            self._rewrite_element(tokens, element)
        for index in self._usage.mentions.flat_indices:
            self._rewrite_flat_index(tokens, index)
        edits = [*tokens.finish(), *self._definitions()]
        if self._plan.replaces_padding:
            edits.append(self._dimensions[-1].replaced_by(self._dimensions[-1].text))
        return edits

    # ---- The uses ----

    def _rewrite_element(self, tokens: TokenEdits, element: Element) -> None:
        name, subscripts = element
        if not sees_lambdas_at(self._anchor, name) or any(
            each["argument"].kind == "parenthesized_expression" for each in subscripts[1:]
        ):
            raise Blocked(PatchBlocker.UNWRITABLE, name.location)
        _require_any_order(self._run, [index_of(subscript) for subscript in subscripts])
        tokens.replace(name.token, self._accessor)
        brackets = []
        for subscript in subscripts:
            indices = subscript["indices"]
            brackets.append((indices.token, "(" if subscript is subscripts[0] else " "))
            brackets.append((indices.last_token, ")" if subscript is subscripts[-1] else ","))
        tokens.replace_brackets(brackets)

    def _rewrite_flat_index(self, tokens: TokenEdits, index: FlatIndex) -> None:
        scale = _step_of(self._usage, index).size // self._unit.size
        opening, closing = f"{self._swizzle}(", ")"
        if scale > 1:
            opening, closing = f"{opening}{scale} * (", f")) / {scale}"
        if index.first.kind == "subscript_expression":
            brackets = index.first["indices"]
            tokens.replace_brackets([(brackets.token, f"[{opening}"), (brackets.last_token, f"{closing}]")])
            return
        first, last = index.first["right"].token.as_written, index.last.last_token.as_written
        plus, following = index.first["operator"].token, index.last.sequence.tokens[index.last.last + 1]
        splits_a_macro = plus.as_written is first or following.as_written is last
        if splits_a_macro:
            raise Blocked(PatchBlocker.UNWRITABLE, plus.location)
        if first is last:
            tokens.replace(first, f"{opening}{first.text}{closing}")
        else:
            tokens.replace_brackets([(first, f"{opening}{first.text}"), (last, f"{last.text}{closing}")])

    # ---- The new functions ----

    def _definitions(self) -> list[Edit]:
        array = self._array
        comment = f"// An XOR swizzle of {array.name}, against bank conflicts. Every access must go through it."
        local_lines = []
        steps_aside = False
        if array.is_dynamic:
            self._require_whole_allocation()
            comment += f" Allocate a multiple of {self._longest_period_bytes} bytes."
        elif self._size_may_vary() and self._is_local and self._unit is array.type.element:
            steps_aside = True
        else:
            local_lines += self._size_assertion()

        edits = []
        function = self._parameter_and_body(steps_aside)
        if self._is_local:
            local_lines += [comment, f"auto {self._swizzle} = [{'&' if steps_aside else ''}]{function};"]
        else:
            definition = f"__host__ __device__ constexpr int {self._swizzle}{function}"
            edits.append(at_file_scope(self._run, [comment, definition, ""]))
        if self._usage.mentions.elements:
            local_lines.append(self._accessor_definition())
        if local_lines:
            if self._anchor is None:
                raise Blocked(PatchBlocker.UNWRITABLE, array.declarator.location)
            edits.append(after_anchor(self._run, self._anchor, local_lines))
        return edits

    def _parameter_and_body(self, steps_aside: bool) -> str:
        """With `steps_aside`, it does nothing for an array that is no whole number of periods."""
        plan = self._plan
        index, low, run = self._parameter_names(["i", "low", "run"])
        statements = []
        if steps_aside:
            count = " * ".join(self._lengths())
            statements.append(f"if ({count} % {plan.period}) return {index};")
        if plan.merged_run > 1:
            # nvcc merges neighbouring accesses only if their offsets are added outside the XOR. In 32 bits, its
            # optimizer for sm_100 and later would fold the subtraction away before it has unrolled the loop.
            statements += [
                f"int {low} = {index} & {plan.merged_run - 1};",
                f"auto {run} = (long long){index} - {low};",
            ]
            swizzled = f"int({xor_expression(plan.xor, plan.unit_bytes, run)}) + {low}"
        else:
            swizzled = xor_expression(plan.xor, plan.unit_bytes, index)
        return f"(int {index}) {{ {' '.join([*statements, f'return {swizzled};'])} }}"

    def _accessor_definition(self) -> str:
        rank = self._array.type.rank
        outer = ["plane"] if rank == 3 else [f"i{number}" for number in range(rank - 2)]
        first, *others = names = self._parameter_names([*outer, "row", "col"])
        offset = first
        for name, length in zip(others, self._lengths()[1 - rank :], strict=True):
            offset = f"{offset if offset == first else f'({offset})'} * {length} + {name}"
        parameters = ", ".join(f"int {name}" for name in names)
        first_row = self._array.name + "[0]" * (rank - 1)
        may_overload_address_of = self._array.type.element.kind is TypeKind.STRUCT
        start = f"{first_row} + 0" if may_overload_address_of else f"&{first_row}[0]"
        element = f"({start})[{self._swizzle}({offset})]"
        return f"auto {self._accessor} = [&]({parameters}) -> auto& {{ return {element}; }};"

    def _lengths(self) -> list[str]:
        """Each stated dimension, as a factor in the new functions."""
        lengths = []
        for depth, dimension in enumerate(self._dimensions, self._array.type.rank - len(self._dimensions)):
            part = self._array.name + "[0]" * depth
            measured = f"int(sizeof({part}) / sizeof({part}[0]))"
            lengths.append(measured if dimension.may_refer_to_an_object else dimension.as_operand_of("*"))
        return lengths

    def _parameter_names(self, wanted: Sequence[str]) -> list[str]:
        """They may shadow the kernel's variables, but nothing that the new functions use."""
        unit = self._run.program.unit
        heads = (each for each in self._array.declaration.ancestors() if each.kind == "template_declaration")
        templates = [*(head["parameters"] for head in heads), *filter(None, [self._run.kernel.template])]
        template_parameters = (name for template in templates for name in template.names)  # which none may shadow
        in_use = frozenset({*unit.macros.definitions, *self._array.declarator.names, *template_parameters})
        return [_fresh(name, in_use) for name in wanted]

    # ---- Whether the array is a whole number of periods ----

    def _size_may_vary(self) -> bool:
        """In another instantiation, or in a build with other macros."""
        if all(dimension.is_literal for dimension in self._dimensions):
            return False
        program = self._run.program
        is_in_template = self._array.declaration.enclosing("template_declaration") is not None
        has_conditionals = any(not each.is_include_guard for each in program.unit.preprocessor.conditionals)
        is_replaced = self._size() != self._plan.analysed_bytes
        has_given_macros = bool(program.unit.values_as_macros or program.request.from_build)
        return is_in_template or has_conditionals or is_replaced or has_given_macros

    def _size(self) -> int | None:
        size, row = self._array.size, self._array.type.row
        if size and row and self._plan.replaces_padding:
            return size // row.size * (self._dimensions[-1].value or 0) * row.target.size
        return size

    def _size_assertion(self) -> list[str]:
        """Where the swizzle cannot step aside for a size that it does not suit, that size must not compile."""
        if self._is_local and self._unit is self._array.type.element and self._array.type.element.unknown:
            return []  # the lengths are literal, so the count of elements is the one that was analysed
        size = self._size()
        if size is None or self._unit.unknown or size % (self._plan.period * self._unit.size):
            raise Blocked(PatchBlocker.OTHER_LAUNCH)
        if not self._size_may_vary():
            return []
        name, period = self._array.name, self._plan.period * self._unit.size
        return [
            f'static_assert(sizeof({name}) % {period} == 0, "the swizzle needs a multiple of {period} bytes");'
        ]

    def _require_whole_allocation(self) -> None:
        allocated = self._run.launch.dynamic_bytes
        if allocated is None:  # then it is at least what is sure to be accessed, and that must be all that is
            allocated = self._array.observed.certain_extent
            for site in sites_of(self._run, self._array):
                highest = max((np.frombuffer(pattern, np.int32).max() for pattern in site.patterns), default=0)
                if site.is_reached and (site.unknown or site.varies or highest >= allocated):
                    raise Blocked(PatchBlocker.UNKNOWN_ALLOCATION)
        if self._unit.unknown or allocated % (self._plan.period * self._unit.size):
            raise Blocked(PatchBlocker.UNKNOWN_ALLOCATION)


def _checksum(run: Run) -> str:
    """Two headers may have kernels and arrays of the same names, but they never have the same text."""
    files = run.program.unit.files
    return f"{zlib.crc32(files.text(files.main).encode(errors='replace')):08x}"[:6]


def _fresh(name: str, in_use: frozenset[str]) -> str:
    numbered = (f"{name}{number}" for number in range(2, len(in_use) + 3))
    return next(candidate for candidate in (name, *numbered) if candidate not in in_use)


def _require_any_order(run: Run, indices: Sequence[Node]) -> None:
    """Subscripts are evaluated from left to right, but a call's arguments in any order."""
    varying = [index for index in indices if index.unparenthesized.kind != "number_literal"]
    for index in varying if len(varying) > 1 else ():
        if may_have_side_effects(run, index):
            raise Blocked(PatchBlocker.SIDE_EFFECT, index.location)
