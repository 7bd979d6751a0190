"""The GPU that a file is read for, and the macros that its compiler would define."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...formats import gpus
from ...formats.names import squash
from ...model import Hardware
from .source.files import FACTS
from .source.preprocess import Preprocessor

GpuName = str | Mapping[str, int]  # as the user wrote it, or a toy's sizes
_COMPUTE_CAPABILITY = re.compile(r"(?:sm|compute)(?P<number>\d+)(?P<suffix>[af]?)")


class Target(NamedTuple):
    gpu: Hardware
    macros: list[str]
    architecture: int | None  # the compute capability, such as 90. None for AMD
    architecture_is_assumed: bool

    @property
    def static_bytes(self) -> int:
        """The most that a kernel's shared arrays of fixed size may take together."""
        limit: int = FACTS["static_bytes"].get(str(self.gpu.key), FACTS["isa"][self.gpu.isa]["static_bytes"])
        return limit


def target_for(name: GpuName) -> Target:
    gpu = gpus.hardware(gpus.gpu_name(name) if isinstance(name, str) else name)
    macros = [*FACTS["macros"], *FACTS["host_macros"], *FACTS["isa"][gpu.isa]["macros"]]
    if gpu.isa == "amd":
        return Target(gpu, [*macros, f"__{gpu.key}__ 1"], None, architecture_is_assumed=False)
    stated = compute_capability(name) if isinstance(name, str) else None
    number, suffix = stated or (FACTS["usual_architecture"], "")
    macros += [f"__CUDA_ARCH__ {number}0", f"__CUDA_ARCH_LIST__ {number}0"]
    if suffix:
        macros.append(f"__CUDA_ARCH_FAMILY_SPECIFIC__ {number}0")
    if suffix == "a":
        macros += [f"__CUDA_ARCH_SPECIFIC__ {number}0", f"__CUDA_ARCH_FEAT_SM{number}_ALL 1"]
    return Target(gpu, macros, number, architecture_is_assumed=stated is None)


def compute_capability(name: str) -> tuple[int, str] | None:
    """(90, "a") for sm_90a. None for a name that covers many, such as nvidia."""
    model = re.sub(r"^(nvidia)?(geforce|tesla)?", "", squash(name))
    if match := _COMPUTE_CAPABILITY.fullmatch(model):
        return int(match["number"]), match["suffix"]
    for number, pattern in FACTS["architectures"].items():
        if re.match(pattern, model):
            return int(number), ""
    return None


def is_hip(preprocessor: Preprocessor) -> bool:
    """Whether the text that an NVIDIA build would compile is HIP all the same."""
    if preprocessor.files.main.lower().endswith(".hip"):
        return True
    if any(header.startswith("hip/") for header in preprocessor.library_headers):
        return True
    hip_name = re.compile(FACTS["hip_names"])
    regions = (
        region for region in preprocessor.compiled if hip_name.search(region.file_text, region.start, region.end)
    )
    return any(hip_name.fullmatch(word) for region in regions for word in region.words)
