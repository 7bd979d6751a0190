"""Where a patch's new functions can stand, so that every use sees them."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ..execution import Run
from ..machine.scope import overloads
from ..source.syntax import Node
from ..source.tokens import COMMENT, Token
from .edits import Edit, line_ending, offset_of
from .safety import Usage

_SEE_NO_LOCALS = ("function_definition", "field_declaration_list", "optional_parameter_declaration")
_CALLS_A_MEMBER_TEMPLATE = re.compile(r"(\.|->) \w+ <[^;]*> \(")
_REST_OF_LINE = re.compile(r"[ \t]*(?://[^\r\n\\]*)?(?=[\r\n])")


class InsertionPoint(NamedTuple):
    """The new local functions go after `token`, and are seen in the rest of `block`."""

    token: Token
    block: Node
    position: int  # of the token, among those that the block was parsed from
    line_to_align_with: int


def where_lambdas_go(usage: Usage) -> InsertionPoint | None:
    """After the array's declaration, or for an array at file scope, at the start of the kernel."""
    declaration, kernel = usage.array.declaration, usage.run.kernel
    block = declaration.parent
    if _minds_dependent_types(usage.run, declaration.enclosing("function_definition") or kernel.node):
        return None
    if declaration.enclosing("function_definition") is None:
        head = {*kernel.declarator.names, *(kernel.template.names if kernel.template else ())}
        body = kernel.node["body"]
        shadows_a_length = not head.isdisjoint(usage.array.declarator.names)
        is_in_another_namespace = usage.array.scope is not kernel.scope
        if shadows_a_length or is_in_another_namespace:  # the declaration's names may mean something else here
            return None
        return InsertionPoint(body.token, body, body.first, body.children[0].token.line)
    if block is None or block.kind != "compound_statement":
        return None
    may_be_jumped_over = block.enclosing("switch_statement") and not {"case", "default"}.isdisjoint(block.names)
    if may_be_jumped_over:
        return None
    return InsertionPoint(declaration.last_token, block, declaration.last, declaration.token.line)


def _minds_dependent_types(run: Run, function: Node) -> bool:
    """In a template, the result of a lambda has a dependent type, and so has whatever is made from it.

    Such a type needs the keywords `typename` and `template`, and a call with it also finds later overloads.
    """
    if function.enclosing("template_declaration") is None:
        return False
    if "decltype" in function.words or _CALLS_A_MEMBER_TEMPLATE.search(" ".join(function.words)):
        return True
    overload_sets = (overloads(run.kernel.scope.find(name)) for name in {*function.names})
    rivals = (each for functions in overload_sets if len(functions) > 1 for each in functions)
    return any(rival.node.location > function.location for rival in rivals)


def sees_lambdas_at(anchor: InsertionPoint | None, node: Node) -> bool:
    """Shared memory needs no capture, but the new functions do."""
    if anchor is None or anchor.block not in node.ancestors() or node.first < anchor.position:
        return False
    between = [*takewhile(lambda outer: outer is not anchor.block, node.ancestors())]
    lambdas = [outer for outer in between if outer.kind == "lambda_expression"]
    may_outlive_its_captures = len(lambdas) > 1 or (bool(lambdas) and _may_return_a_lambda(anchor.block))
    return not may_outlive_its_captures and not any(map(_hides_locals, between))


def _hides_locals(node: Node) -> bool:
    is_closed_lambda = node.kind == "lambda_expression" and not node["captures"].child("lambda_default_capture")
    is_constant_expression = node.kind == "declaration" and "constexpr" in node.specifiers
    return is_closed_lambda or is_constant_expression or node.kind in _SEE_NO_LOCALS


def _may_return_a_lambda(block: Node) -> bool:
    """Only a function whose return type is deduced can."""
    function = block.enclosing("function_definition")
    return_type = function.fields.get("type") if function else None
    is_deduced = return_type is not None and "auto" in return_type.words
    return is_deduced or block.enclosing("lambda_expression") is not None


def after_anchor(run: Run, anchor: InsertionPoint, lines: Sequence[str]) -> Edit:
    """On lines of their own, if the anchor ends its line."""
    files = run.program.unit.files
    text = files.text(files.main)
    end = offset_of(run, anchor.token) + len(anchor.token.text)
    if (rest_of_line := _REST_OF_LINE.match(text, end)) is None:
        inline = (f"/*{line.removeprefix('//')} */" if line.startswith("//") else line for line in lines)
        return Edit(end, end, "".join(f" {line}" for line in inline))
    model = files.lines(files.main)[anchor.line_to_align_with - 1]
    indent = model[: len(model) - len(model.lstrip(" \t"))]
    position = rest_of_line.end()
    return Edit(position, position, "".join(f"{line_ending(text)}{indent}{line}" for line in lines))


def at_file_scope(run: Run, lines: Sequence[str]) -> Edit:
    """Before the file's first code and its comment, outside any #if that does not hold the whole kernel."""
    unit = run.program.unit
    main, kernel = unit.files.main, run.program.kernel
    text = unit.files.text(main)
    region = next(region for region in unit.preprocessor.compiled if region.file == main and region.words)
    start, end = region.start, offset_of(run, next(region.tokens()))
    for conditional in unit.preprocessor.conditionals:
        holds_kernel = kernel.lines[0] in conditional.lines and kernel.lines[-1] in conditional.lines
        if conditional.location.file == main and conditional.start < end < conditional.end and not holds_kernel:
            start = end = conditional.start
    leading = re.sub(COMMENT, lambda comment: "/" * len(comment[0]), text[start:end])
    breaks = re.finditer(r"\A\ufeff|\A(?:\r\n?|\n)|(?:\r\n|\r(?!\n)|\n)[ \t]*(?:\r\n?|\n)+", leading)
    position = start + max((match.end() for match in breaks), default=0)
    return Edit(position, position, "".join(line + line_ending(text) for line in lines))
