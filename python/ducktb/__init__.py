"""Exact endgame tables for Duck Chess and fairy chess. ducktb's docs/research.md is the manual.

>>> import ducktb
>>> ducktb.open("tables").probe("8/8/8/8/8/2k5/*7/KR6 w").plies
47
"""

from ._library import BadInput, BadTable, Error, MissingTable, library_version
from .boards import board
from .tables import Probe, Probes, Tables, open

__all__ = ["BadInput", "BadTable", "Error", "MissingTable", "Probe", "Probes", "Tables", "board", "open"]
__version__ = library_version()
