"""One table as labelled arrays over the whole board."""

from __future__ import annotations

from ctypes import byref, c_size_t
from typing import TYPE_CHECKING, Any, Iterable, Sequence

import numpy as np
import xarray
from numpy.typing import ArrayLike, NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from ._library import ENTRY_FIELDS, FEN_BYTES, NO_SQUARE, BadInput, Grid, c_string, c_strings
from .boards import SQUARES

if TYPE_CHECKING:
    from .tables import Tables

_ENTRY = np.dtype([(field, "i4") for field in ENTRY_FIELDS])
_ENTRIES_AT_ONCE = 1 << 16
_MEANINGS = {
    "mask": "true where there is no position",
    "result": "1 win, 0 draw, -1 loss, for the side to move",
    "plies": "plies, negative for a loss",
    "second_result": "result if the Duck has to leave square",
    "second_plies": "plies if the Duck has to leave square",
    "square": "the Duck's one best square, from a1 = 0 to h8 = 63",
}


def _field(entries: NDArray[Any], name: str) -> NDArray[Any]:
    mask = np.less(entries["square"], 0)
    if name == "mask":
        return np.asarray(mask)
    if name == "square":
        return np.where(mask | (entries[name] == NO_SQUARE), np.nan, entries[name])
    sign = entries[name.replace("plies", "result")] if name.endswith("plies") else 1
    return np.where(mask, np.nan, sign * entries[name])


class _LazyField(BackendArray):  # type: ignore[misc]
    """Reads what xarray slices, and no more."""

    def __init__(self, table: Table, name: str) -> None:
        self.table = table
        self.name = name
        self.shape = table.shape
        self.dtype = np.dtype(bool if name == "mask" else np.float32)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> NDArray[Any]:
        axes = [np.arange(size)[part] for size, part in zip(self.shape, key.tuple)]
        if not isinstance(key, indexing.VectorizedIndexer):
            outer = iter(np.ix_(*(axis for axis in axes if axis.ndim)))
            axes = [next(outer) if axis.ndim else axis for axis in axes]
        values = np.empty(np.broadcast_shapes(*(axis.shape for axis in axes)), self.dtype)
        flat = values.reshape(-1)
        done = 0
        for run in np.nditer(axes, ["external_loop", "buffered", "zerosize_ok"], order="C",
                             buffersize=_ENTRIES_AT_ONCE):
            entries = self.table._read("entries", np.ravel_multi_index(run, self.shape), _ENTRY)
            flat[done:done + len(entries)] = _field(entries, self.name)
            done += len(entries)
        return values


class Table:
    """A table with its symmetries undone: an axis `side`, and one of 64 squares for each man, such as `wR`.

    `arrays` is the xarray.Dataset, whose variables are attributes here too, as in table.plies. They hold NaN where
    there is no position. An index is a number for each axis: 0 or 1 for the side, and squares from a1 = 0 to h8 = 63.
    """

    def __init__(self, tables: Tables, material: str) -> None:
        self._tables = tables
        self._grid = Grid()
        tables._handle.call("open", c_string(material), byref(self._grid))
        self.material: str = self._grid.material.decode()
        men = [("w" if letter.isupper() else "b") + letter.upper() for letter in self._grid.men.decode()]
        self.dims = ("side", *(f"{man}{men[:at].count(man) + 1}" if man in men[:at] else man
                               for at, man in enumerate(men)))
        self.shape: tuple[int, ...] = (2, *(64 for _ in men))

        names = [name for name in _MEANINGS if (tables.rules == "duck" or name in ("mask", "result", "plies"))
                 and not (tables.metric == "wdl" and name.endswith("plies"))]
        self.arrays = xarray.Dataset(
            {name: xarray.Variable(self.dims, indexing.LazilyIndexedArray(_LazyField(self, name)),
                                   {"long_name": _MEANINGS[name]}) for name in names},
            {dim: ["w", "b"] if dim == "side" else SQUARES for dim in self.dims},
            {"material": self.material, "rules": tables.rules, "metric": tables.metric,
             "checksum": f"{self._grid.checksum:016x}"})

    def __getattr__(self, name: str) -> xarray.DataArray:
        if name not in _MEANINGS or name not in self.arrays:
            raise AttributeError(f"this table has no {name!r}; its .arrays lists what it has")
        return self.arrays[name]

    def __repr__(self) -> str:
        return repr(self.arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._tables, self.material)

    def __deepcopy__(self, memo: object) -> Table:
        """xarray copies its arrays deeply, which need not open the tables again."""
        return self

    def fen(self, index: Sequence[int]) -> str:
        """The position at an index, with the Duck on a square that gives its value."""
        return self.fens([index])[0]

    def fens(self, indices: ArrayLike) -> list[str]:
        """The same for each row, as numpy.argwhere gives them."""
        rows = np.asarray(indices)
        if rows.size == 0:
            return []
        if rows.shape[1:] != (len(self.dims),) or rows.dtype.kind not in "iu" or (rows < 0).any() \
                or (rows >= self.shape).any():
            raise BadInput(f"an index has a whole number for each of {self.dims}, from 0 and below {self.shape}")
        fens = self._fens_or_blanks(rows)
        if "" in fens:
            raise BadInput(f"there is no position at the index {rows[fens.index('')].tolist()}; see table.mask")
        return fens

    def fens_where(self, condition: xarray.DataArray) -> list[str]:
        """The positions at which a condition on this table's arrays, or on slices of them, is true."""
        if not set(self.dims) <= set(condition.coords):
            raise BadInput(f"the condition needs a coordinate for each of {self.dims}")
        found = np.nonzero(np.atleast_1d(condition.values))
        columns = []
        for dim in self.dims:
            labels = condition[dim].variable
            numbers = self.arrays.indexes[dim].get_indexer(labels.values.ravel()).reshape(labels.shape)
            spread = xarray.Variable(labels.dims, numbers).set_dims(dict(condition.sizes))
            columns.append(np.atleast_1d(spread.values)[found])
        return [fen for fen in self._fens_or_blanks(np.stack(columns, axis=1)) if fen]

    def index(self, fen: str) -> tuple[int, ...]:
        """The index of a position's men and side to move. It leaves out the Duck and any en passant right."""
        return tuple(self.indices([fen])[0].tolist())

    def indices(self, fens: Iterable[str]) -> NDArray[np.intp]:
        """The same for many, a row each."""
        texts = c_strings(list(fens))
        flat = np.empty(len(texts), np.int64)
        self._tables._handle.call("indices", byref(self._grid), texts, c_size_t(len(texts)), flat.ctypes)
        return np.stack(np.unravel_index(flat, self.shape), axis=1)

    def _fens_or_blanks(self, rows: NDArray[Any]) -> list[str]:
        flat = np.ravel_multi_index(tuple(rows.T.astype(int)), self.shape)
        return [fen.decode() for fen in self._read("fens", flat, np.dtype(f"S{FEN_BYTES}")).tolist()]

    def _read(self, what: str, flat_indices: ArrayLike, kind: np.dtype[Any]) -> NDArray[Any]:
        indices = np.ascontiguousarray(flat_indices, np.uint64)
        items = np.empty(len(indices), kind)
        self._tables._handle.call(what, byref(self._grid), indices.ctypes, c_size_t(len(indices)), items.ctypes)
        return items
