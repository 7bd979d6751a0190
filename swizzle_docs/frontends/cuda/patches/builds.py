"""The other ways in which a file can be built. A patch is written for one build, and must not spoil another."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ....model import InputError
from ....trace import Location
from ..conditionals import conditionals_bearing_on, conditionals_choosing_headers, used_declarations
from ..execution import Run, run_every_launch
from ..program import NoKernel, Program
from ..source.preprocess import Conditional
from .blockers import Blocked, PatchBlocker

_MOST_BUILDS = 12
_MOST_CHARACTERS = 4_000_000  # of source, over all the builds that are tried, since each reads every header anew
_ARCHITECTURE = "__CUDA_ARCH__"
_OLDEST_ARCHITECTURE = 700

Values = Mapping[str, str]


def general_runs(run: Run) -> list[Run]:
    """Every launch in every build, with any arguments. The first is like the analysed one. Raises Blocked."""
    try:
        return _Builds(run).runs()
    except InputError:
        raise Blocked(PatchBlocker.OTHER_LAUNCH) from None


class _Builds:
    def __init__(self, analysed: Run) -> None:
        self._analysed = analysed
        self._runs: list[Run] = []
        self._branches_seen = {_branches(analysed.program)}
        self._characters_read = 0
        self._varied: set[tuple[Location, frozenset[str]]] = set()

    def runs(self) -> list[Run]:
        waiting = [[*run_every_launch(self._analysed.program)]]
        for launches in waiting:
            if len(self._branches_seen) > _MOST_BUILDS:
                raise Blocked(PatchBlocker.OTHER_LAUNCH)
            self._runs += launches
            if own := self._with_own_values(launches):
                waiting.append(self._launches(own))
            waiting += map(self._launches, self._variants(launches[0]))
        return self._runs

    def _with_own_values(self, launches: list[Run]) -> Program | None:
        """The same build, with the file's definitions in place of the user's values that replaced them.

        Only the search for launches may meet such a definition, as with a host's `using T = float4`.
        """
        program, analysed = launches[0].program, self._analysed
        redefined = program.unit.preprocessor.defined_in_source.union(
            *(run.state.overriding_values for run in (analysed, *launches))
        )
        replaced = redefined & analysed.program.request.values.keys() & program.request.values.keys()
        if not replaced:
            return None
        return self._program({name: text for name, text in program.request.values.items() if name not in replaced})

    def _program(self, values: Values) -> Program | None:
        """None for a build that lacks the kernel, or that an #error refuses."""
        analysed = self._analysed.program
        self._characters_read += sum(len(text or "") for text in analysed.unit.files.texts.values())
        if self._characters_read > _MOST_CHARACTERS:
            raise Blocked(PatchBlocker.OTHER_LAUNCH)
        try:
            program = Program(replace(analysed.request, values=values, entry=analysed.kernel_name, block=None))
        except NoKernel:
            return None
        preprocessor = program.unit.preprocessor
        preprocessor.count_as_read(analysed.unit.preprocessor.compiled)
        is_refused = preprocessor.error_count > analysed.unit.preprocessor.error_count
        return None if is_refused or program.unit.is_fragment != analysed.unit.is_fragment else program

    def _launches(self, program: Program) -> list[Run]:
        """With the build's own block size, if the file gives one."""
        try:
            return [*run_every_launch(program)]
        except InputError:
            program.request = replace(program.request, block=self._analysed.launch.block)
            return [*run_every_launch(program)]

    def _variants(self, run: Run) -> Iterator[Program]:
        """Builds that take other branches. Each #if is varied once, so not every combination is tried."""
        launchers = run.program.unit.declarations_naming(run.kernel.name)
        bearing = conditionals_bearing_on(run, [*used_declarations(run), *launchers])
        for conditional in [*bearing, *conditionals_choosing_headers(run)]:
            # A build that gets as far as a later #elif shows new tests, which lead on to further branches.
            tests = conditional.location, frozenset(conditional.tested_names)
            if tests in self._varied or conditional.only_gives_defaults:
                continue
            self._varied.add(tests)
            for values in _values_to_try(conditional, run.program):
                program = self._program(values)
                if program and (branches := _branches(program)) not in self._branches_seen:
                    self._branches_seen.add(branches)
                    yield program


def _branches(program: Program) -> frozenset[tuple[str, int]]:
    """What tells one build from another: the stretches of text that it compiles."""
    return frozenset((region.file, region.start) for region in program.unit.preprocessor.compiled)


def _values_to_try(conditional: Conditional, program: Program) -> Iterator[Values]:
    """Each macro that a build can set: undefined, 1, and on either side of each number that it is tested with."""
    names = sorted(name for name in conditional.tested_names if name.isidentifier() and name != "defined")
    flags = [name for name in names if program.unit.preprocessor.can_be_set(name)]
    present = program.request.values
    tested_numbers = (int(word) for word in conditional.tested_names if word.isdecimal())
    numbers = sorted({1, *(number + step for number in tested_numbers for step in (-1, 0, 1))})
    for name in flags:
        if name in present:
            yield {other: text for other, text in present.items() if other != name}
        yield from ({**present, name: str(number)} for number in {0, *numbers} if number >= 0)
    if len(flags) > 1:
        yield {**present, **dict.fromkeys(flags, "1")}
    if _ARCHITECTURE in names:
        yield from (
            {**present, _ARCHITECTURE: str(number)} for number in numbers if number >= _OLDEST_ARCHITECTURE
        )
