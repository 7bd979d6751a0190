"""A seeded walk through the kernel page. After each step it must hold what the same steps give on paper, and its
counts must be the command line's for that."""

import random
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from swizzle_docs import ExampleError, analyze
from tests.frontends.generate import transposing
from tests.helpers import few, write
from tests.web.kernel_page import LAUNCHED, as_margin, copied, fixes, link, margin, paste, root, settled, text
from tests.web.playground import switch_language


class Draft(NamedTuple):
    source: str
    block: str = ""
    gpu: str = ""


class Walk:
    def __init__(self, page, seed, folder):
        self.page, self.rng, self.folder = page, random.Random(seed), folder
        self.history, self.at = [Draft(LAUNCHED)], 0
        self.pastes = 0

    @property
    def draft(self):
        return self.history[self.at]

    def record(self, draft):
        self.history[self.at + 1 :] = [draft]
        self.at += 1

    def paste(self):
        self.pastes += 1  # each has a name of its own, so none inherits the last one's values
        source = transposing(self.rng.randrange(1000)).replace("void k(", f"void k{self.pastes}(")
        paste(self.page, source)
        self.record(Draft(source))

    def insert(self):
        addition = self.rng.choice(["\n", "// 注释\n", "#define UNUSED 1\n", "}\n"])
        self.page.evaluate("text => navigator.clipboard.writeText(text)", addition)
        self.page.locator(".cm-content").press("Control+Home")
        self.page.keyboard.press("Control+v")
        self.record(self.draft._replace(source=addition + self.draft.source))

    def set_block(self):
        block = self.rng.choice([each for each in ("256", "256", "32, 2", "", "2000") if each != self.draft.block])
        self.page.fill("[name=block]", block)
        self.page.locator("[name=block]").blur()
        self.record(self.draft._replace(block=block))

    def set_gpu(self):
        gpu = self.rng.choice([each for each in ("", "sm_80", "gfx942") if each != self.draft.gpu])
        self.page.select_option("[name=gpu]", gpu)
        self.record(self.draft._replace(gpu=gpu))

    def apply(self):
        if count := fixes(self.page).count():
            card = fixes(self.page).nth(self.rng.randrange(count))
            promised = card.get_attribute("data-total")
            card.locator("[name=apply]").click()
            expect(root(settled(self.page))).to_have_attribute("data-total", promised)
            self.record(self.draft._replace(source=text(self.page)))

    def undo(self):
        self.page.locator(".cm-content").press("Control+z")
        self.at = max(self.at - 1, 0)

    def redo(self):
        self.page.locator("[name=redo]").press("Enter")
        self.at = min(self.at + 1, len(self.history) - 1)

    def reload(self):
        self.page.reload()

    def switch_language(self):
        switch_language(self.page)

    def follow_own_link(self):
        self.page.goto(copied(self.page, "link"))

    def check(self):
        page, (source, block, gpu) = settled(self.page), self.draft
        assert (text(page), page.input_value("[name=block]"), page.input_value("[name=gpu]")) == self.draft
        path = write(self.folder, {"kernel.cu": source}) / "kernel.cu"
        try:
            expected = as_margin(analyze({"kernel": str(path), "block": block, "gpu": gpu}).to_dict())
        except ExampleError as error:
            expect(root(page)).to_have_attribute("data-problem", error.faults[0].code)
            expected = []
        assert margin(page) == expected


@pytest.mark.parametrize("seed", few(range(4)))
def test_a_walk_of_edits_undos_and_reloads(visit, tmp_path, seed):
    walk = Walk(settled(visit(link(LAUNCHED))), seed, tmp_path)
    moves = [walk.paste, walk.insert, walk.set_gpu, walk.redo, walk.reload, walk.switch_language]
    moves += [walk.follow_own_link, *[walk.set_block, walk.apply, walk.undo] * 2]
    for move in walk.rng.sample(moves * 2, len(moves) * 2):
        move()
        walk.check()
