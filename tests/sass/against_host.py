"""The bytes that the machine code touches, against those of the same source run on the host.

`python -m tests.sass.against_host 0 300` tallies that many seeded kernels for each architecture.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.frontends import generate
from tests.frontends.host import HERE, for_the_host, on_the_host
from tests.helpers import run, tool
from tests.sass.machine_code import ARCHITECTURES, bytes_touched, kernels_of, profile_of

ARGUMENT = 6
_BATCH = 30
_VECTOR_BYTES = 16


def observable(kernel):
    """Its loads end in global memory, and each array may be written and is read, so no access is dead."""
    source = kernel.source.replace("(int n)", "(int n, float* g)")
    source = re.sub(r"^wide = .*;$", r"\g<0> sink += wide.x * wide.y + wide.z * wide.w;", source, flags=re.M)
    start = (
        "float &sink = g[a + 64 * b], *p = flat + a; float4 wide;"
        "if (n < 0) flat[a] = grid[0][0][a] = cells[a].value = sink; __syncthreads();"
        "sink = flat[n] + grid[0][0][n] + cells[n].value;"
    )
    return source.replace("float sink = 0, *p = flat + a; float4 wide;", start)


def call_of(kernel):
    return f"{kernel.name}({ARGUMENT}, Buffer{{0}})"


def source_of(kernels):
    return "#include <cstdint>\n" + generate.SHARED + "".join(map(observable, kernels))


def without_overflow(folder, kernels):
    """Leaves out the kernels in which a signed integer wraps, since nvcc may assume that none does."""
    definitions, launches = [], []
    for seed, kernel in kernels.items():
        # The sanitizer reports a place only once, so each kernel has its own copy of the functions.
        definitions.append(f"namespace n{seed} {{\n{generate.SHARED}{observable(kernel)}}}\n")
        block = ", ".join(map(str, kernel.block))
        launches.append(f'fputs("kernel ", stderr); launch(0, {{{block}}}, [] {{ n{seed}::{call_of(kernel)}; }});')
    program = for_the_host("".join(definitions)) + "int main() {" + "".join(launches) + "}"
    (folder / "overflow.cpp").write_text(f'#include <cstdio>\n#include "host.h"\n{program}')
    flags = "-std=c++20", "-w", "-fsanitize=signed-integer-overflow", "-I", HERE
    run(tool("g++"), *flags, "overflow.cpp", HERE / "host.cpp", "-o", "overflow", cwd=folder)
    _, *reports = run(folder / "overflow").stderr.split("kernel ")
    return {seed: kernels[seed] for seed, report in zip(kernels, reports, strict=True) if not report}


def differences(touched, on_host):
    """What no compiler could account for, and the loads that it made ahead of their conditions."""
    host = {"load": set(), "store": set()}
    for _, direction, *place in on_host:
        host[direction].add(tuple(place))
    vectors = {(thread, name, byte // _VECTOR_BYTES) for thread, name, byte in host["load"]}
    extra = {
        (t, name, byte) for t, name, byte in touched["load"] if (t, name, byte // _VECTOR_BYTES) not in vectors
    }
    return {
        "stores": touched["store"] ^ host["store"],
        # A thread need not load what it has stored itself.
        "missing loads": host["load"] - touched["load"] - host["store"],
        "extra loads": extra,
    }


def compare(folder, seeds, architectures):
    """For each kernel and architecture: the seed, the architecture, the profile, and the differences."""
    kernels = without_overflow(folder, {seed: generate.Kernel(seed, blind=True) for seed in seeds})
    source = source_of(kernels.values())
    runs = on_the_host(folder, source, [(call_of(each), each.block) for each in kernels.values()])
    for architecture in architectures:
        built = kernels_of(folder, source, architecture)
        for (seed, kernel), (accesses, _) in zip(kernels.items(), runs, strict=True):
            profile = profile_of(built[kernel.name], kernel.block, source, arg0=ARGUMENT)
            yield seed, architecture, profile, differences(bytes_touched(built[kernel.name], profile), accesses)


def main(first, last, *architectures):
    tally = Counter()
    for start in range(int(first), int(last), _BATCH):
        with TemporaryDirectory() as folder:
            seeds = range(start, min(start + _BATCH, int(last)))
            for seed, architecture, profile, found in compare(Path(folder), seeds, architectures or ARCHITECTURES):
                faults = [kind for kind, places in found.items() if places] + ["partial"] * profile.partial
                tally.update((architecture, each) for each in faults or ["equal"])
                if faults:
                    print(seed, architecture, *faults, flush=True)
    print(*sorted(tally.items()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
