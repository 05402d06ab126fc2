"""What h5py, xarray, ncdump and a NeXus viewer make of a table file."""

import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray

SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]


@pytest.mark.parametrize("material, rules, dims", [
    ("KvK", "duck", "side king_pair"),
    ("KRvK", "orthodox", "side king_pair wR"),
    ("KPvK", "duck", "side wP king_pair"),
    ("KNNvK", "orthodox", "side king_pair wN wN2"),
    ("KRvKN", "duck", "side king_pair wR bN"),
])
def test_xarray_names_every_axis_and_square(built, material, rules, dims):
    with xarray.open_dataset(built(material, rules), engine="h5netcdf") as table:
        assert table.score.dims == tuple(dims.split())
        assert list(table.side.values) == ["w", "b"]
        for man in set(table.score.dims) - {"side", "king_pair"}:
            assert list(table[man].values) == (SQUARES[8:56] if man == "wP" else SQUARES)
        kings = np.stack([table.score.wK, table.score.bK], axis=1)
        assert (kings == np.array(SQUARES)[table.king_pairs]).all()
        assert all(variable.attrs["long_name"] for variable in table.variables.values())
        assert ("illegal" in table.score.attrs["codes"]) == (rules == "orthodox")


def test_labels_lead_to_the_right_entry(built):
    with xarray.open_dataset(built("KRvK", "orthodox"), engine="h5netcdf") as table:
        score = table.score.set_index(king_pair=["wK", "bK"])
        assert score.sel(side="b", wK="c1", bK="a1", wR="a8") == 3  # checkmate: a loss in 0


def test_ncdump_prints_the_whole_file(built):
    text = subprocess.run(["ncdump", built("KRvK")], capture_output=True, text=True, check=True).stdout
    assert "ubyte gap(side, king_pair, wR)" in text
    assert 'wR = "a1", "b1"' in text
    assert "phony" not in text


def test_hdf5_finds_each_scale_attached(built):
    with h5py.File(built("KPvK")) as file:
        for name in ("score", "gap", "square", "king_pairs", "wins_by_plies", "losses_by_plies", "chunk_checksums"):
            for number, dimension in enumerate(file[name].dims):
                assert h5py.h5ds.is_attached(file[name].id, dimension[0].id, number)
                assert len(dimension[0]) == file[name].shape[number]


def test_the_default_plot_holds_every_decided_position(built):
    with h5py.File(built("KRvK")) as file:
        plot = file[file.attrs["default"]]
        assert plot.attrs["NX_class"] == b"NXdata"
        positions, plies = plot[plot.attrs["signal"]][:], plot[plot.attrs["axes"]][:]
        assert positions.sum() == file.attrs["wins"].sum() + file.attrs["losses"].sum()
        assert (positions * plies).sum() == file.attrs["sum_score"].sum()


def test_labels_are_only_added(built):
    with h5py.File(Path(__file__).parents[1] / "data/format-1/duck/KRvK.h5") as old, h5py.File(built("KRvK")) as new:
        assert set(old.attrs) < set(new.attrs)
        for name, dataset in old.items():
            assert (new[name].dtype, new[name].shape) == (dataset.dtype, dataset.shape), name
        assert new.attrs["checksum"] == b"b9d4533f50f80f2b"  # as ducktb 1.0 builds it
