"""Packing an experiment for another process, and telling the user's code from installed code."""

import os
import pickle
import sys
import sysconfig
from contextlib import suppress
from types import ModuleType

import cloudpickle

from schedbook._core.source import PACKAGE

_INSTALLED = (f"{sysconfig.get_path('stdlib')}{os.sep}", f"{PACKAGE}{os.sep}")


def is_installed(file: str) -> bool:
    return file.startswith(_INSTALLED) or "site-packages" in file or "dist-packages" in file


def own_modules() -> dict[str, str]:
    """The file of each of the user's modules that is loaded, by the module's name."""
    loaded = (item for item in sys.modules.copy().items() if type(item[1]) is ModuleType)
    files = {name: vars(module).get("__file__") or "" for name, module in loaded}
    return {name: file for name, file in files.items() if file and not is_installed(file)}


def pack(work: object) -> bytes:
    """Pickle work with the user's modules as they are here: a worker's may be older or newer."""
    names = own_modules().keys() - cloudpickle.list_registry_pickle_by_value()
    own = [sys.modules[name] for name in names if sys.modules[name].__name__ == name]
    try:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        with suppress(TypeError, pickle.PicklingError):
            return cloudpickle.dumps(work)
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
    # A module that holds a lock or an open file cannot travel, so the worker must import it.
    return cloudpickle.dumps(work)
