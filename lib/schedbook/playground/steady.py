"""Holding a rule to its answers, since only one that always gives the same has an exact value."""

import functools
import itertools
from fractions import Fraction
from typing import Any

from schedbook._core.rules import Rule, name_of

_FEWEST_REPEATS = 200


class Steady:
    """A rule with a memory of its answers. Reading it and checking them is left to the model.

    A drawing made later then shows the rule that was judged, even if a value that it reads has
    changed.
    """

    def __init__(self, rule: Rule) -> None:
        functools.update_wrapper(self, rule, updated=())
        self.__name__, self._rule = name_of(rule), rule
        self._bound = rule.keywords if isinstance(rule, functools.partial) else {}
        self._answers: dict[tuple, Any] = {}

    def __call__(self, *values: Any, **named: Any) -> Any:
        question = values, tuple(pair for pair in named.items() if pair[0] not in self._bound)
        if question not in self._answers:
            self._answers[question] = self._ask(*question)
        return self._answers[question]

    def check(self) -> None:
        """Put every question again, and refuse a rule that changes its answer."""
        repeats = max(len(self._answers), _FEWEST_REPEATS)
        for question, answer in itertools.islice(itertools.cycle(self._answers.items()), repeats):
            try:
                again = self._ask(*question)
            except Exception as error:
                again = error
            if again != answer:
                raise ValueError(
                    f"policy {self.__name__} answered {answer!r} and then {again!r} to the same "
                    "facts. A rule that is random, or that remembers, has no exact value. "
                    "Try it in a simulation"
                )

    def _ask(self, values: tuple, named: tuple) -> Any:
        return self._rule(*map(_inexact, values), **{name: _inexact(x) for name, x in named})


def _inexact(fact: Any) -> Any:
    """Floats, as in a simulation: NumPy's functions refuse fractions."""
    return float(fact) if isinstance(fact, Fraction) else fact
