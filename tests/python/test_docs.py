"""Runs each example of docs/research.md."""

import os
import re
import subprocess
from pathlib import Path

import matplotlib
import matplotlib.image
import pytest
from conftest import BUILD

PAGE = (Path(__file__).parents[2] / "docs/research.md").read_text()
EXAMPLES = re.findall(r"^```(\w*)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def results(built, tmp_path_factory):
    """The folder in which they have all run, and each Python example's variables."""
    folder = tmp_path_factory.mktemp("examples")
    (folder / "tables").symlink_to(built("KvK").parents[1])
    matplotlib.use("agg")
    variables = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("DUCKTB_DIR", raising=False)
        patch.setenv("PATH", str(BUILD), prepend=os.pathsep)
        for language, code in EXAMPLES:
            if language == "python":
                exec(code, own := {})
                variables.update(own)
            else:
                subprocess.run(["bash", "-e", "-o", "pipefail", "-c", code], check=True)
    return folder, variables


def test_each_has_five_lines_at_most():
    assert len(EXAMPLES) >= 4 and all(len(code.splitlines()) <= 5 for _, code in EXAMPLES)


def test_the_heat_map(results):
    folder, variables = results
    assert variables["depth"].dims == ("bK",) and variables["depth"].max() == 47
    assert matplotlib.image.imread(folder / "depth.png").std() > 0.1


def test_the_lists_are_as_long_as_the_page_says(results):
    folder, variables = results
    for name in ("duty.fen", "zugzwangs.fen"):
        assert f" {len((folder / name).read_text().splitlines()):,} " in PAGE
    assert f" {len(variables['duty']):,} " in PAGE


def test_the_training_set(results):
    _, variables = results
    assert variables["x"].shape == (10000, 5) and set(variables["y"]) == {"win", "draw", "loss"}
