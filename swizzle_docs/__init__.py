"""A model of GPU shared-memory swizzling. The names below are the public API; the subpackages are not."""

from typing import TYPE_CHECKING

__all__ = ["ExampleError", "Result", "analyze"]

if TYPE_CHECKING:
    from .api import Result, analyze
    from .formats.examples.files import ExampleError
else:

    def __getattr__(name: str) -> object:
        """AnyAnalysis on first use, so that the command can prepare the process before numpy starts."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import api

        return getattr(api, name)
