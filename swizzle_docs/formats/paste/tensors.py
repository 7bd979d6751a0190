"""What CuTe's names for pointers and tensors build.

A swizzle on the pointer acts on byte addresses, and one in the layout acts on elements. Where a pointer in source
code points is not known, so the tile begins at the file's `start`.
"""

from collections.abc import Callable
from dataclasses import replace

from ...model import DType, InputError
from .cute import make_layout
from .smem_atoms import DSL_ATOM
from .values import CallSite, LayoutValue, SwizzleUnit, Value

UNKNOWN_POINTER = LayoutValue(is_pointer=True)


def _smem_ptr(call: CallSite, bits: Value, address: Value) -> LayoutValue:
    element_bits = call.number(bits)
    start = 0 if address is None else call.number(address)
    return LayoutValue(is_pointer=True, element_bits=element_bits, start=start)


def _dsl_pointer(call: CallSite, *arguments: Value) -> LayoutValue:
    """Builds from the DSL's ptr<f16, smem, align<1024>, S<3,4,3>>."""
    if len(arguments) < 2:
        raise call.bad_arguments()
    if arguments[1] != "smem":
        raise InputError("layout-memory")
    element = call.element_type(arguments[0])
    triple = arguments[-1].triple if isinstance(arguments[-1], LayoutValue) else None
    unit = SwizzleUnit.BYTES if triple else None
    return LayoutValue(element.bits, element.name, is_pointer=True, triple=triple, unit=unit)


def cast(call: CallSite, pointer: LayoutValue, type_name: Value) -> LayoutValue:
    """Gives a pointer its elements' type. One that is not known, such as T, is left to the file."""
    try:
        element = call.element_type(type_name)
    except InputError as error:
        if error.code != "unknown-type":
            raise
        return replace(pointer, element_bits=0, dtype_name="")
    return replace(pointer, element_bits=element.bits, dtype_name=element.name)


def _pointer(call: CallSite, pointer: LayoutValue, swizzle: Value, type_name: Value = None) -> LayoutValue:
    """Builds from make_smem_ptr or recast_ptr."""
    if type_name not in (None, ()):
        pointer = cast(call, pointer, type_name)
    if swizzle in (None, ()):
        if pointer.triple:  # C++ would keep it, and the DSL would not
            raise call.bad_arguments()
        return pointer
    value = call.layout_value(swizzle)
    if not value.triple or value.layout:
        raise call.bad_arguments()
    return replace(pointer, triple=value.triple, unit=SwizzleUnit.BYTES)


def _make_ptr(
    call: CallSite, type_name: Value, pointer: LayoutValue, memory: Value, swizzle: Value
) -> LayoutValue:
    if memory != "smem":
        raise InputError("layout-memory")
    return _pointer(call, pointer, swizzle, type_name)


def _other_memory(call: CallSite, pointer: LayoutValue) -> LayoutValue:
    raise InputError("layout-memory")


def _pointer_of(call: CallSite, tensor: LayoutValue) -> LayoutValue:
    """Builds from sA.data() or sA.iterator, which keeps a swizzle on bytes."""
    pointer = replace(UNKNOWN_POINTER, element_bits=tensor.element_bits, dtype_name=tensor.dtype_name)
    if tensor.unit is SwizzleUnit.BYTES:
        return replace(pointer, triple=tensor.triple, unit=SwizzleUnit.BYTES)
    return pointer


def _make_tensor(call: CallSite, pointer: LayoutValue, layout: Value, stride: Value = None) -> LayoutValue:
    """Joins a pointer and a layout, or a shape and a stride."""
    value = (
        call.layout_value(layout) if isinstance(layout, LayoutValue | str) else make_layout(call, layout, stride)
    )
    if not value.layout or len({pointer.element_bits, value.element_bits} - {0}) > 1:
        raise call.bad_arguments()
    typed = pointer if pointer.dtype_name else value
    tensor = replace(
        value, element_bits=typed.element_bits, dtype_name=typed.dtype_name, is_pointer=True, is_atom=False
    )

    # C++ moves an atom's swizzle to the pointer. The DSL leaves that to the programmer.
    if value.unit is SwizzleUnit.BYTES and value.swizzle_name != DSL_ATOM:
        return tensor
    if pointer.triple and value.triple:
        raise call.bad_arguments()
    if pointer.triple:
        return replace(tensor, triple=pointer.triple, unit=SwizzleUnit.BYTES)
    return replace(tensor, unit=SwizzleUnit.ELEMENTS if value.triple else None)


def _get_tensor(call: CallSite, layout: Value, swizzle: Value, type_name: Value) -> LayoutValue:
    """Builds from a member of the DSL's shared storage."""
    return _make_tensor(call, _pointer(call, UNKNOWN_POINTER, swizzle, type_name), layout)


def _allocate_tensor(call: CallSite, type_name: Value, layout: Value, swizzle: Value) -> LayoutValue:
    return _get_tensor(call, layout, swizzle, type_name)


def _position_independent(call: CallSite, layout: Value) -> LayoutValue:
    """Moves a swizzle from the pointer into the layout, where it acts on elements."""
    value = call.layout_value(layout)
    if not value.triple or value.unit is not SwizzleUnit.BYTES:
        return value
    element = DType("", value.element_bits) if value.element_bits else call.context.dtype
    if not element:
        raise InputError("layout-needs", key="dtype")
    if value.triple.base < element.log2_bytes:
        raise call.bad_arguments()
    return replace(value, triple=value.triple.rebased(-element.log2_bytes), unit=SwizzleUnit.ELEMENTS)


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., LayoutValue]] = {
    "smem_ptr": _smem_ptr,
    "dsl_pointer": _dsl_pointer,
    "pointer": _pointer,
    "make_ptr": _make_ptr,
    "other_memory": _other_memory,
    "pointer_of": _pointer_of,
    "make_tensor": _make_tensor,
    "get_tensor": _get_tensor,
    "allocate_tensor": _allocate_tensor,
    "position_independent": _position_independent,
}
