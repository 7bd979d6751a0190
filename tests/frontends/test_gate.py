"""A limit on a whole kernel's conflicts, for CI: --max-conflicts, and the key max_conflicts."""

import json

import pytest
from click.testing import CliRunner

from swizzle_docs import ExampleError, analyze
from swizzle_docs.cli import main
from tests.helpers import EXAMPLES, cli, write

# With n = 8, two warps waste 7 wavefronts each. With n = 1 nothing is wasted.
SOURCE = """\
__global__ void k(int n) {
  __shared__ float s[1024];
  s[threadIdx.x] = 0;
  s[threadIdx.x * n] = 1;
}
void go(int n) { k<<<1, 64>>>(n); }
"""
both_commands = pytest.mark.parametrize("command", ["analyze", "check"])


@pytest.fixture(autouse=True)
def _beside_the_kernel(here):
    write(here, {"k.cu": SOURCE})


@both_commands
def test_the_flag_allows_exactly_its_number(command):
    assert cli(command, "k.cu", "-Dn=8", "--max-conflicts", 14)
    error = cli(command, "k.cu", "-Dn=8", "--max-conflicts", 13, status=1)
    assert "14 predicted conflicts, and at most 13 are allowed" in error


@both_commands
def test_zero_is_a_limit(command):
    assert cli(command, "k.cu", "-Dn=1", "--max-conflicts", 0)
    assert "at most 0" in cli(command, "k.cu", "-Dn=2", "--max-conflicts", 0, status=1)


@both_commands
def test_a_partial_answer_passes_no_limit(command):
    assert cli(command, "k.cu")
    assert "the answer is partial" in cli(command, "k.cu", "--max-conflicts", 1000, status=1)


@both_commands
def test_the_key_catches_a_line_that_expect_leaves_out_and_the_flag_goes_before_it(here, command):
    write(here, {"k.yaml": "kernel: k.cu\nlet: {n: 8}\nexpect: {3: 1}\nmax_conflicts: 0"})
    assert "max_conflicts: the block has 14" in cli(command, "k.yaml", status=1)
    assert cli(command, "k.yaml", "--max-conflicts", 14)


@both_commands
def test_an_error_points_at_the_keys_line(here, command):
    write(here, {"k.yaml": "kernel: k.cu\nlet: {n: 8}\nmax_conflicts: 0"})
    assert cli(command, "k.yaml", status=1).startswith("k.yaml:3: max_conflicts: ")


def test_analyze_still_prints_its_answer_when_it_fails():
    result = CliRunner().invoke(main, ["analyze", "k.cu", "-Dn=8", "--json", "--max-conflicts", "0"])
    assert (result.exit_code, json.loads(result.stdout)["arrays"][0]["conflicts"]) == (1, 14)


def test_a_kernel_over_its_limit_still_gives_its_patch(here):
    write(here, {"k.yaml": "kernel: k.cu\nlet: {n: 8}\nmax_conflicts: 0"})
    assert "s_swizzle(threadIdx.x * n)" in cli("export", "k.yaml", "--to", "patch")


def test_check_holds_each_kernel_to_the_flag_and_passes_over_tiles(here):
    examples = {f"n{step}.yaml": f"kernel: k.cu\nlet: {{n: {step}}}" for step in (1, 2, 4)}
    write(here, examples | {"tile.yaml": (EXAMPLES / "int-32x8.yaml").read_text("utf-8")})
    errors = cli("check", ".", "--max-conflicts", 0, status=1).splitlines()
    assert [error.split(":")[0] for error in errors] == ["n2.yaml", "n4.yaml"]


def test_the_api_holds_to_the_key():
    with pytest.raises(ExampleError, match="14 predicted conflicts"):
        analyze({"kernel": "k.cu", "let": {"n": 8}, "max_conflicts": 13})


@pytest.mark.parametrize("limit", ["-1", "few", "1.5"])
def test_a_limit_is_a_whole_number(limit):
    error = cli("analyze", "k.cu", "-Dn=1", f"--max-conflicts={limit}", status=1)
    assert "max_conflicts: " in error
    assert limit in error
