"""Compiled kernels on disk. A cache that is missing, damaged or unwritable costs only time.

Numba's own cache misses a changed callee and trusts a damaged file. So Numba gets a folder that
is this process's alone, and between processes that folder is kept as a zip, which has checksums.
"""

import atexit
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numba
import numpy as np
from platformdirs import user_cache_path

from schedbook._core.source import edited_since_import, files_behind, fingerprint


class MachineCode:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._sources = files_behind([function.__module__])
        versions = f"{sys.implementation.cache_tag}-{numba.__version__}-{np.__version__}"
        name = f"{function.__module__}.{function.__name__}-{fingerprint(self._sources)}"
        self._archive = user_cache_path("schedbook") / "kernels" / versions / name
        self._folder = Path(mkdtemp(prefix="schedbook-"))
        atexit.register(shutil.rmtree, self._folder, ignore_errors=True)
        if not edited_since_import(self._sources):
            try:
                shutil.unpack_archive(f"{self._archive}.zip", self._folder)
            except Exception:  # Damage to a zip can raise almost anything.
                shutil.rmtree(self._folder)
                self._folder.mkdir(mode=0o700)
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(self._folder)
        try:
            self._dispatcher: Any = numba.njit(function, cache=True)
        finally:
            config.CACHE_DIR = usual
        self._packed = 0

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        try:
            result = self._dispatcher(*arguments, **named)
        except SystemError as error:
            # Numba reports Ctrl-C as a chain of SystemErrors.
            cause: BaseException | None = error
            while isinstance(cause, SystemError):
                cause = cause.__cause__
            if isinstance(cause, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise
        if (compilations := len(self._dispatcher.stats.cache_misses)) > self._packed:
            self._packed = compilations
            if not edited_since_import(self._sources):
                with suppress(OSError):
                    shutil.make_archive(str(self._archive), "zip", self._folder)
        return result
