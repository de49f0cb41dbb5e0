# Installs schedbook if it is missing. Every package that is already here stays as it is.
import importlib.metadata
import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

LIBRARY = ""  # What pip should install: a git address, a wheel or the folder of a clone.
NEEDS = (
    "cloudpickle joblib matplotlib networkx numba numpy pandas platformdirs scipy sympy tqdm "
    "z3-solver"
)

if importlib.util.find_spec("schedbook") is None:
    if not LIBRARY:
        raise SystemExit("schedbook is missing. Set LIBRARY in this cell to your copy of it.")
    pip = [sys.executable, "-m", "pip", "install", "--quiet"]
    modules = {name: name.removesuffix("-solver") for name in NEEDS.split()}
    if missing := [name for name in modules if importlib.util.find_spec(modules[name]) is None]:
        names = {item.name for item in importlib.metadata.distributions() if item.name}
        with tempfile.TemporaryDirectory() as folder:
            pins = Path(folder, "pins.txt")
            pins.write_text("\n".join(f"{n}==={importlib.metadata.version(n)}" for n in names))
            subprocess.run([*pip, "--constraint", pins, *missing], check=True)
    subprocess.run([*pip, "--no-deps", LIBRARY], check=True)
    importlib.invalidate_caches()
