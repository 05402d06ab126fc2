"""Times whole commands of ducktb and of the programs that it is compared with."""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Run:
    wall: float
    solving: float = 0
    peak_bytes: int = 0
    entries: int = 0
    file_bytes: int = 0
    phases: dict[str, float] = field(default_factory=dict)
    cpu: float = 0


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Builder:
    """ducktb, with one folder of tables."""

    program: Path
    folder: Path

    def start(self, words: Sequence[str], rules: str, threads: int) -> "subprocess.Popen[str]":
        command = [str(self.program), "build", *words, "--rules", rules, "--dir", str(self.folder), "--threads",
                   str(threads), "--format", "json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)

    def build(self, words: Sequence[str], rules: str = "duck", threads: int = 1) -> Run:
        began, cpu_before = time.perf_counter(), cpu_of_children()
        process = self.start(words, rules, threads)
        output = process.communicate()[0]
        if process.returncode != 0:
            sys.exit(f"{process.args!r} failed: run it to see why")
        run = Run(time.perf_counter() - began, cpu=cpu_of_children() - cpu_before)
        report = json.loads(output)
        run.peak_bytes = report["peak_memory"]
        for table in (table for table in report["tables"] if table["built"]):
            run.entries += table["entries"]
            run.file_bytes += table["file_bytes"]
            for phase, seconds in table["phase_seconds"].items():
                run.phases[phase] = run.phases.get(phase, 0) + seconds
        # The peers count reading the smaller tables as solving, so this does too.
        run.solving = run.phases.get("set_up", 0) + run.phases.get("solving", 0)
        return run

    def read(self, command: str, material: str) -> Run:
        """Times a command that reads a finished Duck table, on one thread."""
        began, cpu_before = time.perf_counter(), cpu_of_children()
        subprocess.run([str(self.program), command, material, "--dir", str(self.folder), "--threads", "1"],
                       capture_output=True, check=True)
        return Run(time.perf_counter() - began, cpu=cpu_of_children() - cpu_before)

    def path(self, material: str, rules: str = "duck") -> Path:
        return self.folder / rules / f"{material}.h5"

    def prepare(self, material: str, rules: str = "duck") -> None:
        """Leaves the folder with all that the table needs, and without the table."""
        plan = subprocess.run([str(self.program), "plan", material, "--rules", rules, "--dir", str(self.folder),
                               "--format", "json"], stdout=subprocess.PIPE, text=True, check=True)
        needed = [table["material"] for table in json.loads(plan.stdout)["tables"]][:-1]
        self.build(needed, rules, len(os.sched_getaffinity(0)))
        self.path(material, rules).unlink(missing_ok=True)

    def rebuild(self, material: str, rules: str = "duck", threads: int = 1) -> Run:
        self.prepare(material, rules)
        return self.build([material], rules, threads)

    def fresh(self, name: str) -> "Builder":
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return Builder(self.program, self.folder / name)


def run_yardstick(program: Path, materials: Sequence[str]) -> Run:
    """The yardstick reports each table's solving time, and solves the smaller tables again first."""
    began = time.perf_counter()
    log = subprocess.run([str(program), *materials], capture_output=True, text=True, check=True).stderr
    seconds = dict(re.findall(r"^rows (\w+): ([\d.]+) cpu s", log, re.MULTILINE))
    return Run(time.perf_counter() - began, sum(float(seconds[material]) for material in materials))


def run_syzygy(programs: Path, tables: Path, material: str, solving_only: bool) -> Run:
    """Solving ends where the generator prints its statistics. `tables` holds its smaller tables."""
    program = programs.resolve() / ("rtbgenp" if "P" in material else "rtbgen")
    environment = {**os.environ, "RTBPATH": ".", "RTBWDIR": ".", "RTBSTATSDIR": "."}
    # With -g it ends once it has solved.
    command = ["stdbuf", "-oL", str(program), "-t", "1", *(["-g"] if solving_only and "P" not in material else [])]
    began, cpu_before = time.perf_counter(), cpu_of_children()
    solving = 0.0
    with subprocess.Popen([*command, material], cwd=tables, env=environment, stdout=subprocess.PIPE,
                          text=True) as process:
        assert process.stdout is not None
        # With pawns it solves and compresses one file of the board at a time.
        solving_since: float | None = began
        for line in process.stdout:
            if solving_since is None and line.startswith("Generating the"):
                solving_since = time.perf_counter()
            elif solving_since is not None and line.startswith(("#####", "tb_size", "find optimal")):
                solving += time.perf_counter() - solving_since
                solving_since = None
    if solving == 0 or process.returncode != 0:
        sys.exit(f"{program} did not build {material}: are its smaller tables in {tables}?")
    return Run(time.perf_counter() - began, solving, cpu=cpu_of_children() - cpu_before)
