"""A hash of Python values that is the same in every process.

The hash of a function in a grid enters the seed, so any change to it changes users' numbers.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from schedbook.runs.parcels import is_installed

_BOOKKEEPING = {"_abc_impl", "__annotate__", "__annotate_func__"}
_DEFINED_IN_PYTHON = 1 << 9  # among a class's flags


class Unknowable(ValueError):
    """There is no telling whether a value is what it was in another run."""


def digest_of(value: object) -> str:
    """Hash a value with all that it holds. The user's functions hold the variables they name."""
    total = hashlib.sha256()
    try:
        _ByContent(SimpleNamespace(write=total.update)).dump(value)
    except Exception as error:  # Pickling runs the objects' own code, which may raise anything.
        raise Unknowable(str(error)) from error
    return total.hexdigest()


class _ByContent(pickle.Pickler):
    """Records content where a pickle would record a name, or an accident of this process."""

    def __init__(self, file: Any) -> None:
        super().__init__(file, protocol=5)
        self._seen: dict[int, tuple[int, object]] = {}

    def persistent_id(self, obj: Any) -> Any:
        if type(obj) is str:  # Equal strings may or may not be one object.
            return obj.encode(errors="surrogatepass")
        if not isinstance(obj, FunctionType | type | ModuleType):
            return _content_of_object(obj)
        if name := _installed_name(obj):
            return ("installed", name)
        if id(obj) in self._seen:
            return ("seen", self._seen[id(obj)][0])
        self._seen[id(obj)] = len(self._seen), obj
        return _content_of_definition(obj)


def _content_of_definition(obj: FunctionType | type | ModuleType) -> tuple[Any, ...]:
    members = {
        name: value
        for name, value in vars(obj).items()
        if (callable(value) or not name.startswith("__")) and name not in _BOOKKEEPING
    }
    if not isinstance(obj, FunctionType):
        return obj.__name__, getattr(obj, "__bases__", ()), members
    held = [cell.cell_contents for cell in obj.__closure__ or ()]
    named = {} if is_installed(obj.__globals__.get("__file__") or "") else _named_by(obj)
    return obj.__name__, obj.__code__, obj.__defaults__, obj.__kwdefaults__, members, held, named


def _named_by(function: FunctionType) -> dict[str, Any]:
    names = sorted(set(_names_in(function.__code__)))
    variables = {name: function.__globals__[name] for name in names if name in function.__globals__}
    imported = {
        f"import {name}": sys.modules[name]
        for name in names
        if name in sys.modules and not _installed_name(sys.modules[name])
    }
    return variables | imported


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _content_of_object(obj: Any) -> Any:
    """What stands for an object, or None if its pickle will do."""
    kind = type(obj)
    if kind in (set, frozenset):
        return kind.__name__, sorted(map(digest_of, obj))
    if kind is CodeType:
        arguments = obj.co_varnames, obj.co_argcount, obj.co_kwonlyargcount
        return obj.co_code, obj.co_exceptiontable, obj.co_consts, obj.co_names, arguments
    if kind is MappingProxyType:
        return kind, dict(obj)
    if kind in (staticmethod, classmethod):
        return kind, obj.__func__
    if kind in (property, cached_property):
        return kind, obj.fget if kind is property else obj.func
    if obj is np.random.mtrand._rand:
        return ("the global stream, which SciPy's distributions hold and a sweep does not use",)
    if kind.__module__.startswith("scipy.stats") and hasattr(obj, "reset_cache"):
        notes = ("_cache", "_methods")  # what it keeps of the questions that it has been asked
        return kind, {name: item for name, item in vars(obj).items() if not name.endswith(notes)}
    if kind.__module__.startswith("numba") and hasattr(obj, "py_func"):
        return kind, obj.py_func
    if kind.__module__ == "functools" and hasattr(obj, "cache_info") and not _installed_name(obj):
        return kind, obj.__wrapped__
    return None


def _installed_name(obj: Any) -> str | None:
    """The name of installed code, for which the versions answer. None for anything else."""
    if isinstance(obj, ModuleType):
        name, file = obj.__name__, vars(obj).get("__file__")
        known = name.partition(".")[0] in {*sys.builtin_module_names, "schedbook"}
        return name if known or (file and is_installed(file)) else None
    name = f"{obj.__module__}.{obj.__qualname__}"
    if isinstance(obj, type) and not obj.__flags__ & _DEFINED_IN_PYTHON:
        return name
    module = sys.modules.get(obj.__module__)
    if not (module and _installed_name(module)):
        return None
    # What a factory made, such as a closure, is not found under its name, and differs by content.
    found: Any = module
    for part in obj.__qualname__.split("."):
        found = getattr(found, part, None)
    return name if found is obj else None
