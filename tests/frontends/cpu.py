"""Compiles generated CUDA files with g++, many at once, and runs their launches on the CPU.

The sanitizers stop a program that leaves a static array or its launch's dynamic shared memory, or that makes
a misaligned access. A subscript may leave its row, as it may on a GPU.
"""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tests.helpers import run, tool

HERE = Path(__file__).parent
LANGUAGE = ("-std=c++17", "-w", "-fno-strict-aliasing", "-include", HERE / "cpu.h")
# Stacks go unchecked, because the address sanitizer cannot follow the coroutines.
SANITIZERS = ("-fsanitize=address,alignment", "-fno-sanitize-recover=all", "--param=asan-stack=0")
# GCC 12's address sanitizer can crash at start where Linux places a position-independent program widely.
FIXED_ADDRESS = "-no-pie"
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}
DYNAMIC_SHARED = "dynamic_shared_zone + 65536"  # see cpu.cpp
RUN_ARGUMENTS = "cpu::Input{}, cpu::Output{0}, cpu::Input{}, cpu::Output{1}, cpu::Output{2}"
SECONDS_FOR_A_RUN = 60

LAUNCH = re.compile(r"(?P<callee>\w+(?:<[^<>;]*>)?)<<<(?P<configuration>.*?)>>>\((?P<arguments>[^()]*)\)")
GLOBAL_QUALIFIER = re.compile(r"(?<![\w>)])::(?!std::|size_t)")
EXTERN_ARRAY = re.compile(r"extern __shared__ [^;\[]*?(\w+)\[")


class Outcome(NamedTuple):
    digests: tuple[str, ...] = ()  # of the outputs after each launch
    error: str = ""


class Batch:
    """Files that are compiled into one executable. Each keeps its number, whether it compiles or not."""

    def __init__(self, folder: Path, sources: Sequence[str]) -> None:
        self.folder = folder
        self.sources = sources
        self.compile_errors: dict[int, str] = {}
        self._build()

    def outcome(self, number: int, backwards: bool = False) -> Outcome:
        """With `backwards`, the last thread of a block runs first: a race gives another outcome."""
        if number in self.compile_errors:
            return Outcome(error=f"does not compile: {self.compile_errors[number]}")
        command = self.folder / "batch", number, "backwards" if backwards else "forwards"
        try:
            done = run(*command, check=False, env=SANITIZER_OPTIONS, timeout=SECONDS_FOR_A_RUN)
        except subprocess.TimeoutExpired:
            return Outcome(error="does not finish")
        if done.returncode:
            return Outcome(error=f"faults: {_first_error(done.stderr)}")
        return Outcome(tuple(done.stdout.split()))

    def _build(self) -> None:
        if not (self.folder / "cpu.o").exists():
            run(tool("g++"), "-std=c++17", "-O1", "-c", HERE / "cpu.cpp", cwd=self.folder)
        while (done := self._compile_together()).returncode:
            suspects = {int(number) for number in re.findall(r"^file(\d+)\.cu:", done.stderr, re.MULTILINE)}
            errors = {number: error for number in suspects if (error := self._error_alone(number))}
            assert errors, f"no one file is at fault:\n{done.stderr}"
            self.compile_errors |= errors

    def _compile_together(self) -> subprocess.CompletedProcess:
        numbers = range(len(self.sources))
        files = [_isolated(n, self.sources[n]) for n in numbers if n not in self.compile_errors]
        entries = ["nullptr" if n in self.compile_errors else f"file{n}::run_with_buffers" for n in numbers]
        table = f'#line 1 "table"\nvoid (*const cpu::programs[])() = {{{", ".join(entries)}}};\n'
        (self.folder / "batch.cpp").write_text("".join(files) + table, "utf-8")
        command = tool("g++"), *LANGUAGE, *SANITIZERS, FIXED_ADDRESS, "batch.cpp", "cpu.o", "-o", "batch"
        return run(*command, check=False, cwd=self.folder)

    def _error_alone(self, number: int) -> str:
        """One file's error can spill into the next, so each that g++ names is tried again by itself."""
        command = tool("g++"), *LANGUAGE, "-fsyntax-only", "-x", "c++", "-"
        done = run(*command, check=False, input=_isolated(number, self.sources[number]))
        return _first_error(done.stderr) if done.returncode else ""


def _first_error(messages: str) -> str:
    found = re.search(r"(?:error|ERROR): (.*?)(?: on address .*)?$", messages, re.MULTILINE)
    return found[1] if found else messages.strip() or "with no message"


def _isolated(number: int, source: str) -> str:
    """The file in a namespace of its own, with its macros undefined afterwards.

    The outer namespace has no name, since g++ gives a template's static arrays no guard zones otherwise.
    """
    namespace = f"file{number}"
    lines = [
        f"namespace {{ namespace {namespace} {{",
        f'#line 1 "{namespace}.cu"',
        _as_cpp(source, namespace),
        f"void run_with_buffers() {{ run({RUN_ARGUMENTS}); }}",
        "} }",
        *(f"#undef {name}" for name in re.findall(r"^\s*#\s*define\s+(\w+)", source, re.MULTILINE)),
        *(_dynamic_alias(namespace, name) for name in sorted(set(EXTERN_ARRAY.findall(source)))),
    ]
    return "\n".join(lines) + "\n"


def _as_cpp(source: str, namespace: str) -> str:
    """Only what g++ cannot take is changed, and every line stays where it is."""
    source = re.sub(r"#include <.*", "", source)
    source = re.sub(r"(?<=__shared__ )alignas\(", "__align__(", source)
    source = GLOBAL_QUALIFIER.sub(f"::{namespace}::", source)
    source = source.replace("extern __shared__", "extern")
    return LAUNCH.sub(r"cpu::launch({\g<configuration>}, [&] { \g<callee>(\g<arguments>); })", source)


def _dynamic_alias(namespace: str, array: str) -> str:
    """Defines an extern array's symbol in the assembler, so that C++ sees the declaration as it was written."""
    symbol = "".join(f"{len(part)}{part}" for part in ("_GLOBAL__N_1", namespace, array))
    return f'asm(".set _ZN{symbol}E, {DYNAMIC_SHARED}");'
