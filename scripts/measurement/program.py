"""One CUDA program for all the cases, and the table of what it prints."""

import re
from collections import Counter
from collections.abc import Sequence

from swizzle_docs.export import TEMPLATES
from swizzle_docs.export.bench import instruction_type
from swizzle_docs.notation.names import operation

from .cases import SPAN, Case

_MAIN = """
// Prints the wavefronts, or -1 where this GPU lacks the instruction.
template <class Op> void time_case(Clock clock, const int* addresses) {
  std::vector<Trial> trial(1);
  for (int lane = 0; lane < 32; ++lane) trial[0].address[lane] = addresses[lane];
  std::printf("%%.3f\\n", available<Op>() ? launch<Op>(trial[0]) / clock.cycles : -1.0);
}

const struct { void (*time)(Clock, const int*); int addresses[32]; } kCases[] = {
%s
};

int main() {
  const Clock clock = calibrate();
  for (const auto& each : kCases) each.time(clock, each.addresses);
}
"""


def source(cases: Sequence[Case]) -> str:
    rows = []
    for case in cases:
        addresses = ", ".join(str(-1 if address is None else address) for address in case.addresses)
        rows.append(f"  {{time_case<{instruction_type(operation(case.op), case.width)}>, {{{addresses}}}}},")
    harness = (TEMPLATES / "harness.txt").read_text("utf-8")
    return f"constexpr int kShared = {SPAN + 1024};\n{harness}" + _MAIN % "\n".join(rows)


def table(cases: Sequence[Case], output: str, everything: bool = False) -> tuple[str, bool]:
    """The report, and whether no count differs. Seeded cases are listed only where they do not agree."""
    gpu, calibration, *counts = output.splitlines()
    floor = float(re.findall(r"[\d.]+", calibration)[-1])
    lines = [f"Measured on {gpu}", calibration, "", f"{'case':<44}{'instruction':<26}predicted  measured"]
    tally: dict[str, Counter[str]] = {case.group: Counter() for case in cases}
    for case, measured in zip(cases, map(float, counts), strict=True):
        predicted = case.analysed().wavefronts[0]
        verdict = _verdict(case, predicted, measured, floor)
        tally[case.group][verdict] += 1
        if everything or case.group != "seeded" or verdict == "DIFFERS":
            name, shown = f"{case.group}: {case.name}", "-" if measured < 0 else f"{measured:.2f}"
            lines.append(f"{name:<44}{f'{case.op}, {case.width} B':<26}{predicted:>9}{shown:>10}  {verdict}")
    summary = [
        f"{group}: " + "; ".join(f"{n} {verdict}" for verdict, n in each.items()) for group, each in tally.items()
    ]
    return "\n".join([*lines, "", *summary]), not any(each["DIFFERS"] for each in tally.values())


def _verdict(case: Case, predicted: int, measured: float, floor: float) -> str:
    if measured < 0:
        return "not on this GPU"
    if predicted + 0.5 <= floor and measured < floor + 0.5:
        return "too quick to tell"
    if abs(measured - predicted) < max(0.5, predicted / 40):
        return "agrees"
    # The time of cp.async includes reading its source.
    return "upper bound only" if case.op == "cp.async" and measured > predicted else "DIFFERS"
