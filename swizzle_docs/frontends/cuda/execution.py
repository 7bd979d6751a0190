"""One run of one kernel, by one block: with the values that the user gave, or for any arguments at all."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import prod
from typing import NamedTuple

import numpy as np

from ...model import InputError
from ...trace import Cause, UnknownReason
from .interpreter.declarators import declared_name
from .interpreter.functions import bind_parameters, run_body
from .interpreter.names import MissingTemplateArgument, TemplateArgument, bind_template, signature, user_value
from .interpreter.overloads import UnreadOperand, parameter_type
from .interpreter.ptx import THREAD_RANK
from .interpreter.variables import launch_parameter
from .launches import Block, Instantiation, instantiations, parameter_names, template_parameters, unsettled
from .machine import symbolic
from .machine.builtin_types import builtin_type
from .machine.recorder import Recorder
from .machine.scope import Function, Scope
from .machine.state import Context, InterpreterState
from .machine.types import INT, UINT, Type
from .machine.values import Value, unknown_value
from .program import Environment, Program
from .source.files import LIMITS
from .source.syntax import Unsupported

_MOST_GENERAL_RUNS = 8


class Run(NamedTuple):
    environment: Environment
    kernel: Function
    launch: Instantiation

    @property
    def program(self) -> Program:
        return self.environment.program

    @property
    def state(self) -> InterpreterState:
        return self.environment.state


@contextmanager
def interpreting(program: Program) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):  # integers wrap, as on the GPU
            yield
    except RecursionError:
        raise InputError("kernel-depth", file=program.unit.files.main, line=1, limit=LIMITS["calls"]) from None
    except Unsupported:
        raise InputError("kernel-head", file=program.kernel.file, line=program.kernel.lines.start) from None


def run_as_requested(program: Program, allowance: int = 1) -> Run:
    """It may take `allowance` times the usual limit on steps. Raises InputError."""
    with interpreting(program):
        environment = Environment(program)
        environment.state.step_limit *= allowance
        kernel = environment.kernel()
        return _run(environment, kernel, requested_launch(environment, kernel))


def run_every_launch(program: Program) -> Iterator[Run]:
    """A run for the launch that was asked for, then for each other launch or instantiation in the file.

    In each, the kernel's arguments and the block's place in the grid are unknown. Raises InputError.
    """
    index = 0
    remaining = 1
    while remaining:
        with interpreting(program):
            environment = Environment(program)  # types belong to one interpreter, so each finds the launches anew
            kernel = environment.kernel()
            launches = _distinct_launches(environment, kernel)
            run = _run(environment, kernel, launches[index])
        yield run
        index += 1
        remaining = len(launches) - index


def _distinct_launches(environment: Environment, kernel: Function) -> list[Instantiation]:
    try:
        requested = requested_launch(environment, kernel)
    except InputError as error:  # a build with the file's own values may have several launches, and no favourite
        if error.code != "kernel-template":
            raise
        requested = None
    environment.state.arguments_are_unknown = True
    in_file = [*instantiations(environment, kernel)]
    launches = [each for each in in_file if each.may_launch]
    launched_arguments = [_arguments_key(each) for each in launches]
    # Another file launches these, perhaps as the user would.
    block = requested.block if requested else None
    launches += [each._replace(block=block) for each in in_file if _arguments_key(each) not in launched_arguments]
    distinct = {(_arguments_key(each), each.block, each.dynamic_bytes): each for each in launches}
    if requested is None:
        return [*distinct.values()] if 0 < len(distinct) <= _MOST_GENERAL_RUNS else [unsettled(kernel)]
    is_requested = {key: key[:2] == (_arguments_key(requested), requested.block) for key in distinct}
    like_requested = [distinct[key] for key in distinct if is_requested[key]] or [requested]
    others = [distinct[key] for key in distinct if not is_requested[key]]
    return like_requested + (others if len(others) < _MOST_GENERAL_RUNS else [unsettled(kernel)])


def _arguments_key(launch: Instantiation) -> frozenset[object]:
    return frozenset(
        (name, None if each.unknown else signature([each])) for name, each in launch.arguments.items()
    )


def requested_launch(environment: Environment, kernel: Function) -> Instantiation:
    """What the user gives, completed by what every launch in the file agrees on."""
    state = environment.state
    state.kernel_parameters = {*map(declared_name, kernel.parameters)}
    given = {name: value for name in template_parameters(kernel) if (value := user_value(state, name))}
    block = environment.program.request.block
    needs_the_file = not block or len(given) < len(template_parameters(kernel))
    in_file = [*instantiations(environment, kernel)] if needs_the_file else []
    launches = [each for each in in_file if each.is_launch]
    sources = _matching(launches or [each for each in in_file if _settles_something(each)], given)
    arguments = _agreed_arguments(kernel, sources) | given
    scope = template_scope(state, kernel, arguments)  # a missing argument is reported before a missing block
    defaulted = (name for name in template_parameters(kernel) if name not in arguments)
    unlaunched = tuple(name for name in defaulted if _is_never_launched(name, scope.names[name], sources))
    if not block:
        blocks = {each.block for each in _matching(launches, given)}
        if len(blocks) != 1 or (block := blocks.pop()) is None:
            count = sum(each.may_launch for each in in_file)
            raise InputError("kernel-block", "block", count=count, absent=not count)
    return Instantiation(arguments, block=(*block, 1, 1)[:3], unlaunched_defaults=unlaunched)


def _is_never_launched(name: str, default: TemplateArgument, sources: Sequence[Instantiation]) -> bool:
    """Whether the file gives a template parameter values, and none is known to be its default."""
    stated = [each.arguments.get(name, default) for each in sources]
    known = {signature([argument]) for argument in stated if not argument.unknown}
    return bool(stated) and signature([default]) not in known


def _settles_something(instantiation: Instantiation) -> bool:
    return any(not argument.unknown for argument in instantiation.arguments.values())


def _matching(launches: list[Instantiation], given: Mapping[str, TemplateArgument]) -> list[Instantiation]:
    """Those that have the given arguments, or if none has, all of them."""

    def matches(launch: Instantiation) -> bool:
        shared = [name for name in given if name in launch.arguments and not launch.arguments[name].unknown]
        return all(signature([launch.arguments[name]]) == signature([given[name]]) for name in shared)

    return [*filter(matches, launches)] or launches


def _agreed_arguments(kernel: Function, sources: Sequence[Instantiation]) -> dict[str, TemplateArgument]:
    agreed = {}
    for name in template_parameters(kernel):
        known = [argument for each in sources if (argument := each.arguments.get(name)) and not argument.unknown]
        if len(known) == len(sources) and len({*signature(known)}) == 1:
            agreed[name] = known[0]
    return agreed


def template_scope(state: InterpreterState, kernel: Function, arguments: Mapping[str, TemplateArgument]) -> Scope:
    if kernel.template is None:
        return kernel.scope
    try:
        return bind_template(state, kernel.template, kernel.scope, [], arguments)
    except MissingTemplateArgument as missing:
        without_default = (declared_name(node) for node in kernel.template.children if "=" not in node.words)
        names = ", ".join(name for name in without_default if name not in arguments) or missing.name
        raise InputError(
            "kernel-template", **state.place_of(kernel.template), names=names, name=missing.name
        ) from None


def _run(environment: Environment, kernel: Function, launch: Instantiation) -> Run:
    state = environment.state
    scope = template_scope(state, kernel, launch.arguments)
    state.recorder = Recorder(state.gpu.lanes)  # without what the search for launches left in it
    _start_block(state, launch.block)
    with state.inside(Scope(scope)):
        arguments = [
            UnreadOperand(launch_parameter(state, declared_name(node), parameter_type(state, node)), node)
            for node in kernel.parameters
        ]
        # The kernel's parameters have taken their values, so a constant of the same name keeps its own.
        taken = parameter_names(kernel)
        state.user_values = {name: value for name, value in state.user_values.items() if name not in taken}
        bind_parameters(state, kernel, arguments, kernel.node)
        with state.in_context(Context.DEVICE_FUNCTION, ()):
            run_body(state, kernel)
    return Run(environment, kernel, launch)


def _start_block(state: InterpreterState, block: Block | None) -> None:
    """Declares the built-in variables. A block of unknown size is one thread that could be any."""
    uint3 = builtin_type("uint3")
    assert uint3
    state.thread_count = prod(block or ())
    state.mask = state.all_threads = (1 << state.thread_count) - 1
    if block:
        ranks = np.arange(state.thread_count, dtype=np.uint32)
        rank = Value(UINT, ranks)
        indices = [ranks // prod(block[:axis]) % size if size > 1 else 0 for axis, size in enumerate(block)]
        vectors = {
            "threadIdx": _vector("threadIdx", uint3, indices),
            "blockDim": _vector("blockDim", uint3, block),
        }
    else:
        rank = unknown_value(UINT, UnknownReason(Cause.MISSING_VALUE, ("threadIdx",)))
        vectors = {name: launch_parameter(state, name, uint3) for name in ("threadIdx", "blockDim")}
    vectors |= {name: launch_parameter(state, name, uint3) for name in ("blockIdx", "gridDim")}
    if not state.arguments_are_unknown:
        place = [part.content or 0 for part in vectors["blockIdx"].content.values()]
        vectors["blockIdx"] = _vector("blockIdx", uint3, place)
    state.library.names |= {name: state.new_variable(value, is_constant=True) for name, value in vectors.items()}
    state.library.names |= {"warpSize": Value(INT, state.gpu.lanes), THREAD_RANK: rank}


def _vector(name: str, uint3: Type, numbers: Sequence[object]) -> Value:
    slots = {
        field.offset: Value(UINT, number, run_time=symbolic.run_time(f"{name}.{axis}".encode()))
        for (axis, field), number in zip(uint3.fields.items(), numbers, strict=True)
    }
    return Value(uint3, slots)
