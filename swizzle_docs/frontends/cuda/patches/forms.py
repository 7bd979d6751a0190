"""Questions about the syntax around one mention of an array."""

from ..interpreter.calls import NAMED_CASTS
from ..interpreter.declarators import declarator_layers, inner_declarator, plain_name
from ..machine.builtin_types import builtin_type
from ..machine.scope import Function
from ..machine.types import LAMBDA
from ..source.syntax import Node
from .blockers import Blocked, PatchBlocker

FUNCTIONS = ("function_definition", "lambda_expression")


def unsafe(node: Node) -> Blocked:
    return Blocked(PatchBlocker.UNSAFE_MENTION, node.location)


def parent_of(node: Node) -> Node:
    if node.parent is None or node.parent.has_error:
        raise unsafe(node)
    return node.parent


def scope_of(declaration: Node) -> Node:
    """A name that is declared after a label is still known after the next one."""
    scope = parent_of(declaration)
    while scope.kind in ("case_statement", "labeled_statement", "attributed_statement"):
        scope = parent_of(scope)
    return scope


def is_field(parent: Node, name: str, node: Node) -> bool:
    return parent.fields.get(name) is node


def index_of(subscript: Node) -> Node:
    indices = subscript["indices"].children
    if len(indices) != 1 or indices[0].kind == "comma_expression":
        raise unsafe(subscript)
    return indices[0]


def is_zero_subscript(subscript: Node) -> bool:
    """Written as 0, and not as a macro that is 0 in this build."""
    index = index_of(subscript).unparenthesized
    return index.text == "0" and index.token.alias is None


def cast_around(node: Node) -> Node | None:
    """The cast whose operand this is, in any of C++'s spellings."""
    parent = parent_of(node)
    if parent.kind == "cast_expression" and is_field(parent, "value", node):
        return parent
    if parent.kind == "argument_list" and (call := parent_of(parent)).kind == "call_expression":
        name = plain_name(call["function"])
        type = builtin_type(name) if name.isidentifier() else None
        if name in NAMED_CASTS or (type and type.is_integer):
            return call
    return None


def expression_that_yields(operand: Node) -> Node | None:
    """As `c ? a : b`, `a = b`, `++a`, `b, a` and `std::max(a, b)` may yield the object a."""
    parent = parent_of(operand)
    if parent.kind == "argument_list" and (call := parent_of(parent)).kind == "call_expression":
        return call if plain_name(call["function"]) in ("min", "max") else None
    is_branch = parent.kind == "conditional_expression" and not is_field(parent, "condition", operand)
    is_assigned = parent.kind == "assignment_expression" and is_field(parent, "left", operand)
    is_last = parent.kind == "comma_expression" and is_field(parent, "right", operand)
    return parent if is_branch or is_assigned or is_last or parent.kind == "update_expression" else None


def scope_of_namesake(name: Node) -> Node | None:
    """If this declares another variable of the same name, the code in which that one hides the first."""
    declarator = name
    while declarator.parent and declarator.parent.kind.endswith("declarator"):
        if inner_declarator(declarator.parent) is not declarator:
            return None
        declarator = declarator.parent
    declaration = declarator.parent
    if declaration is None or declaration.has_error or declarator not in declaration.all("declarator"):
        return None
    if declaration.kind == "for_range_loop":
        return declaration if name.text not in declaration["right"].names else None
    if "parameter" in declaration.kind:
        function = declaration.enclosing(*FUNCTIONS, "compound_statement")
        return function if function and function.kind in FUNCTIONS else None
    is_local = declaration.kind == "declaration" and "extern" not in declaration.specifiers
    block = declaration.parent
    return block if is_local and block and block.kind in ("compound_statement", "for_statement") else None


def cast_type(cast: Node) -> Node:
    return cast["type"] if cast.kind == "cast_expression" else cast["function"]


def is_declared_or_called(name: Node, calls: set[Node]) -> bool:
    while name.parent and name.parent.fields.get("name") is name:
        name = name.parent
    return name.parent is not None and (is_field(name.parent, "declarator", name) or name.parent in calls)


def holds_an_address(declaration: Node, declarator: Node | None) -> bool:
    """Whether it declares a plain pointer, an integer or `auto`. A reference could bind to a whole row."""
    layers = [layer.kind for layer in declarator_layers(declarator) if layer.kind != "init_declarator"]
    if "static" in declaration.specifiers or "__shared__" in declaration.specifiers:
        return False
    if layers:
        is_array_parameter = layers == ["array_declarator"] and "parameter" in declaration.kind
        return layers == ["pointer_declarator"] or is_array_parameter
    return _is_integer_or_auto(declaration["type"])


def _is_integer_or_auto(type: Node) -> bool:
    named = builtin_type(" ".join(word for word in type.words if word not in ("std", "::")))
    return type.text == "auto" or (named is not None and named.is_integer and named.size >= 4)


def returns_an_address(function: Function) -> bool:
    if function.name == LAMBDA or function.declarator.child("trailing_return_type"):
        return not function.declarator.child("trailing_return_type")
    layers = [layer.kind for layer in declarator_layers(function.node["declarator"])]
    if layers == ["function_declarator"]:
        return _is_integer_or_auto(function.node["type"])
    return layers == ["pointer_declarator", "function_declarator"]
