"""Squares by name, and arrays as boards."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._library import BadInput

if TYPE_CHECKING:
    from xarray import DataArray

SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]


def board(array: DataArray, man: str | None = None) -> DataArray:
    """Splits a man's axis, by default the last, into `rank` and `file`, so that .plot() draws a board."""
    axis = man or str(array.dims[-1])
    squares = list(array[axis].values)
    if not set(squares) <= set(SQUARES):
        raise BadInput(f"the axis {axis} is not a man's; name one, as in board(array, 'bK')")
    split = array.assign_coords(rank=(axis, [name[1] for name in squares]), file=(axis, [name[0] for name in squares]))
    return split.set_index({axis: ["rank", "file"]}).unstack(axis)
