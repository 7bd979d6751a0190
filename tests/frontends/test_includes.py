"""Headers on a search path: -I, and an example's `include`."""

import json

import pytest

from tests.frontends.answers import counts, notes
from tests.helpers import cli, write

KERNEL = "#include {}\n__global__ void k() {{ __shared__ float s[1024]; s[threadIdx.x * Step<1>::value] = 0; }}\n"
EXAMPLE = "kernel: k.cu\nblock: 32\n"

pytestmark = pytest.mark.usefixtures("here")


def header(step):
    return f"template <int N> struct Step {{ static constexpr int value = {step} * N; }};\n"


def analysed(*arguments):
    return json.loads(cli("analyze", *arguments, "--block", 32, "--json"))


@pytest.mark.parametrize("written", ["<lib/step.cuh>", '"lib/step.cuh"'])
@pytest.mark.parametrize("flags", [["-I", "inc"], ["-Iinc/"]])
def test_a_flag_names_a_folder_from_where_the_command_runs(here, written, flags):
    write(here, {"src/k.cu": KERNEL.format(written), "inc/lib/step.cuh": header(4)})
    result = analysed("src/k.cu", *flags)
    assert (counts(result), result["notes"]) == ([4], [])


@pytest.mark.parametrize(
    ("written", "folders", "step"),
    [("<step.cuh>", "ab", 4), ("<step.cuh>", "ba", 8), ('"step.cuh"', "ab", 2)],
)
def test_headers_are_looked_for_in_a_compilers_order(here, written, folders, step):
    write(
        here,
        {"k.cu": KERNEL.format(written), "step.cuh": header(2), "a/step.cuh": header(4), "b/step.cuh": header(8)},
    )
    assert counts(analysed("k.cu", *(f"-I{folder}" for folder in folders))) == [step]


def test_a_header_finds_its_own_neighbours(here):
    write(here, {"k.cu": KERNEL.format("<lib/all.cuh>"), "inc/lib/all.cuh": '#include "step.cuh"'})
    write(here, {"inc/lib/step.cuh": header(4), "step.cuh": header(2)})
    assert counts(analysed("k.cu", "-I", "inc")) == [4]


def test_a_missing_header_is_named_and_no_value_is_advised_that_cannot_be_given(here):
    write(here, {"k.cu": KERNEL.format("<step.cuh>"), "k.yaml": EXAMPLE})
    result = analysed("k.cu")
    assert (counts(result), result["partial"]) == ([None], True)
    assert "<step.cuh> was not found" in notes(result)["header"]
    assert notes(result)["header"].endswith("with -I.")
    assert "-D" not in result["sites"][0]["reason"]
    assert notes(analysed("k.yaml"))["header"].endswith("under include.")


def test_a_folder_that_is_not_there_is_an_error(here):
    write(here, {"k.cu": KERNEL.format("<step.cuh>")})
    assert "there is no folder absent" in cli("analyze", "k.cu", "--block", 32, "-I", "absent", status=1)


def test_an_example_names_folders_from_its_own_and_flags_go_first(here):
    write(here, {"in/k.cu": KERNEL.format("<step.cuh>"), "in/k.yaml": f"{EXAMPLE}include: [inc]"})
    write(here, {"in/inc/step.cuh": header(4), "inc/step.cuh": header(8)})
    assert counts(analysed("in/k.yaml")) == [4]
    assert counts(analysed("in/k.yaml", "-I", "inc")) == [8]


@pytest.mark.parametrize("folder", ["../outside", "inc/../../outside", "link", "{here}/outside"])
def test_an_examples_folders_stay_inside_its_own(here, folder):
    write(here, {"in/k.cu": KERNEL.format("<step.cuh>"), "in/inc/a.h": "", "outside/step.cuh": header(4)})
    write(here, {"in/k.yaml": f"{EXAMPLE}include: [{folder.format(here=here)}]"})
    (here / "in/link").symlink_to("../outside")
    assert cli("check", "in/k.yaml", status=1).startswith("in/k.yaml:3: include: there is no folder")


@pytest.mark.parametrize("written", ["<../../outside/step.cuh>", '"../outside/step.cuh"', "<link.cuh>"])
def test_nor_does_a_header_lead_out_of_an_examples_folder(here, written):
    write(here, {"in/k.cu": KERNEL.format(written), "in/inc/a.h": "", "outside/step.cuh": header(4)})
    write(here, {"in/k.yaml": f"{EXAMPLE}include: [inc]"})
    (here / "in/inc/link.cuh").symlink_to("../../outside/step.cuh")
    assert counts(analysed("in/k.yaml")) == [None]
    assert counts(analysed("in/k.cu", "-I", "in/inc")) == [4]
