"""Small listings written by hand, which need none of NVIDIA's programs."""

import re

from swizzle_docs import analyze


def listing(*lines, architecture="sm_80", name="_Z1kPfi"):
    """As `nvdisasm -c` prints it. A line that ends in a colon is a label, and one with two slashes a comment."""
    printed, address = [f".target {architecture}", f'.section .text.{name},"ax",@progbits'], 0
    for line in lines:
        if line.endswith(":") or line.startswith("//"):
            printed.append(line)
        else:
            printed.append(f"        /*{address:04x}*/  {line} ;")
            address += 16
    return "\n".join(printed) + "\n"


def answer(folder, *lines, architecture="sm_80", **keys):
    """The JSON for 32 threads, whose ranks are in R0. The second argument is at c[0x0][0x168]."""
    (folder / "k.sass").write_text(listing("S2R R0, SR_TID.X", *lines, "EXIT", architecture=architecture))
    return analyze({"kernel": str(folder / "k.sass"), "block": 32} | keys).to_dict()


def mutated(text, rng):
    lines = text.splitlines()
    words = re.findall(r"[\w.]+|\S", text)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(lines))
        pieces = re.findall(r"[\w.]+|.", lines[at]) or [""]
        odd = ["", "0x" + "f" * 20, "-0x7fffffffffffffff", "9" * 30, "1e999", "R999", "PT", "[", '"', "é"]
        pieces[rng.randrange(len(pieces))] = rng.choice(rng.choice([words, words, odd]))
        lines[at] = rng.choices(["".join(pieces), "", rng.choice(lines)], [12, 1, 1])[0]
    return "\n".join(lines)
