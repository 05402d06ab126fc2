"""Turns `ducktb plan` into one job a table, for submit-slurm and run-jobs."""

import argparse
import functools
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
ENTRIES_PER_THREAD = 16 << 20
MEBIBYTE = 1 << 20


@dataclass(frozen=True)
class Job:
    material: str
    needs: list[str]  # the jobs that must finish first
    entries: int
    ranks: int
    threads: int  # these two for each rank
    mebibytes: int
    arguments: list[str]  # for `ducktb build` and ducktb-mpi


def fail(message: str, code: int = 1) -> NoReturn:
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr)
    sys.exit(code)


def make_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        usage="%(prog)s [MATERIAL...] [options] [-- options of ducktb build]",
        allow_abbrev=False,
    )
    parser.add_argument("materials", nargs="*", metavar="MATERIAL")
    parser.add_argument("--men", metavar="N", help="all tables of KQRBNP with up to N men")
    parser.add_argument("--dir", type=Path, default=os.environ.get("DUCKTB_DIR") or "tables", help="the tables' folder")
    parser.add_argument("--rules", default="duck", choices=["duck", "orthodox"])
    parser.add_argument("--metric", default="dtm", choices=["dtm", "dtc", "dtz"])
    parser.add_argument("--threads", metavar="N", help="the most for one process (default: as on this machine)")
    parser.add_argument("--memory", metavar="SIZE", help="the most for one process (default: as on this machine)")
    parser.add_argument("--logs", type=Path, help="the folder for the jobs' output (default: DIR/logs)")
    parser.add_argument("--ducktb", metavar="PATH", help="the program (default: build/ducktb, else from PATH)")
    parser.add_argument("--dry-run", action="store_true", help="print the commands, and run none")
    return parser


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:split])
    options.dir = options.dir.resolve()
    options.logs = (options.logs or options.dir / "logs").resolve()
    options.shared = ["--dir", str(options.dir), "--rules", options.rules, "--metric", options.metric]
    options.shared += words[split + 1:]
    built = Path(__file__).resolve().parent.parent / "build" / "ducktb"
    program = shutil.which(options.ducktb or (str(built) if built.exists() else "ducktb"))
    if program is None:
        fail("cannot find ducktb; compile it, or give its path with --ducktb", 2)
    options.ducktb = os.path.abspath(program)
    return options


def make_log_folder(options: argparse.Namespace) -> None:
    try:
        options.logs.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        fail(f"cannot create {options.logs}: {error.strerror}; choose a folder that you can write to")


def job_name(options: argparse.Namespace, job: Job) -> str:
    return f"{options.rules}-{job.material}" + ("" if options.metric == "dtm" else f"-{options.metric}")


def run_plan(options: argparse.Namespace, *more: str) -> dict[str, Any]:
    command = [options.ducktb, "plan", *options.materials, *options.shared, "--format", "json"]
    for name in ("men", "threads", "memory"):
        if getattr(options, name):
            command += [f"--{name}", getattr(options, name)]
    done = subprocess.run([*command, *more], capture_output=True, text=True)
    if done.returncode != 0:
        fail(re.sub("^ducktb: ", "", done.stderr.strip()), done.returncode)
    plan: dict[str, Any] = json.loads(done.stdout)
    return plan


def plan_jobs(options: argparse.Namespace, ranks: int = 1, spread_from_men: int = 0) -> list[Job]:
    """The unfinished tables, each after those that it needs. Those of `spread_from_men` men or more get `ranks`."""

    @functools.cache
    def tables_for(threads: int, ranks: int) -> dict[str, Any]:
        plan = run_plan(options, "--threads", str(threads), "--ranks", str(ranks))
        return {table["material"]: table for table in plan["tables"]}

    whole = run_plan(options, "--ranks", str(ranks))
    if whole["obstacles"]:
        fail(whole["obstacles"][0])
    unfinished = {table["material"]: table for table in whole["tables"] if table["state"] != "finished"}
    jobs = []
    for material, table in unfinished.items():
        own_ranks = ranks if len(material) - 1 >= spread_from_men else 1
        threads = max(1, min(whole["threads"], table["entries"] // own_ranks // ENTRIES_PER_THREAD))
        memory = min(tables_for(threads, own_ranks)[material]["memory"], whole["memory_budget"])
        mebibytes = -(-memory // MEBIBYTE)
        arguments = [material, "--threads", str(threads), "--memory", f"{mebibytes}M", *options.shared]
        needs = [name for name in table["needs"] if name in unfinished]
        jobs.append(Job(material, needs, table["entries"], own_ranks, threads, mebibytes, arguments))
    return jobs
