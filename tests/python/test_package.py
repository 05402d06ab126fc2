"""The package ducktb, held against the command line and the files' own statistics."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray

import ducktb

DATA = Path(__file__).parents[1] / "data"
WIN_IN_47 = "8/8/8/8/8/2k5/*7/KR6 w"


@pytest.fixture(scope="module")
def folder(built):
    built("KPvK", "orthodox")
    return built("KPvK").parents[1]


def test_probes_one_position(folder):
    tables = ducktb.open(folder)
    assert tables.probe(WIN_IN_47)[:2] == ("win", 47)
    assert tables.probe("8/8/8/8/8/k7/8/K*6 w")[:2] == ("loss", 2)
    orthodox = ducktb.open(str(folder), rules="orthodox")
    assert orthodox.probe("6k1/8/6K1/8/8/8/8/R7 w") == ("win", 1, "a1a8")
    assert orthodox.probe("R5k1/8/6K1/8/8/8/8/8 b") == ("loss", 0, None)
    assert orthodox.probe("k7/2Q5/1K6/8/8/8/8/8 b") == ("draw", None, None)


def test_one_probe_needs_neither_numpy_nor_xarray(folder):
    script = f"import ducktb, sys; ducktb.open(sys.argv[1]).probe('{WIN_IN_47}'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-B", "-c", script, folder]).returncode == 0


def test_probes_an_array_as_the_command_does(folder, run):
    rows = [line.split("\t") for line in run("find", "KPvK", "KvKR", "--sample", "150", "--format", "tsv").splitlines()]
    rows = np.random.default_rng(1).permutation(rows).reshape(3, 100, 4)
    probes = ducktb.open(folder).probe(rows[..., 0])
    assert (probes.result == rows[..., 1]).all() and (probes.best_move == rows[..., 3]).all()
    assert (np.where(probes.result == "draw", "", probes.plies.astype(str)) == rows[..., 2]).all()
    assert ducktb.open(folder).probe(iter([])).plies.shape == (0,)


@pytest.mark.parametrize("material, rules", [("KPvK", "duck"), ("KvKR", "duck"), ("KvKP", "orthodox")])
def test_the_whole_board_has_the_counts_of_stats(folder, run, material, rules):
    arrays = ducktb.open(folder, rules=rules).table(material).arrays.load()
    lines = run("stats", material, "--rules", rules, "--format", "tsv").splitlines()
    header, *rows = (line.split("\t") for line in lines)
    for stats in (dict(zip(header, row)) for row in rows):
        side = arrays.sel(side=stats["side"])
        counts = [int((side.result == result).sum()) for result in (1, 0, -1)]
        assert counts == [int(stats[name]) for name in ("wins", "draws", "losses")]
        assert (~side["mask"]).sum() == sum(counts)
        assert (side.plies * side.result).sum(dtype=float) == int(stats["sum_score"])
        if rules == "duck":
            assert abs(side.second_plies).sum(dtype=float) == int(stats["sum_second"])
            assert side.square.count() == int(stats["exceptions"])


def test_indices_become_fens_that_show_their_values_and_back(folder):
    tables = ducktb.open(folder)
    table = tables.table("KvKP")
    assert table.dims == ("side", "bP", "bK", "wK")
    indices = np.random.default_rng(2).integers(table.shape, size=(400, 4))
    points = table.arrays.isel({dim: xarray.DataArray(column) for dim, column in zip(table.dims, indices.T)})
    there = ~points["mask"].values
    fens = table.fens(indices[there])
    probes = tables.probe(fens)
    assert (np.where(probes.result == "loss", -1, 1) * probes.plies == points.plies[there]).all()
    assert (table.indices(fens) == indices[there]).all()
    assert table.fens_where(points.plies != 1000) == fens
    assert table.index("4k3/4p3/8/8/8/8/8/K7 b") == (1, 52, 60, 0)
    assert table.fen((1, 52, 60, 0)).split()[1] == "b"


def test_every_kind_of_slice_gives_what_numpy_gives(folder):
    plies = ducktb.open(folder).table("KRvK").plies
    whole = plies.compute()
    for key in [(0, 1, 20, 3), (-1, slice(None, None, -7)), (slice(None), [5, 2], 9, [63, 0, 7]), (0, slice(3, 3))]:
        assert plies[key].identical(whole[key])
    assert plies[:, 3].transpose().identical(whole[:, 3].transpose())
    assert pickle.loads(pickle.dumps(plies[1, 2])).identical(whole[1, 2])
    assert ducktb.board(whole[0, 0, 18]).sel(file="h", rank="2") == whole.sel(side="w", wK="a1", bK="c3", wR="h2")


def test_reads_packed_and_results_files(folder):
    dense = ducktb.open(folder).table("KRvK").arrays.sel(wK="g3")
    assert ducktb.open(DATA / "packed-1").table("KRvK").arrays.sel(wK="g3").identical(dense)
    results = ducktb.open(DATA / "results-1", metric="wdl")
    arrays = results.table("KRvK").arrays.sel(wK="g3")
    assert "plies" not in arrays and arrays.result.equals(dense.result)
    assert (arrays.square.notnull() == (dense.result < dense.second_result)).all()
    assert results.probe(WIN_IN_47)[:2] == ("win", None)


def test_like_men_get_axes_of_their_own(built):
    table = ducktb.open(built("KNNvK", "orthodox").parents[1], rules="orthodox").table("KNNvK")
    assert table.dims == ("side", "wK", "bK", "wN", "wN2")
    assert table.result.sel(side="b", wK="g6", bK="h8", wN=["f6", "f7"], wN2=["f7", "f6"]).sum() == -2


def test_reads_only_what_is_sliced_and_nothing_damaged(folder, tmp_path):
    (tmp_path / "duck").mkdir()
    path = shutil.copy(folder / "duck/KRvK.h5", tmp_path / "duck")
    with h5py.File(path, "r+") as file:
        file["score"][1, 0, 5] ^= 2
    plies = ducktb.open(tmp_path).table("KRvK").plies
    assert plies.sel(side="w").max() == 47
    with pytest.raises(ducktb.BadTable, match="KRvK.h5 is damaged"):
        plies.sel(side="b").max()


def test_h5py_opens_a_file_that_the_package_has_open(folder):
    table = ducktb.open(folder).table("KRvK")
    with h5py.File(folder / "duck/KRvK.h5") as file:
        assert file.attrs["checksum"].decode() == table.arrays.attrs["checksum"]
        assert ducktb.open(folder).probe(WIN_IN_47).plies == file.attrs["longest_win"][0]


def test_the_package_opens_a_file_that_h5py_has_open(folder, tmp_path):
    (tmp_path / "duck").mkdir()
    with h5py.File(shutil.copy(folder / "duck/KvK.h5", tmp_path / "duck")) as file:
        assert ducktb.open(tmp_path).table("KvK").plies.max() == file.attrs["longest_win"][0]


def test_errors_name_their_cause(folder):
    tables = ducktb.open(folder)
    table = tables.table("KRvK")
    for kind, cause, call in [
        (ValueError, "no folder", lambda: ducktb.open(folder / "absent")),
        (ValueError, "one of duck, orthodox", lambda: ducktb.open(folder, rules="chess")),
        (ValueError, "position 1 of the array", lambda: tables.probe([WIN_IN_47, "8/8 w"])),
        (ValueError, "zero byte", lambda: tables.probe(WIN_IN_47 + "\0")),
        (TypeError, "not float", lambda: tables.probe([float("nan")])),
        (ducktb.MissingTable, "KQQQvKQ", lambda: tables.table("KQQQvKQ")),
        (ducktb.MissingTable, "KQQQvKQ", lambda: tables.probe("kq6/8/8/8/8/8/8/KQQQ4 w")),
        (ValueError, "position of KvKR", lambda: table.index("kr6/8/8/8/8/8/8/K7 w")),
        (ValueError, "no position", lambda: table.fen((0, 1, 1, 2))),
        (ValueError, "whole number", lambda: table.fen((0, 1, 64, 2))),
        (ValueError, "coordinate", lambda: table.fens_where(table.plies[0, 0].max("wR") > 0)),
    ]:
        with pytest.raises(kind, match=cause):
            call()
