from collections import Counter

import pytest

from swizzle_docs.analysis.load import from_data, from_path
from swizzle_docs.data.words import words
from swizzle_docs.figures import accesses, bits, charts, tiles
from swizzle_docs.figures.scene import Ask
from tests.helpers import EXAMPLES, tile

SAY = words("en")


def load(name):
    return from_path(EXAMPLES / f"{name}.yaml")


@pytest.mark.parametrize(
    ("name", "rows", "used"),
    [
        ("int-32x128", [32, 1], [1, 32]),
        ("float4-32x64", [32, 4], [4, 32]),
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
