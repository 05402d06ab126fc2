"""libducktb's calls and errors, as ducktb.h and ducktb_arrays.h declare them."""

import ctypes
import os
import weakref
from ctypes import c_char, c_char_p, c_int, c_size_t, c_uint64
from typing import Sequence


class Error(Exception):
    """Any failure of ducktb."""


class BadInput(Error, ValueError):
    """A position, material, folder or option is wrong."""


class MissingTable(Error, FileNotFoundError):
    """No folder has a table that the answer needs."""


class BadTable(Error):
    """A file is damaged, foreign, too new, or built from other tables."""


class Options(ctypes.Structure):
    _fields_ = [("rules", c_int), ("metric", c_int), ("cache_bytes", c_size_t)]


class Answer(ctypes.Structure):
    _fields_ = [("result", c_int), ("plies", c_int), ("uci", c_char * 12)]


class Grid(ctypes.Structure):
    _fields_ = [("men", c_char * 8), ("material", c_char * 16), ("checksum", c_uint64)]


RULES = ("duck", "orthodox")
METRICS = ("dtm", "dtc", "dtz", "wdl")
RESULTS = ("draw", "win", "loss")  # by ducktb_score's result, of which -1 is a loss
ENTRY_FIELDS = ("result", "plies", "second_result", "second_plies", "square")
FEN_BYTES = 64
NO_SQUARE = 64
_ERRORS = {1: BadInput, 2: BadInput, 3: MissingTable, 4: BadTable, 6: MemoryError}

_library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libducktb.so"))
_library.ducktb_last_error.restype = c_char_p
_library.ducktb_version.restype = c_char_p
_library.ducktb_close.restype = None


def library_version() -> str:
    return os.fsdecode(_library.ducktb_version())


def _check(status: int) -> None:
    if status != 0:
        raise _ERRORS.get(status, Error)(os.fsdecode(_library.ducktb_last_error()))


def c_string(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise BadInput(f"{text[:80]!r} holds a zero byte; if it comes from a UTF-16 file, read it as such")
    return os.fsencode(text)


def c_strings(texts: Sequence[str]) -> "ctypes.Array[c_char_p]":
    return (c_char_p * len(texts))(*map(c_string, texts))


class Handle:
    """Open tables, which are closed when nothing refers to them any more."""

    def __init__(self, folders: Sequence[str], options: Options) -> None:
        self._pointer = ctypes.c_void_p()
        _check(_library.ducktb_open(c_strings(folders), c_size_t(len(folders)), ctypes.byref(options),
                                    ctypes.byref(self._pointer)))
        # At exit another thread may still be probing.
        weakref.finalize(self, _library.ducktb_close, self._pointer).atexit = False

    def call(self, name: str, *arguments: object) -> None:
        _check(getattr(_library, f"ducktb_array_{name}")(self._pointer, *arguments))
