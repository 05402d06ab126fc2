"""Folders of tables, and probing them. Only arrays need numpy and xarray, which are imported when first used."""

from __future__ import annotations

import os
from ctypes import Array, c_size_t
from typing import TYPE_CHECKING, Any, Iterable, Literal, NamedTuple, Sequence, cast, overload

from ._library import METRICS, RESULTS, RULES, Answer, BadInput, Handle, Options, c_strings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .table import Table

Rules = Literal["duck", "orthodox"]
Metric = Literal["dtm", "dtc", "dtz", "wdl"]
Result = Literal["win", "draw", "loss"]


class Probe(NamedTuple):
    """A position's value for the side to move."""

    result: Result
    plies: int | None  # None for a draw, and from results tables
    best_move: str | None  # in UCI form, such as "b1b8,b8c4"; None when the game is over


class Probes(NamedTuple):
    """The same for many positions, as arrays of their shape. 0 and "" stand for None."""

    result: NDArray[np.str_]
    plies: NDArray[np.int32]
    best_move: NDArray[np.str_]


class Tables:
    """The tables of one rule set and metric, which ducktb.open() gives. It is safe from many threads."""

    def __init__(self, folders: Sequence[str], rules: Rules, metric: Metric, cache_bytes: int) -> None:
        for name, value, choices in ("rules", rules, RULES), ("metric", metric, METRICS):
            if value not in choices:
                raise BadInput(f"{name} is {value!r}; use one of {', '.join(choices)}")
        if cache_bytes <= 0:
            raise BadInput("cache_bytes must be above 0")
        self.folders = tuple(folders)
        self.rules = rules
        self.metric = metric
        self.cache_bytes = cache_bytes
        self._handle = Handle(folders, Options(RULES.index(rules), METRICS.index(metric), cache_bytes))

    def __repr__(self) -> str:
        return f"ducktb.open({', '.join(map(repr, self.folders))}, rules={self.rules!r}, metric={self.metric!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the same folders."""
        return Tables, (self.folders, self.rules, self.metric, self.cache_bytes)

    @overload
    def probe(self, fens: str) -> Probe: ...  # type: ignore[misc]

    @overload
    def probe(self, fens: Iterable[str]) -> Probes: ...

    def probe(self, fens: str | Iterable[str]) -> Probe | Probes:
        """The value and best move of a FEN, or of each in a list or array, which is faster than one by one."""
        if not isinstance(fens, (str, bytes)):
            return self._probe_many(fens)
        answer = self._answers([fens])[0]
        plies = answer.plies if answer.result != 0 and self.metric != "wdl" else None
        return Probe(cast(Result, RESULTS[answer.result]), plies, answer.uci.decode() or None)

    def table(self, material: str) -> Table:
        """One table, such as "KRvK", as arrays over the whole board. White is the side named first."""
        from .table import Table
        return Table(self, material)

    def _answers(self, fens: Sequence[str]) -> Array[Answer]:
        answers = (Answer * len(fens))()
        self._handle.call("probe", c_strings(fens), c_size_t(len(fens)), answers)
        return answers

    def _probe_many(self, fens: Iterable[str]) -> Probes:
        import numpy as np
        texts = np.asarray(fens if hasattr(fens, "shape") else list(fens), dtype=object)
        fields = np.dtype([("result", "i4"), ("plies", "i4"), ("uci", "S12")])
        answers = np.frombuffer(bytes(self._answers(texts.ravel().tolist())), fields).reshape(texts.shape)
        plies = np.where(self.metric == "wdl", 0, answers["plies"])
        return Probes(np.array(RESULTS)[answers["result"]], plies, answers["uci"].astype(str))


def open(*folders: str | os.PathLike[str], rules: Rules = "duck", metric: Metric = "dtm",
         cache_bytes: int = 256 << 20) -> Tables:
    """Opens the folders that `ducktb build --dir` was given: by default $DUCKTB_DIR, else ./tables."""
    given = folders or (os.environ.get("DUCKTB_DIR") or "tables",)
    return Tables([os.path.abspath(os.path.expanduser(folder)) for folder in given], rules, metric, cache_bytes)
