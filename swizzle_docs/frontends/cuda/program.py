"""A file that has been read, the kernel in it that the user means, and a fresh interpreter for it."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from ...data import FOLDER
from ...formats import gpus
from ...formats.names import nearest
from ...model import InputError
from .interpreter import HANDLERS
from .interpreter.registry import function_entry, register, register_when_named
from .machine.scope import Function, Scope
from .machine.state import PRELUDE, InterpreterState
from .machine.types import UNSUPPORTED, opaque_type
from .machine.values import unknown_value
from .source.files import FACTS, LIMITS, SourceFiles
from .source.syntax import Unsupported
from .source.unit import Declaration, TranslationUnit
from .targets import GpuName, is_hip, target_for


@dataclass(frozen=True)
class KernelRequest:
    """What the user asks about."""

    files: SourceFiles
    gpu: GpuName | None = None
    entry: str | None = None
    block: Sequence[int] | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    # The names among those that the project's build defines. They are plain macros, which a file may redefine.
    from_build: Set[str] = frozenset()

    @property
    def user_values(self) -> dict[str, str]:
        return {name: text for name, text in self.values.items() if name not in self.from_build}

    @property
    def build_macros(self) -> dict[str, str]:
        return {name: text for name, text in self.values.items() if name in self.from_build}


class NoKernel(InputError):
    """The file does not define the kernel, at least under these macros."""


class PreprocessedFile:
    """The file as its GPU's compiler would see it. Raises InputError."""

    def __init__(self, request: KernelRequest) -> None:
        self.request = request
        self.target = target_for(request.gpu or gpus.DEFAULT_GPU)
        self.unit = self._read()
        if request.gpu is None and is_hip(self.unit.preprocessor):
            self.request = replace(request, gpu=FACTS["usual_amd_gpu"])
            self.target = target_for(FACTS["usual_amd_gpu"])
            self.unit = self._read()

    @property
    def kernel_names(self) -> list[str]:
        """With their namespaces. A fragment has none."""
        return [] if self.unit.is_fragment else [*_kernels(self.unit)]

    def _read(self) -> TranslationUnit:
        request = self.request
        from_build = (f"{name} {text}" for name, text in request.build_macros.items())
        try:
            return TranslationUnit(request.files, [*self.target.macros, *from_build], request.user_values)
        except RecursionError:  # in the expression of an #if
            raise InputError("kernel-depth", file=request.files.main, line=1, limit=LIMITS["calls"]) from None


class Program(PreprocessedFile):
    """The file, with the kernel that was asked for. Raises InputError."""

    def __init__(self, request: KernelRequest) -> None:
        super().__init__(request)
        self.kernel_name, self.kernel = _chosen_kernel(self.unit, request.entry)


class Environment:
    """An interpreter that knows a program's names. Declarations are parsed as their names are looked up."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.state = InterpreterState(HANDLERS, program.target.gpu, program.unit.values)
        self.loaded: dict[Declaration, None] = {}
        library = self.state.library
        library.names |= {"std": library, "cuda": library}
        declared: list[tuple[Scope, str, Declaration]] = []  # in a namespace
        for outermost, unit in ((library, _prelude()), (self.state.globals, program.unit)):
            for declaration in unit.declarations:
                scope = _namespace(outermost, declaration.namespace)
                for node in () if declaration.is_kernel else declaration.outline:
                    names = register_when_named(self.state, scope, node, partial(self._load, scope, declaration))
                    declared += [(scope, name, declaration) for name in names if declaration.namespace]
        for scope, name, declaration in declared:
            if self._hides_a_name_in_use(scope, name, declaration):
                del scope.loaders[name]
                scope.names[name] = unknown_value(opaque_type(UNSUPPORTED), UNSUPPORTED)

    def _hides_a_name_in_use(self, scope: Scope, name: str, declaration: Declaration) -> bool:
        """Then the name means one thing above this declaration and another below, and a Scope cannot say so."""
        if name not in scope.loaders or declaration.file == PRELUDE:
            return False
        outer = scope.parent
        while outer and name not in outer.loaders and name not in outer.names:
            outer = outer.parent
        declarations, namespace = self.program.unit.declarations, declaration.namespace
        earlier = declarations[: declarations.index(declaration)] if outer else []
        inside = (each for each in earlier if each.namespace[: len(namespace)] == namespace)
        return any(name in each.words for each in inside)

    def _load(self, scope: Scope, declaration: Declaration) -> None:
        if declaration not in self.loaded:
            self.loaded[declaration] = None
            for node in declaration.nodes:
                register(self.state, scope, node)

    def scope_of(self, declaration: Declaration) -> Scope:
        return _namespace(self.state.globals, declaration.namespace)

    def kernel(self) -> Function:
        declaration = self.program.kernel
        self.loaded[declaration] = None
        for node in declaration.nodes:
            with suppress(Unsupported):
                if entry := function_entry(self.scope_of(declaration), node):
                    return entry[2]
        raise InputError("kernel-head", file=declaration.file, line=declaration.lines.start)


@cache
def _prelude() -> TranslationUnit:
    text = (FOLDER / "prelude.txt").read_text("utf-8")
    return TranslationUnit(SourceFiles(Path(PRELUDE), texts={PRELUDE: text}), (), {}, may_be_fragment=False)


def _namespace(scope: Scope, path: Sequence[str]) -> Scope:
    for name in path:
        if not isinstance(scope.names.get(name), Scope):
            scope.names[name] = Scope(scope)
        scope = scope.names[name]
    return scope


def _kernels(unit: TranslationUnit) -> dict[str, list[tuple[str, Declaration]]]:
    """By their full names, each with its plain one."""
    kernels: dict[str, list[tuple[str, Declaration]]] = {}
    for declaration in unit.declarations:
        for node in declaration.outline if declaration.is_kernel else ():
            with suppress(Unsupported):
                entry = function_entry(Scope(), node)
                if entry and "__global__" in entry[2].node.specifiers:
                    name = entry[2].name
                    kernels.setdefault("::".join([*declaration.namespace, name]), []).append((name, declaration))
    return kernels


def _chosen_kernel(unit: TranslationUnit, wanted: str | None) -> tuple[str, Declaration]:
    kernels = _kernels(unit)
    if wanted in kernels:
        matching = [wanted]
    else:
        matching = [name for name in kernels if wanted is None or name.endswith(f"::{wanted}")]
    if len(matching) > 1:
        raise InputError("kernel-entry", "entry", choices=", ".join(matching))
    if not matching:
        raise _no_such_kernel(unit, wanted, [*kernels])
    definitions = kernels[matching[0]]
    if len(definitions) > 1:
        lines = ", ".join(str(declaration.lines.start) for _, declaration in definitions)
        raise InputError("kernel-overloads", "entry", name=definitions[0][0], lines=lines)
    return definitions[0]


def _no_such_kernel(unit: TranslationUnit, wanted: str | None, kernels: Sequence[str]) -> InputError:
    for declaration in unit.declarations:
        is_definition = declaration.is_kernel and "{" in declaration.outline_words
        if is_definition and (wanted in declaration.outline_words if wanted else not kernels):
            return InputError("kernel-head", file=declaration.file, line=declaration.lines.start)
    if wanted and kernels and not unit.is_fragment:
        return NoKernel(
            "choice", "entry", value=wanted, nearest=nearest(wanted, kernels), choices=", ".join(kernels)
        )
    return NoKernel("kernel-none")
