"""A kernel's answer in words and as JSON, for the command line and the pages alike."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..data import FORMAT
from ..data.words import Words, words
from ..engine import Note
from .cause import banks_text, fullest_bank
from .text import runs

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis
    from ..kernel.cures import Cure
    from ..kernel.machine.ctype import Doubt
    from ..kernel.pricing import Priced
    from ..kernel.reading import Array


def printable(text: str) -> str:
    """A line of source that can do nothing to a terminal or a page."""
    return re.sub(FORMAT["patterns"]["control"], "\ufffd", text.rstrip().lstrip("\ufeff")).expandtabs(4)


def block_text(analysis: "KernelAnalysis") -> str:
    return re.sub(r"( × 1)+$", "", " × ".join(map(str, analysis.reading.run.block)))


def grounds(analysis: "KernelAnalysis", say: Words) -> str:
    return say("kernel.predicted", gpu=analysis.gpu.label, block=block_text(analysis))


def worst(analysis: "KernelAnalysis") -> "Priced | None":
    """Among equals, one that no compiler can mend by merging."""
    merged = {part.site for array in analysis.reading.arrays for run in array.merged for part in run.parts}

    def badness(each: "Priced") -> tuple[int, ...]:
        return (each.work.cost.way, each.site not in merged, each.work.conflicts) if each.work else ()

    return max((each for each in analysis.reading.sites if each.work), key=badness, default=None)


def verdict(analysis: "KernelAnalysis", say: Words, brief: bool = False) -> str:
    reading, site, prefix = analysis.reading, worst(analysis), "kernel.card-" if brief else "kernel."
    if site and site.work and reading.conflicts:
        facts = {"way": site.work.cost.way, "number": site.where[1], "array": site.array}
        parts = [say(f"{prefix}conflict", **facts, total=reading.total, least=reading.total - reading.conflicts)]
        if analysis.best:
            after = analysis.cured.reading
            parts.append(say(f"{prefix}cured", before=reading.total, total=after.total, free=after.conflict_free))
    else:
        kind = "free-so-far" if reading.partial else "free"
        parts = [say(f"{prefix}{kind if site else 'uncounted' if reading.partial else 'nothing'}")]
    assumed = any(note.code in ("branch", "loop", "unseen") for note in analysis.notes) and not brief
    return say.join(
        [*parts, say(f"{prefix}partial") if reading.partial else say("kernel.assumed") if assumed else ""]
    )


def op_text(site: "Priced", say: Words) -> str:
    op, width = site.site.op, site.site.width or 0
    name = op.name if op.isa else say(f"op.{op.name}" if op.kind != "other" else f"kernel.op-{op.name}")
    if width <= 4 or op.lanes:
        return name
    return say("kernel.wide", name=name, width=width) if op.isa else say("access.wide", name=name, width=width)


def count_text(site: "Priced", say: Words, times: int = 1) -> str:
    facts = {"op": op_text(site, say) + f" × {times}" * (times > 1), "array": site.array or "?"}
    if not site.work:
        return say("kernel.no-count", **facts)
    cost = site.work.cost
    key = "count-free" if cost.conflict_free else "count" if cost.wavefronts > cost.ideal else "count-way"
    return say(f"kernel.{key}", **facts, count=cost.wavefronts, ideal=cost.ideal, way=cost.way)


def alike(sites: Sequence["Priced"], say: Words) -> list[tuple[str, list["Priced"]]]:
    """A line's labels, each with the accesses that it stands for."""
    groups: dict[str, list[Priced]] = {}
    for each in sites:
        groups.setdefault(count_text(each, say), []).append(each)
    return [(count_text(group[0], say, len(group)), group) for group in groups.values()]


def totals_text(sites: Sequence["Priced"], say: Words) -> str:
    works = [each.work for each in sites if each.work]
    counts = {"total": sum(work.total for work in works), "conflicts": sum(work.conflicts for work in works)}
    return say("kernel.totals", instructions=sum(int(work.times.sum()) for work in works), **counts)


def collision(analysis: "KernelAnalysis", site: "Priced") -> dict[str, Any] | None:
    """The lanes that wait at the fullest bank of its most telling instruction."""
    if not site.work or site.work.cost.conflict_free:
        return None
    served = analysis.served(site)
    bank, span = fullest_bank(served), served.rule.unit // served.rule.word
    lanes = [turn.lane for turn in served.costliest if turn.bank == bank]
    return {
        "warp": int(site.work.warps[site.work.cost.telling]),
        "lanes": lanes,
        "banks": [*range(bank, bank + span)],
    }


def collision_text(analysis: "KernelAnalysis", site: "Priced", say: Words) -> str:
    if (found := collision(analysis, site)) is None:
        return ""
    span, lanes = len(found["banks"]), found["lanes"]
    even = (
        len(lanes) > 4
        and lanes == [*range(lanes[0], lanes[-1] + 1, lanes[1] - lanes[0])]
        and lanes[1] > lanes[0] + 1
    )
    return say(
        "kernel.collide",
        warp=found["warp"],
        lanes=f"{lanes[0]}, {lanes[1]}, … {lanes[-1]}" if even else runs(lanes),
        span=span,
        banks=banks_text(found["banks"][0], span),
    )


def doubt_text(doubt: "Doubt", say: Words) -> str:
    names = [printable(name) for name in doubt.names]
    return say(f"doubt.{doubt.why}", names=", ".join(names), flags=" ".join(f"-D {name}=…" for name in names))


def note_text(note: Note, say: Words) -> str:
    facts: dict[str, Any] = dict(note.facts)
    facts |= {"why": doubt_text(facts["doubt"], say)} if "doubt" in facts else {}
    facts |= {"lines": runs(facts["lines"]), "several": len(facts["lines"])} if "lines" in facts else {}
    facts |= {"detail": printable(facts["detail"])} if "detail" in facts else {}
    return say("note.toy" if note.wording == "toy" else f"remark.{note.wording}", **facts)


def placed_notes(analysis: "KernelAnalysis", say: Words) -> Iterator[tuple[Note, str]]:
    for note in analysis.notes:
        file, line = note.path or ("", 0)
        where = (
            say("kernel.line", number=line, name=file != analysis.files.main and printable(str(file)))
            if line
            else ""
        )
        yield note, where + note_text(note, say)


def cure_lines(cure: "Cure") -> list[int]:
    return sorted({edit.begin.line for edit in cure.edits if edit.begin != edit.end})


def cure_text(array: "Array", cure: "Cure", say: Words) -> tuple[str, str]:
    """Its name, and what it changes and gains."""
    lines, after = cure_lines(cure), cure.after
    left = "free" if not after.conflicts else "left" if any(work.conflicts for work in after.works) else "merged"
    memory = say("play.memory-more", bytes=cure.extra_bytes) if cure.extra_bytes else say("play.memory-same")
    facts = {
        "lines": runs(lines),
        "several": len(lines),
        "before": array.total,
        "total": after.total,
        "memory": memory,
    }
    return say(f"kernel.{cure.kind}", array=array.shared.name), say(
        "kernel.cure", **facts, left=say(f"kernel.leaves-{left}")
    )


def no_cure_text(array: "Array", say: Words) -> str:
    return say(f"kernel.no-cure-{array.obstacle or 'found'}", array=array.shared.name)


def to_json(analysis: "KernelAnalysis") -> dict[str, Any]:
    """Keys may be added; none may go, or change its meaning."""
    reading, say = analysis.reading, words("en")
    return {
        "gpu": analysis.gpu.key,
        "entry": analysis.name,
        "block": [*reading.run.block],
        "conflict_free": reading.conflict_free,
        "partial": reading.partial,
        "sites": [_site(analysis, each) for each in reading.sites],
        "arrays": [_array(analysis, array, found) for array, found in analysis.cures.items()],
        "notes": [
            {"code": note.code, "line": note.path[1] if note.path else None, "message": text}
            for note, text in placed_notes(analysis, say)
        ],
    }


def _site(analysis: "KernelAnalysis", site: "Priced") -> dict[str, Any]:
    work, names = site.work, ("wavefronts", "ideal", "instructions", "total", "conflicts")
    counts = (
        (work.cost.wavefronts, work.cost.ideal, int(work.times.sum()), work.total, work.conflicts) if work else ()
    )
    return {
        **{"file": printable(site.where[0]), "line": site.where[1], "array": site.array},
        **{"op": site.site.op.name, "bytes": site.site.width},
        **dict.fromkeys(names) | dict(zip(names, counts, strict=False)),
        "collision": collision(analysis, site),
        "reason": site.doubt and doubt_text(site.doubt, words("en")),
    }


def _array(analysis: "KernelAnalysis", array: "Array", found: Sequence["Cure"]) -> dict[str, Any]:
    return {
        "name": array.shared.name,
        "line": array.shared.declarator.token.line,
        "bytes": array.extent if array.sized else None,
        "total": array.total if array.complete else None,
        "conflicts": array.conflicts if array.complete else None,
        "cures": [
            {"kind": cure.kind, "lines": cure_lines(cure), "total": cure.after.total}
            | {"conflict_free": not cure.after.conflicts, "extra_bytes": cure.extra_bytes}
            for cure in found
        ],
    }
