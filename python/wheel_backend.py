"""What pip calls to build the package. It needs nothing from a registry, which a cluster often cannot reach."""

import base64
import hashlib
import os
import re
import shlex
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"project\(ducktb VERSION ([0-9.]+)", (ROOT / "CMakeLists.txt").read_text())[0]
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
INFO = f"ducktb-{VERSION}.dist-info"
METADATA = f"""Metadata-Version: 2.1
Name: ducktb
Version: {VERSION}
Summary: Exact endgame tables for Duck Chess and fairy chess
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Requires-Dist: xarray
"""


def compile_library() -> bytes:
    with tempfile.TemporaryDirectory() as build:
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DDUCKTB_PROGRAM=OFF", "-DCMAKE_UNITY_BUILD=ON",
                        *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        subprocess.run(["cmake", "--build", build, "--target", "ducktb_library", "--parallel", jobs], check=True)
        return Path(build, "libducktb.so").read_bytes()


def write_wheel(folder: str, library: bytes) -> str:
    package = ROOT / "python/ducktb"
    files = {f"ducktb/{path.name}": path.read_bytes() for path in sorted(package.glob("*.py"))}
    files["ducktb/py.typed"] = b""
    files["ducktb/libducktb.so"] = library
    files[f"{INFO}/METADATA"] = METADATA.encode()
    files[f"{INFO}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: ducktb\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    record = ""
    name = f"ducktb-{VERSION}-{TAG}.whl"
    with zipfile.ZipFile(Path(folder, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            record += f"{path},sha256={digest},{len(content)}\n"
        wheel.writestr(f"{INFO}/RECORD", f"{record}{INFO}/RECORD,,\n")
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Lets pip look for the dependencies before anything is compiled."""
    Path(metadata_directory, INFO).mkdir()
    Path(metadata_directory, INFO, "METADATA").write_text(METADATA)
    return INFO


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return write_wheel(wheel_directory, compile_library())


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"ducktb-{VERSION}"
    subprocess.run(["git", "-C", ROOT, "archive", f"--prefix={stem}/", f"--add-virtual-file={stem}/PKG-INFO:{METADATA}",
                    "-o", Path(sdist_directory, f"{stem}.tar.gz").resolve(), "HEAD"], check=True)
    return f"{stem}.tar.gz"
