"""What each kind of syntax does to a block. A kind that is not here is not understood, and is reported as that."""

from ..machine.block import Handler
from . import calls, expressions, flow, loops, names, ptx, statements, types, variables

_KINDS: dict[str, Handler] = {
    "number_literal char_literal string_literal concatenated_string true false null": expressions.literal,
    "identifier qualified_identifier template_function this": expressions.name,
    "parenthesized_expression": statements.bracketed,
    "field_expression": expressions.member,
    "subscript_expression": expressions.subscript,
    "pointer_expression": expressions.indirect,
    "binary_expression": expressions.binary,
    "unary_expression": expressions.unary,
    "assignment_expression": expressions.assign,
    "update_expression": expressions.update,
    "conditional_expression": expressions.conditional,
    "cast_expression": expressions.cast,
    "sizeof_expression alignof_expression": expressions.size_of,
    "compound_literal_expression": expressions.compound_literal,
    "comma_expression": expressions.comma,
    "call_expression": calls.call,
    "lambda_expression": calls.closure,
    "gnu_asm_expression": ptx.asm,
    "compound_statement": statements.block,
    "expression_statement else_clause labeled_statement attributed_statement": statements.wrapped,
    "if_statement": statements.choice,
    "switch_statement": statements.switch,
    "for_statement while_statement do_statement": loops.loop,
    "break_statement continue_statement": lambda m, node: flow.jump(m, node.words[0]),
    "return_statement": statements.give_back,
    "declaration field_declaration": variables.declare,
    "field_initializer_list": variables.initialise_fields,
    " ".join(names.STRUCTS): types.struct,
    "enum_specifier": types.enum,
    "alias_declaration type_definition": types.alias,
    "using_declaration namespace_alias_definition": types.using,
    "static_assert_declaration": lambda m, node: None,
}
HANDLERS = {kind: handler for kinds, handler in _KINDS.items() for kind in kinds.split()}
