"""What a forked kernel finds already done. Only the fork server imports this."""

import gc
import os
from importlib import import_module

_SLOW = """ipykernel.kernelapp networkx scipy.fft scipy.stats sympy z3 schedbook.balancing
schedbook.deadlines schedbook.mapreduce schedbook.rewards schedbook.runs"""

# These three ask on import where they are running, and are not in a build's notebook yet.
os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
os.environ["TQDM_DISABLE"] = "1"
import_module("pandas").set_option("display.max_columns", 20)
for name in _SLOW.split():
    import_module(name)

# Most of Numba loads at its first call, and the fonts at the first figure.
import_module("numba").njit(lambda: 0)()
plots = import_module("schedbook.plots")
with plots.style.styled():
    figure, axes = plots.figure()
    axes.set(xscale="log", xlabel="$n$")
    plots.vector.svg_of(figure)
plots.listings.PythonLexer()
gc.freeze()
