"""Building the runtime, which needs the package registries."""

import shutil
import sys
import zipfile

import pytest

from swizzle_docs.plugin.runtime import BYTECODE_FILE, RUNTIME, SERVED_FILES
from tests.helpers import ROOT, run, tool, unavailable


@pytest.fixture
def project(tmp_path):
    """What a clone has of the files that a build reads."""
    folder = tmp_path / "project"
    for name in ("scripts/runtime", "swizzle_docs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "runtime"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_a_failed_download_is_explained(project, tmp_path):
    if shutil.which("npm") is None:
        unavailable("npm is missing: apt install npm")
    offline = {"npm_config_offline": "true", "npm_config_cache": str(tmp_path / "empty")}
    result = run(sys.executable, "-m", "scripts.runtime", cwd=project, env=offline, check=False)
    assert result.returncode == 1
    assert "Could not download Pyodide" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.heavy
def test_a_git_url_gives_the_runtime_on_a_machine_without_node(project, tmp_path):
    git = tool("git")
    run(git, "init", cwd=project)
    run(git, "add", ".", cwd=project)
    run(git, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "all", cwd=project)
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("git", "sh", "uname"):
        (programs / name).symlink_to(shutil.which(name))
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, f"git+{project.as_uri()}"]
    run(*command, env={"PATH": str(programs)})

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert f"swizzle_docs/runtime/{BYTECODE_FILE}" in wheel.namelist()
        # The build is reproducible, so another node makes what this checkout has.
        for name in [*SERVED_FILES.values(), "licenses/NOTICE.txt"]:
            is_the_same = wheel.read(f"swizzle_docs/runtime/{name}") == (RUNTIME / name).read_bytes()
            assert is_the_same, name
