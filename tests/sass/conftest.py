import pytest

from tests.sass.machine_code import program


@pytest.fixture
def toolkit(tmp_path, monkeypatch):
    """An empty folder in which commands run, compile by default, and have a cache of their own."""
    for name in ("nvcc", "nvdisasm", "cuobjdump"):
        program(name)
    monkeypatch.delenv("SWIZZLE_DOCS_NO_COMPILE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path
