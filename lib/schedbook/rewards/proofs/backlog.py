"""The one transition that the solver's queries on layers need."""

from typing import Any

import z3


def left_after(work: Any, span: Any) -> Any:
    """The work that is left when it has had the whole server for `span`, with no arrival."""
    return z3.If(work > span, work - span, 0)
