import pytest

from swizzle_docs.report.record import to_json
from tests.frontends.host import read


@pytest.fixture
def answer(tmp_path):
    """The JSON for some statements, in a kernel of 32 threads `t` that has a shared array `s` of floats."""

    def answer(body, before="", head="__global__ void k(float* g, int n)", **keys):
        """The body is line 3, and `before` line 1."""
        source = f"{before}\n{head} {{ __shared__ float s[4096]; const int t = threadIdx.x;\n{body}\n}}\n"
        return to_json(read(tmp_path, source, **{"block": 32} | keys))

    return answer


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder, in which commands run."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
