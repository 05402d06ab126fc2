import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["DUCKTB_BINARY_DIR"]).resolve()


@pytest.fixture(scope="session")
def run():
    """Runs the ducktb of this build on the tables that all suites share, and returns what it prints."""
    def run_ducktb(*words, text=None):
        command = [BUILD / "ducktb", *words, "--dir", BUILD / "test-tables"]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return run_ducktb


@pytest.fixture(scope="session")
def built(run):
    """Builds a shared table unless it is there, and returns its path."""
    def build(material, rules="duck"):
        run("build", material, "--rules", rules)
        return BUILD / "test-tables" / rules / f"{material}.h5"
    return build
