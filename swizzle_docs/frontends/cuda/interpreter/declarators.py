"""Reading names out of declarations. Nothing is evaluated here."""

from collections.abc import Iterator

from ..source.syntax import Node

SIMPLE_NAMES = ("identifier", "type_identifier", "field_identifier", "namespace_identifier", "operator_name")
TEMPLATE_NAMES = ("template_type", "template_function", "template_method")
STRUCTS = ("struct_specifier", "class_specifier", "union_specifier")
ALIGNMENT_ATTRIBUTES = ("alignas", "aligned")
# In C++ these can name an object. Here they give its value.
YIELD_A_COPY = ("conditional_expression", "assignment_expression", "update_expression")


def last_name(node: Node) -> Node:
    """Of a::b::c<T>, c<T>."""
    while node.kind in ("qualified_identifier", "dependent_name", "dependent_type") and node.children:
        node = node.children[-1]
    return node


def plain_name(node: Node) -> str:
    """Of a::b::c<T>, c."""
    node = last_name(node)
    return (node["name"] if node.kind in TEMPLATE_NAMES else node).text


def inner_declarator(node: Node) -> Node | None:
    """Of `*p[3]`, `p[3]`."""
    has_no_field = node.kind.endswith(("reference_declarator", "parenthesized_declarator"))
    return node.fields.get("declarator") or (node.children[-1] if has_no_field and node.children else None)


def declarator_layers(node: Node | None) -> Iterator[Node]:
    """A declarator and those inside it, up to but without the name."""
    while node and node.kind.endswith("declarator"):
        yield node
        node = inner_declarator(node)


def function_declarator(node: Node | None) -> Node | None:
    """The part with the parameters, if this declares a function."""
    return next((layer for layer in declarator_layers(node) if layer.kind.endswith("function_declarator")), None)


def declared_name(node: Node) -> str:
    """Of a declarator, or of a function's or a template's parameter. Empty where there is none."""
    if "type_parameter" in node.kind:
        return next((child.text for child in node.children[:1] if child.kind == "type_identifier"), "")
    inner: Node | None = node
    while inner and inner.kind.endswith(("declarator", "declaration")):
        inner = inner_declarator(inner)
    return inner.text if inner else ""


def declared_names(node: Node) -> Iterator[str]:
    """The types, variables and enumerators that a declaration brings into its scope."""
    if node.kind == "alias_declaration" or "body" in node.fields:
        if "name" in node.fields:
            yield node["name"].text
        if node.kind == "enum_specifier" and "class" not in node.words[:2]:
            yield from (enumerator["name"].text for enumerator in node["body"].children)
    elif node.kind in ("declaration", "field_declaration", "type_definition"):
        yield from declared_names(node["type"])
        variables = (each for each in node.all("declarator") if "(*" in each.text or not function_declarator(each))
        yield from map(declared_name, variables)


def default_initializer(declaration: Node, declarator: Node) -> Node | None:
    """The initializer that follows one of a member declaration's names."""
    following = declaration.children[declaration.children.index(declarator) + 1 :]
    return following[0] if following and following[0] in declaration.all("default_value") else None


def without_template_head(node: Node) -> Node:
    """The declaration itself, after any `template <...>` or `extern "C"`."""
    while node.kind in ("template_declaration", "linkage_specification") and node.children:
        node = node.children[-1]
    return node
