"""A sample of the comparison between the source reader and the machine code that nvcc emits."""

import pytest

from tests.frontends import agreement


@pytest.mark.heavy
@pytest.mark.parametrize("architecture", ["sm_90", "sm_80", "sm_120"])
def test_seeded_kernels(tmp_path, architecture):
    comparisons = [*agreement.compare_seeds(range(48), tmp_path, architecture)]
    assert sum(each.compiled is agreement.Verdict.CONFLICT for each in comparisons) > 20
    assert agreement.meets_the_target(comparisons), agreement.report(comparisons)


@pytest.mark.heavy
def test_the_atlas(tmp_path):
    comparisons = [*agreement.compare_atlas(tmp_path, "sm_90")]
    assert len(comparisons) > 30
    assert all(each.agrees for each in comparisons), agreement.report(comparisons)
