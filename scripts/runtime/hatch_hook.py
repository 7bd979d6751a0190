"""The hook by which Hatch builds the runtime, for a wheel and for an editable install."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatch loads this file by its path, so neither the builder nor the package can be imported yet.
SCRIPTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(SCRIPTS), str(SCRIPTS.parent)]

from runtime.build import build_requirements, build_runtime  # noqa: E402
from runtime.programs import BuildError  # noqa: E402


class RuntimeHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return build_requirements()

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            build_runtime()
        except BuildError as error:
            sys.exit(str(error))  # a traceback would bury the message
