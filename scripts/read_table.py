#!/usr/bin/python3
"""Reads entries from a ducktb table with h5py alone, following docs/format.md.

Usage: read_table.py TABLE.h5 [FEN...]     (without a FEN, one for each line of standard input)
Prints FEN, score, second and square, separated by tabs. The Duck and any en passant right are ignored.
"""

import sys
from typing import List, Tuple

import h5py

Man = Tuple[str, int]  # a colour and a kind, such as "wQ", and a square
NO_SQUARE = "-"


def transform(symmetry: int, square: int) -> int:
    square ^= (7 if symmetry & 1 else 0) ^ (56 if symmetry & 2 else 0)
    return square % 8 * 8 + square // 8 if symmetry & 4 else square


def read_men(board: str) -> List[Man]:
    letters = "".join("." * int(c) if c.isdigit() else c for rank in reversed(board.split("/")) for c in rank)
    if len(letters) != 64:
        raise ValueError("the board does not have 64 squares")
    return [(("w" if c.isupper() else "b") + c.upper(), square) for square, c in enumerate(letters) if c.isalpha()]


def describe(code: int) -> str:
    if code < 2:
        return "illegal" if code else "draw"
    return f"{'loss' if code % 2 else 'win'} {code // 2 - 1}"


def second_code(score: int, gap: int) -> int:
    if gap % 2:
        return gap - 1
    return score + gap if score % 2 else score - gap


class Table:
    def __init__(self, path: str) -> None:
        self.file = h5py.File(path, "r")
        if self.file.attrs.get("format") != b"ducktb" or self.file.attrs["format_version"] != 1:
            raise ValueError(f"{path} is not a ducktb table of format version 1")
        self.duck = self.text("rules") == "duck"
        axes = self.text("axes").split()
        self.pawns = axes[1:axes.index("king_pair")]
        self.pieces = axes[axes.index("king_pair") + 1:]
        self.symmetries = [int(word) for word in self.text("symmetries").split()]
        self.pairs = {tuple(pair): number for number, pair in enumerate(self.file["king_pairs"][:].tolist())}

    def text(self, name: str) -> str:
        return str(self.file.attrs[name].decode())

    def squares_by_axis(self, men: List[Man], symmetry: int) -> List[int]:
        """The pawns, the two kings, then the pieces, with like men in rising order of square."""
        rest = sorted((name, transform(symmetry, square)) for name, square in men)
        names = self.pawns + ["wK", "bK"] + self.pieces
        return [rest.pop([name for name, _ in rest].index(axis))[1] for axis in names]

    def entry(self, fen: str) -> Tuple[str, str, str]:
        board, mover = fen.split()[:2]
        men, side = read_men(board), "wb".index(mover)
        held = sorted(self.pawns + ["wK", "bK"] + self.pieces)
        swapped = sorted(name for name, _ in men) != held
        if swapped:
            men = [(("b" if name[0] == "w" else "w") + name[1], 63 - square) for name, square in men]
            side = 1 - side
        if sorted(name for name, _ in men) != held:
            raise ValueError(f"the table holds {self.text('material')}, and {board} is other material")

        pawns = len(self.pawns)
        symmetry = min(self.symmetries, key=lambda each: self.squares_by_axis(men, each)[:pawns or 2])
        squares = self.squares_by_axis(men, symmetry)
        pair = self.pairs.get((squares[pawns], squares[pawns + 1]))
        if pair is None:
            touching = "win 1" if self.duck else "illegal"
            return touching, touching, NO_SQUARE

        index = (side, *(square - 8 for square in squares[:pawns]), pair, *squares[pawns + 2:])
        score = int(self.file["score"][index])
        gap = int(self.file["gap"][index]) if self.duck else 0
        if gap == 0:
            return describe(score), describe(score), NO_SQUARE
        stored = self.file["square"][index]
        square = next(each for each in range(64) if transform(symmetry, 63 - each if swapped else each) == stored)
        return describe(score), describe(second_code(score, gap)), "abcdefgh"[square % 8] + str(square // 8 + 1)


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    try:
        table = Table(sys.argv[1])
        for fen in filter(None, map(str.strip, sys.argv[2:] or sys.stdin)):
            print(fen, *table.entry(fen), sep="\t")
    except (OSError, ValueError) as error:
        sys.exit(f"read_table.py: {error}")


if __name__ == "__main__":
    main()
