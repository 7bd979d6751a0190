"""The machine code's addresses against those of the same kernel compiled for the host."""

import re

import pytest

from swizzle_docs.analysis import load
from tests.frontends.host import on_the_host
from tests.helpers import ATLAS, few
from tests.sass.against_host import compare, differences
from tests.sass.machine_code import ARCHITECTURES, bytes_touched, kernels_of, profile_of

FROM_CUDA = [path for path in ATLAS if re.search(r"^kernel: .*\.cu$", path.read_text("utf-8"), re.MULTILINE)]


@pytest.mark.parametrize("architecture", few(ARCHITECTURES))
def test_generated_kernels(tmp_path, architecture):
    first = 1000 + 6 * ARCHITECTURES.index(architecture)
    sites = 0
    for seed, _, profile, found in compare(tmp_path, range(first, first + 6), [architecture]):
        assert not profile.partial, seed
        assert (found["stores"], found["missing loads"]) == (set(), set()), seed
        sites += len(profile.sites)
    assert sites > 30


@pytest.mark.heavy
@pytest.mark.parametrize("path", FROM_CUDA, ids=lambda path: path.stem)
def test_the_atlas(tmp_path, path):
    analysis = load.from_path(path)
    source, block = analysis.files.path.read_text(), analysis.trace.block
    sizes = {"K": 16 if "sgemm" in path.name else 128, "N": 128, "n": 64}
    names = [each.split()[-1] for each in re.search(rf"void {analysis.name}\((.*?)\)", source)[1].split(", ")]
    call = ", ".join(str(sizes.get(name, f"Buffer{{{n}}}")) for n, name in enumerate(names))
    ((accesses, _),) = on_the_host(tmp_path, source, [(f"{analysis.name}({call})", block)])
    arguments = {f"arg{n}": sizes[name] for n, name in enumerate(names) if name in sizes}
    for architecture in ARCHITECTURES[1:] if "stmatrix" in source else ARCHITECTURES:
        kernel = kernels_of(tmp_path, source, architecture)[analysis.name]
        profile = profile_of(kernel, block, source, **arguments)
        assert accesses
        assert not profile.partial
        assert not any(differences(bytes_touched(kernel, profile), accesses).values()), architecture
