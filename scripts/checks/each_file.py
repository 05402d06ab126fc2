"""Has the compiler parse every source file and header alone, since a unity build hides a missing #include.

Usage: each_file.py BUILD_FOLDER JOBS. The folder is configured with every target but the suites, and
with no unity build.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def project_files(*patterns: str) -> list[Path]:
    names = subprocess.check_output(["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *patterns],
                                    cwd=ROOT, text=True)
    return [ROOT / name for name in names.splitlines()
            if (ROOT / name).exists() and (name.startswith("tests/fuzz/") or not name.startswith("tests/"))]


def flags_by_source(build: Path) -> dict[Path, list[str]]:
    """Each compiler's command, up to the output and the source."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"]).resolve()] = words[:words.index("-o")]
    return flags


def is_parsed_first_by_its_source(header: Path) -> bool:
    source = header.with_suffix(".cpp")
    first = re.search(r'^#include [<"](.*)[>"]', source.read_text(), re.MULTILINE) if source.exists() else None
    return first is not None and header.match(first[1])


def flags_for(header: Path, flags: dict[Path, list[str]]) -> list[str]:
    """Those of the source that sees most layers, in the same top folder."""
    top = ROOT / header.relative_to(ROOT).parts[0]
    return max((words for source, words in flags.items() if source.is_relative_to(top)), key=len)


def main() -> None:
    build, jobs = Path(sys.argv[1]), int(sys.argv[2])
    flags = flags_by_source(build)
    sources = project_files("*.cpp")
    if strays := [str(source) for source in sources if source not in flags]:
        sys.exit(f"no target of {build} compiles {', '.join(strays)}")
    # Every build compiles Highway's sources alone, and the -inl.h files are parts of those.
    commands = [[*flags[source], str(source)] for source in sources if "HWY_TARGET_INCLUDE" not in source.read_text()]
    for header in project_files("*.h", "*.hpp", ":!*-inl.h"):
        if not is_parsed_first_by_its_source(header):
            commands.append([*flags_for(header, flags), "-include", str(header), "-x", "c++", os.devnull])

    def passes(command: list[str]) -> bool:
        done = subprocess.run([*command, "-fsyntax-only"], cwd=build, capture_output=True, text=True, check=False)
        print(done.stderr, end="", file=sys.stderr, flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(jobs) as pool:
        failures = list(pool.map(passes, commands)).count(False)
    if failures:
        sys.exit(f"{failures} of {len(commands)} files do not compile alone")


if __name__ == "__main__":
    main()
