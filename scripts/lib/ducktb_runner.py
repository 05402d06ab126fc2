"""Runs ducktb for the scripts that compare its tables with known answers."""

import argparse
import csv
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def men_of(material: str) -> int:
    return len(material) - 1


def material_of(fen: str) -> str:
    men = sorted((man for man in fen.split()[0] if man.isalpha()), key=lambda man: (man not in "Kk", man))
    return "".join(filter(str.isupper, men)) + "v" + "".join(filter(str.islower, men)).upper()


def same_table(one: str, other: str) -> bool:
    def sides(material: str) -> list[list[str]]:
        return sorted(sorted(side) for side in material.upper().split("V"))

    return sides(one) == sides(other)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ducktb", type=Path, default=ROOT / "build/ducktb", help="the program (build/ducktb)")
    parser.add_argument("--dir", default=os.environ.get("DUCKTB_DIR", "tables"), help="where the tables are kept")
    parser.add_argument("--threads", help="passed on to ducktb")
    parser.add_argument("--memory", help="passed on to ducktb")


class Ducktb:
    """The program, with one folder and rule set. X is the Modern Elephant with a quiet step in four directions."""

    def __init__(self, arguments: argparse.Namespace, rules: str, metric: str = "dtm") -> None:
        if not arguments.ducktb.is_file():
            sys.exit(f"{arguments.ducktb} is not there: compile it with scripts/run --help, or give --ducktb")
        self.program = str(arguments.ducktb.resolve())
        self.options = ["--dir", arguments.dir, "--rules", rules, "--metric", metric, "--piece", "X=FAmW"]
        for name in ("threads", "memory"):
            if getattr(arguments, name):
                self.options += [f"--{name}", getattr(arguments, name)]

    def run(self, command: str, words: Iterable[str], text: str = "", worst_status: int = 0) -> str:
        done = subprocess.run([self.program, command, *words, *self.options], input=text, text=True,
                              stdout=subprocess.PIPE, check=False)
        if not 0 <= done.returncode <= worst_status:
            sys.exit(f"{done.stdout}ducktb {command} ended with status {done.returncode}")
        return done.stdout

    def build(self, materials: Iterable[str]) -> None:
        self.run("build", sorted(set(materials)))

    def stats(self, materials: Iterable[str]) -> dict[tuple[str, str], Row]:
        """The rows by material, as it was given, and side to move."""
        names = sorted(set(materials))
        rows = csv.DictReader(self.run("stats", [*names, "--format", "tsv"]).splitlines(), delimiter="\t")
        return {(names[number // 2], row["side"]): row for number, row in enumerate(rows)}

    def probe(self, fens: Sequence[str], some_illegal: bool = False) -> list[tuple[str, str]]:
        """The result and the plies of each position."""
        text = "".join(fen + "\n" for fen in fens)
        lines = self.run("probe", ["--format", "tsv"], text, worst_status=int(some_illegal)).splitlines()
        return [(line.split("\t")[1], line.split("\t")[2]) for line in lines]
