#!/usr/bin/env python3
"""Runs one process a table on this machine, as many at once as the threads and the memory allow.

Each has its own log. One that stops with its work saved, as `-- --time-limit 1h` makes it, is started again.
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys

from jobs import (EXIT_STOPPED, MEBIBYTE, Job, fail, job_name, make_log_folder, make_parser, parse_arguments, plan_jobs,
                  run_plan)


class Runner:
    def __init__(self, options: argparse.Namespace, jobs: list[Job]) -> None:
        machine = run_plan(options)
        self.options = options
        self.threads: int = machine["threads"]
        self.mebibytes: int = machine["memory_budget"] // MEBIBYTE
        self.waiting = list(jobs)
        self.unfinished = {job.material for job in jobs}
        self.running: dict[int, tuple[Job, subprocess.Popen[bytes]]] = {}
        self.stopping = False
        self.failed = False

    def run(self) -> int:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
            signal.signal(number, self.stop)
        self.start_what_fits()
        while self.running:
            ended = os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)
            assert ended is not None
            job, process = self.running.pop(ended.si_pid)
            self.settle(job, process.wait())
            self.start_what_fits()
        return 1 if self.failed else EXIT_STOPPED if self.unfinished else 0

    def stop(self, *_: object) -> None:
        self.stopping = True
        for _job, process in self.running.values():
            os.kill(process.pid, signal.SIGTERM)

    def fits(self, job: Job) -> bool:
        together = [job] + [other for other, _ in self.running.values()]
        return len(together) == 1 or (sum(each.threads for each in together) <= self.threads
                                      and sum(each.mebibytes for each in together) <= self.mebibytes)

    def log_of(self, job: Job) -> str:
        return f"{self.options.logs / job_name(self.options, job)}.log"

    def start_what_fits(self) -> None:
        for job in list(self.waiting):
            if self.stopping or self.unfinished.intersection(job.needs) or not self.fits(job):
                continue
            self.waiting.remove(job)
            with open(self.log_of(job), "ab") as log:
                process = subprocess.Popen([self.options.ducktb, "build", *job.arguments], stdout=log, stderr=log)
            self.running[process.pid] = (job, process)
            if self.stopping:  # the signal came while it was starting
                process.terminate()

    def settle(self, job: Job, code: int) -> None:
        if code == 0:
            self.unfinished.remove(job.material)
            print(f"{job.material}: finished", flush=True)
        elif code == EXIT_STOPPED or (self.stopping and code < 0):
            self.waiting.insert(0, job)
            print(f"{job.material}: stopped, with its work saved", file=sys.stderr)
        else:
            self.failed = True
            print(f"{job.material}: failed, and what needs it is left out; see {self.log_of(job)}", file=sys.stderr)


def main() -> None:
    options = parse_arguments(make_parser(__doc__))
    jobs = plan_jobs(options)
    if not jobs:
        fail("all the tables are there already", 0)
    if options.dry_run:
        for job in jobs:
            print(shlex.join([options.ducktb, "build", *job.arguments]))
        return
    make_log_folder(options)
    sys.exit(Runner(options, jobs).run())


if __name__ == "__main__":
    main()
