"""One CUDA program for all the cases, and the table of what it prints."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swizzle_docs.formats.names import op_named
from swizzle_docs.report.code import TEMPLATES
from swizzle_docs.report.code.bench import instruction_type

from .cases import SPAN, Case
from .job import Job, MeasurementError, Report, Results

WAVEFRONTS = "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"
AGREES, DIFFERS = "agrees", "DIFFERS"
_HEADING = 3  # lines that the program prints before its cases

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

int main(int argc, char**) {
  if (argc > 1) warm_ups = 0;  // under the profiler, which then sees one launch for each case
  const Clock clock = calibrate();
  // With every lane idle, the counter shows what a launch costs apart from its instruction.
  std::vector<Trial> idle(1);
  for (int& address : idle[0].address) address = -1;
  launch<Load<4>>(idle[0]);
  std::printf("each case issues %%d instructions\\n", kWarps * kRounds * kUnroll);
  for (const auto& each : kCases) each.time(clock, each.addresses);
}
"""


class Reading(NamedTuple):
    wavefronts: float | None
    verdict: str

    def __str__(self) -> str:
        shown = "-" if self.wavefronts is None else f"{self.wavefronts:.2f}"
        return f"{shown:>8}  {self.verdict:<18}"


class Outcome(NamedTuple):
    case: Case
    predicted: int
    clock: Reading
    counter: Reading


def job(cases: Sequence[Case]) -> Job:
    rows = []
    for case in cases:
        addresses = ", ".join(str(-1 if address is None else address) for address in case.addresses)
        rows.append(f"  {{time_case<{instruction_type(op_named(case.op), case.width)}>, {{{addresses}}}}},")
    harness = (TEMPLATES / "harness.txt").read_text("utf-8")
    source = f"constexpr int kShared = {SPAN + 1024};\n{harness}" + _MAIN % "\n".join(rows)
    return Job(source, [WAVEFRONTS])


def report(cases: Sequence[Case], results: Results, everything: bool = False) -> Report:
    """It passes if no count differs. Seeded cases are listed only where they do not agree."""
    outcomes = _outcomes(cases, results)
    gpu, calibration, *_ = results.output.splitlines()
    lines = [f"Measured on {gpu}, with CUDA {results.cuda}", calibration, ""]
    lines.append(f"{'case':<44}{'instruction':<26}predicted{'clock':>8}{'':<21}counter")
    for each in outcomes:
        if everything or each.case.group != "seeded" or DIFFERS in (each.clock.verdict, each.counter.verdict):
            name, instruction = f"{each.case.group}: {each.case.name}", f"{each.case.op}, {each.case.width} B"
            lines.append(f"{name:<44}{instruction:<26}{each.predicted:>9}{each.clock}{each.counter}".rstrip())

    lines.append("")
    for group in dict.fromkeys(case.group for case in cases):
        members = [each for each in outcomes if each.case.group == group]
        for method in ("clock", "counter"):
            tally = Counter(getattr(each, method).verdict for each in members)
            lines.append(f"{group}, by the {method}: " + "; ".join(f"{n} {says}" for says, n in tally.items()))
    # Timing is indirect, so the counter has the last word where there is one.
    deciding = [each.counter if results.counters else each.clock for each in outcomes]
    return Report("\n".join(lines), all(each.verdict != DIFFERS for each in deciding))


def _outcomes(cases: Sequence[Case], results: Results) -> list[Outcome]:
    lines = results.output.splitlines()
    if len(lines) != _HEADING + len(cases):
        raise MeasurementError("The program stopped before it had run every case.")
    floor = float(re.findall(r"[\d.]+", lines[1])[-1])
    instructions = int(re.findall(r"\d+", lines[2])[0])
    times = [float(line) for line in lines[_HEADING:]]

    counts: Iterator[float] = iter(())
    if results.counters:
        # Two launches calibrate, one is idle, and then each case that this GPU can run has one.
        totals = [launch[WAVEFRONTS] for launch in results.counters[2:]]
        if len(totals) != 1 + sum(time >= 0 for time in times):
            raise MeasurementError("The profiler stopped before it had seen every case.")
        counts = ((total - totals[0]) / instructions for total in totals[1:])

    outcomes = []
    for case, time in zip(cases, times, strict=True):
        predicted = case.analysed().wavefronts[0]
        if time < 0:
            clock = counter = Reading(None, "not on this GPU")
        else:
            clock, counter = _by_clock(case, predicted, time, floor), _by_counter(predicted, next(counts, None))
        outcomes.append(Outcome(case, predicted, clock, counter))
    return outcomes


def _by_clock(case: Case, predicted: int, measured: float, floor: float) -> Reading:
    if predicted + 0.5 <= floor and measured < floor + 0.5:
        return Reading(measured, "too quick to tell")
    if abs(measured - predicted) < max(0.5, predicted / 40):
        return Reading(measured, AGREES)
    # The time of cp.async includes reading its source.
    is_upper_bound = op_named(case.op).kind == "cp.async" and measured > predicted
    return Reading(measured, "upper bound only" if is_upper_bound else DIFFERS)


def _by_counter(predicted: int, measured: float | None) -> Reading:
    if measured is None:
        return Reading(None, "not read")
    return Reading(measured, AGREES if abs(measured - predicted) < 0.1 else DIFFERS)
