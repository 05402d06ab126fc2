"""pip installs the wheel. Compiling its library again would take a minute, so it gets this build's."""

import runpy
import subprocess
import sys
from pathlib import Path

from conftest import BUILD


def test_the_wheel_installs_and_probes(built, tmp_path):
    backend = runpy.run_path(str(Path(__file__).parents[2] / "python/wheel_backend.py"))
    wheel = tmp_path / backend["write_wheel"](tmp_path, (BUILD / "libducktb.so").read_bytes())
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile",
                    "--target", tmp_path / "site", wheel], check=True)
    script = f"""import ducktb, importlib.metadata
assert ducktb.__file__.startswith({str(tmp_path)!r}) and ducktb.__version__ == importlib.metadata.version("ducktb")
assert ducktb.open({str(built("KRvK").parents[1])!r}).probe("8/8/8/8/8/2k5/*7/KR6 w").plies == 47"""
    subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path / "site", check=True)
    assert (tmp_path / "site/ducktb/py.typed").exists()
