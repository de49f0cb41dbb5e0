"""What a forked kernel finds imported. The models are not, so it always reads today's files."""

import gc
import os
from importlib import import_module

_SLOW = "ipykernel.kernelapp joblib matplotlib.figure networkx scipy.fft scipy.stats sympy z3"

# Matplotlib and pandas ask on import whether they are in a notebook, and are not in one yet.
os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
import_module("pandas").set_option("display.max_columns", 20)
for name in _SLOW.split():
    import_module(name)
import_module("numba").njit(lambda: 0)()  # Most of Numba loads at the first call.
gc.freeze()
