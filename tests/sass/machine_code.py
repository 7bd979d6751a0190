"""Many kernels from one run of the compiler, and what each does to shared memory."""

from swizzle_docs.formats import gpus
from swizzle_docs.frontends.sass.request import launch_of
from swizzle_docs.frontends.sass.text.listing import Listing
from swizzle_docs.frontends.sass.toolkit import programs
from swizzle_docs.frontends.sass.tracing import trace_of
from swizzle_docs.trace import INACTIVE, cost
from tests.helpers import run, unavailable

ARCHITECTURES = ["sm_80", "sm_90", "sm_120"]


def program(name):
    return programs.find(name) or unavailable(f"{name} is missing: install the extra [cuda], or use scripts/test")


def compiled(folder, source, architecture, *flags):
    """The path of the cubin."""
    (folder / "kernels.cu").write_text(source)
    command = program("nvcc"), f"-arch={architecture}", "-cubin", "-w", *flags
    run(*command, "kernels.cu", "-o", "kernels.cubin", cwd=folder)
    return folder / "kernels.cubin"


def kernels_of(folder, source, architecture):
    """By their plain names."""
    listing = run(program("nvdisasm"), "-gi", compiled(folder, source, architecture, "-lineinfo")).stdout
    return {kernel.name: kernel for kernel in Listing(listing).kernels}


def profile_of(kernel, block, source="", **arguments):
    """With `source`, its sites are on that text's lines."""

    def read_source(name):
        return ("kernels.cu", source.splitlines()) if name.endswith("kernels.cu") else None

    launch = launch_of(kernel, block, [], arguments)
    return cost(trace_of(launch, gpus.hardware("nvidia"), read_source).trace)


def bytes_touched(kernel, profile):
    """For loads and for stores, each (thread, array, byte of the array)."""
    owners = {each.base + byte: (each.name, byte) for each in kernel.shared_arrays for byte in range(each.size)}
    touched = {"load": set(), "store": set()}
    for site in profile.trace.sites:
        found = touched["load" if site.op.kind in ("load", "ldmatrix") else "store"]
        for pattern in site.addresses.tolist():
            for thread, address in enumerate(pattern):
                for byte in range(address, address + site.width) if address != INACTIVE else ():
                    found.add((thread, *owners.get(byte, (None, byte))))
    return touched
