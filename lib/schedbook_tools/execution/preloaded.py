"""What a forked kernel finds already done. Only the fork server imports this."""

import gc
import os
from importlib import import_module

_SLOW = """ipykernel.kernelapp ipykernel.debugger networkx scipy.fft scipy.stats sympy.physics.units
z3 schedbook.balancing schedbook.deadlines schedbook.mapreduce schedbook.rewards schedbook.runs"""

# These four ask on import where they are running, and are not in a build's notebook yet.
os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
os.environ["TQDM_DISABLE"] = "1"
os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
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
