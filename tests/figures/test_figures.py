from collections import Counter

import pytest

from swizzle_docs.analysis.load import from_data, from_path
from swizzle_docs.data.words import words
from swizzle_docs.figures import FIGURES, accesses, banks, bits, charts, phases, tiles
from swizzle_docs.figures.scene import Ask
from swizzle_docs.notation.gpus import hardware
from tests.helpers import EXAMPLES, tile

SAY = words("en")


def load(name):
    return from_path(EXAMPLES / f"{name}.yaml")


@pytest.mark.parametrize(
    ("name", "rows", "used"),
    [
        ("int-32x128", [32, 1], [1, 32]),
        ("float4-32x64", [32, 4], [4, 32]),
        ("toy-8x8", [8, 1], [1, 8]),
        ("mfma-swizzled", [32, 8], [16, 32]),
    ],
)
def test_the_queue_has_a_row_for_each_wavefront(name, rows, used):
    for panel, depth, spread in zip(
        accesses.access_figure(Ask(load(name), SAY, 1)).panels, rows, used, strict=True
    ):
        axis = max(line.points[0][1] for line in panel.scene.lines)
        queue = [box for box in panel.scene.boxes if box.y > axis]
        assert (len({box.y for box in queue}), len({box.x for box in queue})) == (depth, spread)
        assert f"{depth} wavefront" in panel.alt


def test_the_bit_diagram_spells_both_offsets():
    analysis = load("formula-32x64")
    scene = bits.bits_figure(Ask(analysis, SAY, element=10 * 64 + 33)).panels[0].scene
    digits = sorted((label for label in scene.labels if label.size == 13), key=lambda label: (label.y, label.x))
    assert "".join(label.text for label in digits) == f"{673:011b}{683:011b}"
    assert Counter(box.colour for box in scene.boxes) == {"y": 10, "z": 10, "cell": 2}


def test_labels_show_the_row_where_elements_change_rows():
    figure = tiles.tile_figure(Ask(from_data(tile("int", 128, 8, (5, 0, 5))), SAY))
    assert sum("," in label.text for label in figure.panels[1].scene.labels) == 1024


def test_chart_values():
    """By hand: 32 row stores and 32 column loads, of 1 wavefront each or 32."""
    found = [(bar.kind, bar.total, bar.bytes) for bar in charts.bars(load("formula-32x32"))]
    assert found == [("plain", 32 + 32 * 32, 4096), ("padded", 64, 4224), ("swizzled", 64, 4096)]


def test_heat_map_values():
    """At the right shift each bit halves the 128 column loads; the row stores always add 128."""
    labels = charts.heat_figure(Ask(load("int-32x128"), SAY)).panels[0].scene.labels
    rows = {row[0]: row[1:] for row in table_of(labels)}
    assert rows["7"][:5] == [str(128 + 128 * way) for way in (16, 8, 4, 2, 1)]
    assert rows["2"][2:] == ["–"] * 4


def table_of(labels):
    ordered = sorted(labels, key=lambda label: label.x)
    return [[label.text for label in ordered if label.y == y] for y in sorted({label.y for label in labels})]


def test_the_phases_figure_names_the_scattered_lanes_and_those_that_collide():
    """By hand: rows are 9 vectors apart, so lane l is in group (l % 16 + l // 16) % 8 of the banks."""
    groups, queue = phases.phases_figure(Ask(load("mfma-padded"), SAY, 1)).panels
    assert groups.heading == "Phase 1: lanes 0–3, 20–23"
    assert "".join(table_of(groups.scene.labels)[3][1:]) == "2222111144443333"
    assert table_of(queue.scene.labels)[1:] == [
        ["pass 1", "L0", "L1", "L2", "L3", "L20", "L21", "L22"],
        ["pass 2", "L23"],
    ]


GPUS = ["nvidia", "gfx942", "gfx950", {"banks": 8, "lanes": 8}, {"banks": 2, "lanes": 2, "bank_bytes": 16}]


@pytest.mark.parametrize("gpu", [*GPUS, {"banks": 64, "lanes": 64, "bank_bytes": 1}], ids=str)
@pytest.mark.parametrize("dtype", ["fp4", "float", "float4"])
def test_every_figure_stays_inside_its_frame(gpu, dtype):
    ask = Ask(from_data(tile(dtype, 64, 128, (3, 2, 5), gpu=gpu)), SAY)
    alone = [draw(hardware(gpu), SAY) for draw in (banks.banks_figure, banks.bytes_figure)]
    for figure in [*(draw(ask) for draw in FIGURES.values()), *alone]:
        for scene in (panel.scene for panel in figure.panels):
            assert all(
                0 <= b.x < b.x + b.width <= scene.width and b.y + b.height <= scene.height for b in scene.boxes
            )
            assert all(0 <= label.x <= scene.width and 0 < label.y <= scene.height for label in scene.labels)


@pytest.mark.parametrize(("gpu", "count"), [("nvidia", 32), ("gfx950", 64), ({"banks": 8}, 8)])
def test_the_bank_map_counts_the_gpus_banks(gpu, count):
    figure = tiles.bank_map_figure(Ask(from_data(tile("float", 64, 64, padding=1, gpu=gpu)), SAY))
    assert f"lies in {count} banks" in figure.panels[0].alt
