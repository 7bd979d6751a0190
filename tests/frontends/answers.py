"""Short ways to look at the reader's answer for a kernel."""

import numpy as np

from swizzle_docs.report.record import to_json
from tests.frontends.host import read
from tests.helpers import cli


def counts(result, *keys):
    """Each site's wavefronts in a JSON result, or its values for other keys."""
    found = [tuple(site[key] for key in keys or ["wavefronts"]) for site in result["sites"]]
    return found if len(keys) > 1 else [each for (each,) in found]


def notes(result):
    return {note["code"]: note["message"] for note in result["notes"]}


def cures(analysis, *keys):
    """The kind of each fix for the first array, best first, or its values for other keys."""
    found = [tuple(cure[key] for key in keys or ["kind"]) for cure in to_json(analysis)["arrays"][0]["cures"]]
    return found if len(keys) > 1 else [each for (each,) in found]


def patched(analysis):
    """The source under each kind of fix that the first array is offered."""
    fixes = next(iter(analysis.fixes.values())).fixes
    return {fix.kind.value: "".join(analysis.patched_lines([fix])) for fix in fixes}


def printed(*arguments):
    """The lines that `analyze` prints, each with single spaces."""
    return [" ".join(line.split()) for line in cli("analyze", *arguments).splitlines()]


def values_by_thread(folder, statements, before="", **keys):
    """What each statement leaves in the 64-bit `v` of each thread `t`. None where the reader does not know.

    The reader shows nothing but addresses, so each 16 bits of `v` become the address of a byte.
    """
    shifts = range(0, 64, 16)
    probes = " ".join(f"probe[v >> {shift} & 65535] = 0;" for shift in shifts)
    blocks = "\n".join(f"{{ unsigned long long v; {statement} {probes} }}" for statement in statements)
    source = f"""{before}
        __global__ void k(int* g) {{
          extern __shared__ volatile char probe[];
          const int t = threadIdx.x;
          {blocks}
        }}"""
    sites = iter(read(folder, source, **{"block": 32} | keys).trace.sites)
    values = []
    for _ in statements:
        parts = {shift: next(sites) for shift in shifts}
        if any(site.unknown for site in parts.values()):
            values.append(None)
        else:
            values.append(
                sum(site.addresses[0].astype(np.uint64) << shift for shift, site in parts.items()).tolist()
            )
    return values
