"""A seeded generator of CUDA files whose kernel has a bank conflict and mentions its array in many ways.

Each file is valid for nvcc, has no race, reads only shared memory that it wrote, and stays inside the array as
a whole. Its host function, `run`, makes every launch. The catalogue of mentions is mentions.toml.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tests.frontends.designs import Design, any_design, ordinary_design
from tests.frontends.writing import ENTRY, Mention, write_file

ORDINARY_SHARE = 1 / 3
DESIGN_TRIES = 300
CATALOGUE = [
    Mention(name, **keys)
    for name, keys in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
]


@dataclass(frozen=True)
class Kernel:
    seed: int
    source: str
    keys: dict  # entry, block and let, as in an example file
    ordinary: bool  # whether it has only what everyday kernels have, and so must be offered a patch
    mentions: list[str]
    builds: list[str]  # lines to put before the source, one for each way that it can be built


def generate(seed: int) -> Kernel:
    random = Random(seed)
    ordinary = random.random() < ORDINARY_SHARE
    choices = [mention for mention in CATALOGUE if mention.ordinary or not ordinary]
    wanted = random.sample(choices, random.choice((0, 1, 1, 1, 1, 2, 2, 3)))
    design, mentions = _design_for(random, wanted, ordinary)
    return Kernel(
        seed=seed,
        source=write_file(design, mentions),
        keys=_keys(design),
        ordinary=ordinary,
        mentions=[mention.name for mention in mentions],
        builds=["", *(mention.other_build for mention in mentions if mention.other_build)],
    )


def _design_for(random: Random, mentions: list[Mention], ordinary: bool) -> tuple[Design, list[Mention]]:
    """The mentions are drawn first, so that the demanding ones are not rare. If they clash, the last goes."""
    needs = {need for mention in mentions for need in mention.needs}
    for _ in range(DESIGN_TRIES):
        design = ordinary_design(random) if ordinary else any_design(random)
        if needs <= design.features:
            return design, mentions
    return _design_for(random, mentions[:-1], ordinary)


def _keys(design: Design) -> dict:
    given = {"n": "0"} if design.gives_argument else {}
    if design.other_shape:
        given |= {"T": design.shape.element, "ROWS": str(design.shape.rows), "COLS": str(design.shape.cols)}
    return {"entry": ENTRY, "block": list(design.block), **({"let": given} if given else {})}
