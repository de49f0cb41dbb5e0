"""The IPython extension with which a build learns which of the author's files a notebook reads."""

import atexit
import gc
import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from schedbook.runs import user_files

REPORT, FOLDER = "SCHEDBOOK_FILES_READ", "SCHEDBOOK_NOTEBOOK_FOLDER"

_for_life = ExitStack()


def load_ipython_extension(shell: Any) -> None:
    report = Path(os.environ.pop(REPORT))
    if folder := os.environ.pop(FOLDER):
        sys.path.append(folder)  # As in JupyterLab, a module beside the notebook can be imported.
    gc.set_threshold(100_000)  # Imports make many objects, which the default would keep scanning.
    atexit.register(gc.freeze)  # Nor need a kernel scan them as it exits.
    _for_life.enter_context(user_files.watching())
    shell.events.register("post_execute", lambda: report.write_text(json.dumps(user_files.read)))
