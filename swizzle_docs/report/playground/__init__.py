"""What the playground asks of Python, and the answers, as data for web/python/answers.js.

To add a task, write a function of its input, a translator and a progress callback, and list it here.
"""

from collections.abc import Callable
from typing import Any

from ...data.words import Translator
from ...model.basics import ProgressCallback
from .examination import examine
from .fields import follow_layout
from .offers import offer_fixes
from .restating import restate_swizzle
from .takeaways import source_code, yaml_text

Task = Callable[[Any, Translator, ProgressCallback | None], dict[str, Any]]

TASKS: dict[str, Task] = {
    "examine": examine,
    "fixes": offer_fixes,
    "follow": follow_layout,
    "restate": restate_swizzle,
    "yaml": yaml_text,
    "code": source_code,
}
