"""The oracle: kernels compiled by g++ and run thread by thread. And the reader's answer in the same form.

Either is a count of how often each thread loads or stores each byte of each array, by line.
"""

import re
from collections import Counter
from pathlib import Path

from swizzle_docs.analysis import load
from swizzle_docs.trace import INACTIVE
from tests.helpers import run, tool

HERE = Path(__file__).parent


def read(folder, source, name="kernel.cu", **keys):
    (folder / name).write_bytes(source.encode() if isinstance(source, str) else source)
    return load.from_mapping({"kernel": str(folder / name), **keys}, "<example>")


def for_the_host(source):
    """Only what g++ cannot take is changed, and every line stays where it is."""

    def asm(match):
        text, operands = re.match(r'(".*?")(.*)', match[1], re.DOTALL).groups()
        operands = re.sub(r'"([=+]?)[a-z]"', lambda each: ", out" if each[1] else ", in", operands)
        operands = re.sub(r'"memory"|:|,(?=\s*,)', "", operands)
        return f"ptx(__LINE__, {text}, {{{operands.replace(',', '', 1)}}})"

    source = re.sub(r"asm(?: volatile)?\(((?:.*\\\n)*.*)\)$", asm, source, flags=re.MULTILINE)
    source = re.sub(r"(?<=__shared__ )alignas\((\d+)\)", r"__attribute__((aligned(\1)))", source)
    return re.sub(r"#include <.*|.*<<<.*", "", source)


def on_the_host(folder, source, launches):
    """For each (call, block): the accesses, and a checksum of global memory afterwards."""
    calls = "".join(
        f"launch({n}, {{{', '.join(map(str, block))}}}, [] {{ {call}; }});"
        for n, (call, block) in enumerate(launches)
    )
    (folder / "kernel.cpp").write_text(f"{for_the_host(source)}\nint main() {{ {calls} }}")
    compiler = tool("g++"), "-std=c++20", "-w", "-fwrapv", "-fno-pie", "-no-pie"
    run(*compiler, "-g", "-fsanitize=thread", "-include", HERE / "host.h", "-c", "kernel.cpp", cwd=folder)
    if not (folder / "host.o").exists():
        run(*compiler, "-c", HERE / "host.cpp", cwd=folder)
    run(*compiler, "kernel.o", "host.o", "-o", "kernel", cwd=folder)
    rows = [line.split() for line in run(folder / "kernel").stdout.splitlines()]
    symbols = re.findall(r"^(\w+) (\w+) \w .*\)::(\w+)$", run("nm", "-CS", folder / "kernel").stdout, re.MULTILINE)
    owners = {int(at, 16) + byte: (name, byte) for at, size, name in symbols for byte in range(int(size, 16))}
    codes = sorted({row[5] for row in rows if row[1] != "result"})
    places = run("addr2line", "-e", folder / "kernel", input="\n".join(codes)).stdout
    lines = dict(zip(codes, re.findall(r":(\d+|\?)", places), strict=True))
    accesses = [Counter() for _ in launches]
    for (number, thread, op, address, size, code, line), times in Counter(
        tuple(r) for r in rows if len(r) > 3
    ).items():
        for byte in range(int(address), int(address) + int(size)):
            accesses[int(number)][int(line) or int(lines[code]), op, int(thread), *owners[byte]] += times
    return list(zip(accesses, (row[2] for row in rows if row[1] == "result"), strict=True))


def direction(site):
    return "load" if site.site.op.kind in ("load", "ldmatrix") else "store"


def predicted(sites):
    found = Counter()
    for cost in sites:
        site = cost.site
        for addresses, times in zip(site.addresses.tolist(), site.counts.tolist(), strict=True):
            for thread, address in enumerate(addresses):
                for byte in range(address, address + site.width) if address != INACTIVE else ():
                    found[site.location.line, direction(cost), thread, site.buffer.name, byte] += times
    return found
