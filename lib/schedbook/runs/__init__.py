"""Seeds and sweeps: how every experiment in the book is run."""

from schedbook.runs.seeds import generator
from schedbook.runs.sweeps import sweep

__all__ = ["generator", "sweep"]
