"""Declarations of variables, and what they start as."""

from collections.abc import Sequence

from ..machine import memory
from ..machine.block import Block
from ..machine.ctype import AUTO, DATA, Doubt, Type
from ..machine.memory import Shared, Slots
from ..machine.values import Place, Value, unknown
from ..text.syntax import Node, Unreadable
from .functions import bind, coerce, invoke
from .names import declared, given, type_of
from .overloads import Item, choose
from .types import default_of

_LISTS = ("initializer_list", "argument_list")


def declare(m: Block, node: Node) -> None:
    base, words = type_of(m, node["type"]), node.qualifiers
    constant = "const" in words or "constexpr" in words
    for each in node.all("declarator"):
        name, type, initialiser, function = declared(m, base, each)
        initialiser = initialiser or default_of(node, each)
        if function and initialiser is None and "(*" not in each.text:
            if m.calls and not any("declarator" in part.fields for part in function["parameters"].kids):
                m.scope.names[name] = _constructed_unseen(m, type, function)
        elif "__shared__" in words or {"__attribute__", "shared"} <= words:
            shared = Shared(name, type, node, each, "extern" in words, "volatile" in words)
            m.scope.names[name] = Place(type, 0, (m.shared.setdefault((each, type.size), shared),))
        elif (not m.calls or "static" in words) and not (constant and initialiser):
            m.scope.names[name] = Place(type, None, (), DATA)  # the host, or another block, may change it
        elif constant and len(m.calls) <= 1 and isinstance(stated := given(m, name), Value):
            m.scope.names[name] = bind(m, node, type, Item(stated, each))
        else:
            m.scope.names[name] = bind(m, node, *initial(m, type, initialiser, each))


def _constructed_unseen(m: Block, type: Type, function: Node) -> Place:
    """`T x(A, B);` reads as a function's declaration where A and B are not declared."""
    names = tuple(function["parameters"].names)
    return m.hold(unknown(type, Doubt("name", names) if names else DATA))


def initial(m: Block, type: Type, node: Node | None, where: Node) -> tuple[Type, Item]:
    """The type, which a list may complete, and the item that a new object starts as."""
    if node is None:
        return type, Item(construct(m, type, None, where), where)
    if node.kind not in _LISTS:
        return type, Item(m.eval(node), node)
    if type.kind == "array" and not type.size:
        type = type.of.array(len(node.kids))
    if len(node.kids) == 1 and not type.compound and type.kind != "opaque":
        return initial(m, type, node.kids[0], where)
    return type, Item(construct(m, type, node.kids, where), node)


def construct(m: Block, type: Type, nodes: Sequence[Node] | None, where: Node) -> Value:
    """With no list of nodes, whatever has no default is left unset."""
    if type.kind == "ref" or type is AUTO or (type.kind == "opaque" and type.doubt == Doubt("syntax")):
        raise Unreadable
    items = [Item(m.eval(each), each) for each in nodes or () if not each.kind.startswith("initializer_")]
    if len(items) == 1 == len(nodes or ()) and (items[0].value.type is type or not (type.compound or type.doubt)):
        return coerce(m, items[0], type)
    constructors = type.scope.names.get(type.name.partition("<")[0]) if type.scope else None
    choice = choose(m, constructors, [], items) if isinstance(constructors, list) else None
    if type.kind == "opaque" or (isinstance(constructors, list) and not choice and nodes):
        for item in items:
            m.give_up(
                item.value if item.value.type.compound else m.load(*item), where, Doubt("call", (type.name,))
            )
        return unknown(type, Doubt("call", (type.name,)))
    slots = {} if nodes is None or choice else {0: memory.filler(type.size)}
    for field in type.fields.values():
        if field.default:
            with m.within(type.scope):
                slots = _put(m, slots, field.offset, *initial(m, field.type, field.default, where))
    if choice:
        made = m.hold(Value(type, slots))
        invoke(m, choice, items, where, made)
        return m.load(made, where)
    slots = _fill(m, slots, type, 0, [*reversed(nodes or ())], {item.node: item for item in items})
    return memory.read(slots, 0, type)


def _put(m: Block, slots: Slots, at: int, type: Type, item: Item) -> Slots:
    if type.kind == "ref" and isinstance(item.value, Place):
        value = item.value.address()
    else:
        value = coerce(m, item, type) if isinstance(item.value, Place) or type.kind != "array" else item.value
    m.work += len(slots) >> 3
    return memory.write(slots, at, type.size, memory.slots_of(value))


def _fill(m: Block, slots: Slots, type: Type, at: int, waiting: list[Node], items: dict[Node, Item]) -> Slots:
    """Takes from the end of `waiting` what each element needs, since inner braces may be left out."""
    fields = [(each.offset, each.type) for each in type.fields.values()]
    parts = ((n * type.of.size, type.of) for n in range(type.count)) if type.kind == "array" else fields
    for offset, part in parts:
        if not waiting:
            break
        node = waiting[-1]
        if node.kind == "initializer_pair":
            if (field := type.fields.get(node["designator"].words[-1])) is None:
                raise Unreadable
            slots = _put(m, slots, at + field.offset, *initial(m, field.type, waiting.pop()["value"], node))
        elif node not in items:
            slots = _put(m, slots, at + offset, *initial(m, part, waiting.pop(), node))
        elif part.compound and items[node].value.type is not part:
            slots = _fill(m, slots, part, at + offset, waiting, items)
        else:
            slots = _put(m, slots, at + offset, part, items[waiting.pop()])
    return slots


def initialise_fields(m: Block, node: Node) -> None:
    """A constructor's `: x(a), y(b)`."""
    this = m.scope.find("this")
    for each in node.kids:
        if this is None or (field := this.type.of.fields.get(each.kids[0].text)) is None:
            raise Unreadable
        (variable,) = this.homes
        variable.slots = _put(m, variable.slots, field.offset, *initial(m, field.type, each.kids[-1], each))
