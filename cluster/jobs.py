"""Turns `ducktb plan` into jobs, for submit-slurm and run-jobs."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

EXIT_STOPPED = 75
MEBIBYTE = 1 << 20
Plan = dict[str, Any]


@dataclass(frozen=True)
class Job:
    materials: list[str]  # each after those that it needs
    needs: list[str]  # the unfinished tables that must come first
    ranks: int
    threads: int  # these three for each rank
    memory: int
    memory_on_all_threads: int
    seconds: float

    @property
    def mebibytes(self) -> int:
        return -(-self.memory // MEBIBYTE)

    def arguments(self, options: argparse.Namespace) -> list[str]:
        """For `ducktb build` and ducktb-mpi."""
        return [*self.materials, "--threads", str(self.threads), "--memory", f"{self.mebibytes}M", *options.shared]

    def name(self, options: argparse.Namespace) -> str:
        return f"{options.rules}-{self.materials[-1]}" + ("" if options.metric == "dtm" else f"-{options.metric}")


def say(message: str) -> None:
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr)


def fail(message: str, code: int = 1) -> NoReturn:
    say(message)
    sys.exit(code)


def make_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        usage="%(prog)s [MATERIAL...] [options] [-- options of ducktb build]",
        allow_abbrev=False,
    )
    parser.add_argument("materials", nargs="*", metavar="MATERIAL", help="a material, a pattern or a table's path")
    parser.add_argument("--men", metavar="N", help="all tables of KQRBNP with up to N men")
    parser.add_argument("--max-pawns", metavar="N", help="leave tables with more pawns out of --men and patterns")
    parser.add_argument("--list", action="append", default=[], metavar="FILE", help="one material or pattern a line")
    parser.add_argument("--dir", help="the tables' folder (default: $DUCKTB_DIR, else ./tables)")
    parser.add_argument("--rules", metavar="duck|orthodox")
    parser.add_argument("--metric", metavar="dtm|dtc|dtz|wdl")
    parser.add_argument("--compression", metavar="fast|best|packed")
    parser.add_argument("--threads", metavar="N", help="the most for one process (default: as on this machine)")
    parser.add_argument("--memory", metavar="SIZE", help="the most for one process (default: as on this machine)")
    parser.add_argument("--logs", type=Path, help="the folder for the jobs' output (default: DIR/logs)")
    parser.add_argument("--ducktb", metavar="PATH", help="the program (default: the one that came with this script)")
    parser.add_argument("--dry-run", action="store_true", help="print the commands, and run none")
    return parser


def find_program(given: str | None) -> str:
    here = Path(__file__).resolve().parent
    in_checkout, installed = here.parent / "build/ducktb", here.parent.parent / "bin/ducktb"
    for candidate in [given] if given else [str(in_checkout), str(installed), "ducktb"]:
        if program := shutil.which(candidate):
            return os.path.abspath(program)
    fail("cannot find ducktb; compile it, or give its path with --ducktb", 2)


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:split])
    options.ducktb = find_program(options.ducktb)
    options.passed_on = given(options, "compression") + words[split + 1:]
    return options


def given(options: argparse.Namespace, *names: str) -> list[str]:
    values = {name: getattr(options, name.replace("-", "_")) for name in names}
    return [word for name, value in values.items() if value is not None for word in (f"--{name}", value)]


def run_plan(options: argparse.Namespace, words: list[str]) -> Plan:
    command = [options.ducktb, "plan", *words, *given(options, "threads", "memory"), "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        fail(re.sub("^ducktb: ", "", done.stderr.strip()), done.returncode)
    plan: Plan = json.loads(done.stdout)
    return plan


def plan_set(options: argparse.Namespace, ranks: int = 1) -> Plan:
    """Plans the chosen tables, and gives the options the folder, rules and metric that `plan` settled on."""
    words = [*options.materials, *given(options, "men", "max-pawns", "dir", "rules", "metric"), *options.passed_on]
    plan = run_plan(options, [*words, *(f"--list={file}" for file in options.list), "--ranks", str(ranks)])
    options.dir, options.rules, options.metric = plan["dir"], plan["rules"], plan["metric"]
    options.folder = Path(plan["folder"])
    options.logs = (options.logs or Path(options.dir) / "logs").resolve()
    options.shared = given(options, "dir", "rules", "metric") + options.passed_on
    # A bad table holds up only the jobs that need it, and a job's scratch folder may be on its own node.
    for obstacle in plan["obstacles"]:
        if obstacle == plan["shortage"].get("message") and plan["shortage"]["of"] != "scratch" and not options.dry_run:
            fail(obstacle)
        say(f"on this machine, `build` would refuse: {obstacle}")
    if all(table["state"] == "finished" for table in plan["tables"]):
        fail("all the tables are there already", 0)
    return plan


def jobs_of(plan: Plan, ranks: int = 1) -> list[Job]:
    """One for each unfinished table, after those that it needs."""
    unfinished = {table["material"]: table for table in plan["tables"] if table["state"] != "finished"}
    return [
        Job([material], [name for name in table["needs"] if name in unfinished], ranks, table["job"]["threads"],
            table["job"]["memory"], min(table["memory"], plan["memory_budget"]), table["job"]["wall_seconds"])
        for material, table in unfinished.items()
    ]


def joined(first: Job, second: Job) -> Job:
    """One job that builds the tables of both in turn."""
    materials = first.materials + second.materials
    needs = [name for name in dict.fromkeys(first.needs + second.needs) if name not in materials]
    memory = max(first.memory_on_all_threads, second.memory_on_all_threads)
    return Job(materials, needs, max(first.ranks, second.ranks), max(first.threads, second.threads), memory, memory,
               first.seconds + second.seconds)


def grouped(jobs: list[Job], most: int) -> list[Job]:
    """Joins the quickest neighbours until there are few enough. Joining only neighbours keeps the order sound."""
    jobs = list(jobs)
    while len(jobs) > most:
        at = min(range(len(jobs) - 1),
                 key=lambda at: (jobs[at].ranks != jobs[at + 1].ranks, jobs[at].seconds + jobs[at + 1].seconds))
        jobs[at:at + 2] = [joined(jobs[at], jobs[at + 1])]
    return jobs


def make_log_folder(options: argparse.Namespace) -> None:
    try:
        options.logs.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        fail(f"cannot create {options.logs}: {error.strerror}; choose a folder that you can write to")
