"""What Slurm's queue holds of a folder's tables, and how many more jobs it will take."""

import argparse
import getpass
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from jobs import fail

ENDING_STATES = {"COMPLETING", "COMPLETED", "CANCELLED", "FAILED", "TIMEOUT"}


class Submitted(NamedTuple):
    number: str
    cluster: str  # empty unless sbatch named one
    name: str


def on_cluster(cluster: str) -> list[str]:
    return [f"--clusters={cluster}"] if cluster else []


def ask(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def squeue(*words: str) -> list[list[str]]:
    """The number, state and name of each job. A dry run needs no Slurm."""
    if shutil.which("squeue") is None:
        return []
    done = ask("squeue", "--noheader", "--format=%i %T %j", *words)
    if done.returncode != 0:
        fail("cannot tell which tables are queued: " + " ".join(done.stderr.split()))
    return [line.split() for line in done.stdout.splitlines() if line.strip()]


def room_for_jobs() -> int | None:
    """The user's least MaxSubmitJobs, less the jobs that are there. None if there is no such limit."""
    if shutil.which("sacctmgr") is None:
        return None
    user = getpass.getuser()
    limits = ask("sacctmgr", "--noheader", "--parsable2", "show", "assoc", f"user={user}", "format=MaxSubmitJobs")
    numbers = [int(word) for word in limits.stdout.replace("|", " ").split() if word.isdecimal()]
    return min(numbers) - len(squeue(f"--user={user}", "--array")) if numbers else None


class Ledger:
    """The jobs that were submitted for one folder, rule set and metric. Names alone do not tell folders apart."""

    def __init__(self, options: argparse.Namespace) -> None:
        # Beside the tables, since --dir can name their folder in two ways.
        self.path: Path = options.folder / f".{options.rules}-{options.metric}.jobs"

    def record(self, materials: list[str], job: Submitted) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a") as file:
            file.writelines("\t".join([material, *job]) + "\n" for material in materials)

    def queued(self) -> dict[str, Submitted]:
        """The tables whose jobs wait or run."""
        lines = self.path.read_text(errors="replace").splitlines() if self.path.exists() else []
        last = {row[0]: Submitted(*row[1:]) for row in (line.split("\t") for line in lines) if len(row) == 4}
        live = {
            Submitted(row[0], cluster, row[2])
            for cluster in {job.cluster for job in last.values()}
            for row in squeue("--all", *on_cluster(cluster)) if len(row) == 3 and row[1] not in ENDING_STATES
        }
        return {material: job for material, job in last.items() if job in live}
