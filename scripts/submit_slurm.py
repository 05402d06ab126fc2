#!/usr/bin/env python3
"""Submits one Slurm job a table. Each waits for those that it needs, and requeues itself before its time runs out."""

import argparse
import math
import shlex
import shutil
import subprocess
from pathlib import Path

from jobs import Job, fail, job_name, make_log_folder, make_parser, parse_arguments, plan_jobs

JOB_SCRIPT = Path(__file__).resolve().parent.parent / "cluster" / "slurm_job.sh"
# Several times what a table takes. A job that needs still more requeues itself.
CORE_SECONDS_PER_ENTRY = 400e-9
LEAST_WORK_MINUTES = 5
MPI_LIBRARY_MEBIBYTES = 128


def read_options() -> argparse.Namespace:
    parser = make_parser(__doc__)
    parser.add_argument("--minutes", type=int, default=240, help="the longest time to ask for (default: 240)")
    parser.add_argument("--margin", type=int, default=5, metavar="MINUTES",
                        help="how long before the end a job saves its work (default: 5)")
    parser.add_argument("--ranks", type=int, default=1, metavar="N", help="build large tables on N MPI ranks")
    parser.add_argument("--spread-from", type=int, default=6, metavar="MEN", help="what counts as large (default: 6)")
    parser.add_argument("--launcher", default="srun --mpi=pmix", help="starts the ranks (default: %(default)s)")
    parser.add_argument("--sbatch", action="append", default=[], metavar="OPTION",
                        help="passed on, as in --sbatch=--partition=long; may be repeated")
    options = parse_arguments(parser)
    if not 0 < options.margin < options.minutes:
        parser.error("--margin must be at least 1, and less than --minutes")
    if options.ranks < 1:
        parser.error("--ranks must be at least 1")
    return options


def sbatch_command(options: argparse.Namespace, job: Job, after: list[str]) -> list[str]:
    work = job.entries * CORE_SECONDS_PER_ENTRY / (job.threads * job.ranks) / 60
    minutes = min(options.minutes, options.margin + max(LEAST_WORK_MINUTES, math.ceil(work)))
    # `build` keeps its budget to within a tenth.
    mebibytes = job.mebibytes * 1.1 + (MPI_LIBRARY_MEBIBYTES if job.ranks > 1 else 0)
    name = job_name(options, job)
    command = [
        "sbatch", "--parsable", f"--job-name={name}", f"--output={options.logs / name}.log", "--open-mode=append",
        f"--ntasks={job.ranks}", f"--cpus-per-task={job.threads}",
        f"--mem-per-cpu={math.ceil(mebibytes / job.threads)}M",
        f"--time={minutes}", "--requeue", f"--signal=B:USR1@{options.margin * 60}",
    ]
    if after:
        command += ["--dependency=afterok:" + ":".join(after), "--kill-on-invalid-dep=yes"]
    program = [options.ducktb, "build"]
    if job.ranks > 1:
        program = [*shlex.split(options.launcher), options.ducktb + "-mpi"]
    # Slurm's signal may come late, so the build watches the time too.
    time_limit = ["--time-limit", f"{minutes - options.margin}m"]
    return [*command, *options.sbatch, str(JOB_SCRIPT), *program, *time_limit, *job.arguments]


def submit(command: list[str], submitted: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        undo = f"; `scancel {' '.join(submitted)}` takes back the jobs before it" if submitted else ""
        fail(" ".join(done.stderr.split()) + undo)
    return done.stdout.strip().split(";")[0]


def main() -> None:
    options = read_options()
    jobs = plan_jobs(options, options.ranks, options.spread_from)
    if not jobs:
        fail("all the tables are there already", 0)
    if options.dry_run:
        print("mkdir -p", shlex.quote(str(options.logs)))
        for job in jobs:
            words = sbatch_command(options, job, [f"${name}" for name in job.needs])
            quoted = [word if word.startswith("--dependency=") else shlex.quote(word) for word in words]
            print(f"{job.material}=$({' '.join(quoted)})")
        return
    if shutil.which("sbatch") is None:
        fail("cannot find sbatch; without Slurm, use run_jobs.py")
    if any(job.ranks > 1 for job in jobs) and shutil.which(options.ducktb + "-mpi") is None:
        fail(f"cannot find {options.ducktb}-mpi; install MPI and compile again")
    make_log_folder(options)
    ids: dict[str, str] = {}
    for job in jobs:
        command = sbatch_command(options, job, [ids[name] for name in job.needs])
        ids[job.material] = submit(command, list(ids.values()))
        print(f"{job.material}\t{ids[job.material]}", flush=True)


if __name__ == "__main__":
    main()
