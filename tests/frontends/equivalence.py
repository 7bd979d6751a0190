"""Checks that every patch offered for a generated kernel compiles and computes what the kernel did.

python -m tests.frontends.equivalence 0 1000                     # the tally for seeds 0 to 999
python -m tests.frontends.equivalence 17 18 --keep /tmp/seed17   # and leave the kernel and its patches there
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tests.frontends.cpu import Batch, Outcome
from tests.frontends.mentions import Kernel, generate
from tests.frontends.offers import offered_patches

KERNELS_IN_A_BATCH = 40
Patcher = Callable[[Path, dict], list[tuple[str, str]]]


@dataclass
class Verdict:
    kernel: Kernel
    patches: list[tuple[str, str]] = field(default_factory=list)  # kind and text
    failures: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return f"seed {self.kernel.seed} ({', '.join(self.kernel.mentions) or 'no mentions'})"


def check(kernels: Sequence[Kernel], folder: Path, patcher: Patcher = offered_patches) -> list[Verdict]:
    verdicts = []
    for first in range(0, len(kernels), KERNELS_IN_A_BATCH):
        batch = [_ask(patcher, kernel, folder) for kernel in kernels[first : first + KERNELS_IN_A_BATCH]]
        _judge(batch, folder)
        verdicts += batch
    return verdicts


def _ask(patcher: Patcher, kernel: Kernel, folder: Path) -> Verdict:
    path = folder / f"seed{kernel.seed}.cu"
    path.write_text(kernel.source, "utf-8")
    try:
        patches = patcher(path, kernel.keys)
    except Exception as error:  # the file is valid, so a refusal to read it counts as much as a crash
        return Verdict(kernel, failures=[f"the analysis raises {error!r}"])
    for number, (kind, text) in enumerate(patches):
        path.with_suffix(f".{number}.{kind}.cu").write_text(text, "utf-8")
    return Verdict(kernel, patches)


def _judge(verdicts: Sequence[Verdict], folder: Path) -> None:
    """Adds each kernel's failures. A text that is offered twice is compiled and run once."""
    sources = list(dict.fromkeys(source for verdict in verdicts for source in _sources(verdict)))
    batch = Batch(folder, sources)
    outcomes = {source: batch.outcome(number) for number, source in enumerate(sources)}
    for verdict in verdicts:
        for build in verdict.kernel.builds:
            original = _built(build, verdict.kernel.source)
            expected = outcomes[original]
            if flaw := _difference(expected, batch.outcome(sources.index(original), backwards=True)):
                verdict.failures.append(f"the ORIGINAL, with its threads in the other order, {flaw}")
                continue
            for kind, text in verdict.patches:
                if flaw := _difference(expected, outcomes[_built(build, text)]):
                    verdict.failures.append(f"{kind} {flaw}" + (f" (with {build})" if build else ""))


def _sources(verdict: Verdict) -> Iterator[str]:
    for build in verdict.kernel.builds:
        yield _built(build, verdict.kernel.source)
        yield from (_built(build, text) for _, text in verdict.patches)


def _built(build: str, text: str) -> str:
    return f"{build}\n{text}" if build else text


def _difference(expected: Outcome, found: Outcome) -> str:
    if expected.error or found.error:
        return expected.error or found.error
    if len(found.digests) != len(expected.digests):
        return "changes the number of launches"
    changed = [str(number) for number, digest in enumerate(found.digests) if digest != expected.digests[number]]
    return f"changes the results of launch {', '.join(changed)}" if changed else ""


def failures(verdicts: Sequence[Verdict]) -> list[str]:
    return [f"{verdict.label}: {'; '.join(verdict.failures)}" for verdict in verdicts if verdict.failures]


def ordinary_without_a_patch(verdicts: Sequence[Verdict]) -> list[str]:
    return [verdict.label for verdict in verdicts if verdict.kernel.ordinary and not verdict.patches]


def tally(verdicts: Sequence[Verdict]) -> str:
    ordinary = [verdict for verdict in verdicts if verdict.kernel.ordinary]
    kinds = Counter(kind for verdict in verdicts for kind, _ in verdict.patches)
    lines = [
        f"kernels: {len(verdicts)}",
        f"kernels patched: {sum(bool(verdict.patches) for verdict in verdicts)}",
        f"ordinary kernels patched: {sum(bool(verdict.patches) for verdict in ordinary)} of {len(ordinary)}",
        *(f"  no patch for {label}" for label in ordinary_without_a_patch(verdicts)),
        f"patches: {', '.join(f'{count} {kind}' for kind, count in sorted(kinds.items())) or 'none'}",
        f"kernels that fail: {len(failures(verdicts))}",
        *(f"  {failure}" for failure in failures(verdicts)),
    ]
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("stop", type=int, help="the seed after the last")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the kernels and the patches")
    arguments = parser.parse_args()
    kernels = [generate(seed) for seed in range(arguments.first, arguments.stop)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        verdicts = check(kernels, folder)
    print(tally(verdicts))
    return 1 if failures(verdicts) else 0


if __name__ == "__main__":
    sys.exit(main())
