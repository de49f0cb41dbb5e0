"""Fresh numbers for an exercise, and their answer. Only the code that they need is run."""

import contextlib
import io
import itertools
import re
import sys
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from schedbook.evidence.answers import STUDENTS_TOLERANCE, as_numbers, is_right
from schedbook_tools import slices
from schedbook_tools.course.exercises import Exercise

_TRIES = 30
_IMPORTS = {
    "np.array(": "import numpy as np",
    "pd.DataFrame(": "import pandas as pd",
    "Fraction(": "from fractions import Fraction",
}


class Variant(NamedTuple):
    """`numbers` is code that sets them. A written exercise has no `answer` and no `tolerance`."""

    seed: int
    numbers: str
    answer: Any = None
    tolerance: float | None = None


class Disagreement(ValueError):
    """On some numbers, an exercise's solution fails its own self-check."""


class Variants:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self._marked = exercise.solution + exercise.check if exercise.check else ""
        wanted = slices.free_names(exercise.numbers + self._marked) | {"exercise_seed"}
        self._namespace: dict[str, Any] = {"__name__": "__main__"}
        self._run(slices.needed(exercise.before, wanted), self._namespace)

    @cached_property
    def public(self) -> Variant:
        """The variant that the page itself shows."""
        return self.at(self._namespace.get("exercise_seed", 0))

    def at(self, seed: int) -> Variant:
        calls: list[tuple[Any, Any, float]] = []

        def record(answer: Any, expected: Any, *, tolerance: float = 1e-9) -> None:
            calls.append((as_numbers(answer), as_numbers(expected), tolerance))

        namespace = self._namespace | {"exercise_seed": seed, "self_check": record}
        self._run(self.exercise.numbers, namespace)
        numbers = _as_code({name: namespace[name] for name in self._given})
        if not self._marked:
            return Variant(seed, numbers)
        self._run(self._marked, namespace)
        if len(calls) != 1:
            raise ValueError(f"{self.exercise.label}: it must call self_check exactly once")
        [(answer, expected, tolerance)] = calls
        if not agree(answer, expected, tolerance):
            raise Disagreement(f"{self.exercise.label}: the solution fails with seed {seed}")
        return Variant(seed, numbers, expected.tolist(), max(tolerance, STUDENTS_TOLERANCE))

    def is_fresh(self, variant: Variant) -> bool:
        """Whether neither the numbers nor the answer can be copied from the site."""
        public = self.public
        if public.tolerance is None:
            return variant.numbers != public.numbers or not public.numbers
        return not agree(public.answer, variant.answer, public.tolerance)

    def fresh(self, seeds: Iterable[int]) -> Variant:
        """The first fresh variant on which the solution and its check agree."""
        for seed in itertools.islice(seeds, _TRIES):
            with contextlib.suppress(Disagreement):
                if self.is_fresh(variant := self.at(seed)):
                    return variant
        raise ValueError(f"{self.exercise.label}: no seed of {_TRIES} gave it fresh numbers")

    def set_up(self) -> str:
        """The page's code that the statement names, or that the solution relies on."""
        exercise = self.exercise
        spans = re.findall(r"(?<!`)`([^`\n]+)`", exercise.statement)
        named = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*\b(?! *=)", " ".join(spans)))
        own = {*self._given, *slices.bound_names(exercise.numbers + exercise.solution), "answer"}
        relied_on = slices.free_names(exercise.solution) - {*self._given}
        return slices.needed(exercise.before, (named - own) | relied_on)

    @cached_property
    def _given(self) -> list[str]:
        names = [name for name in slices.bound_names(self.exercise.numbers) if name != "rng"]
        return names + ["exercise_seed"] * ("exercise_seed" in self.exercise.solution)

    def _run(self, code: str, namespace: dict[str, Any]) -> None:
        sys.path.append(folder := str(self.exercise.folder))  # for a module beside the notebook
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(slices.as_python(code), namespace)
        except Exception as error:
            raise ValueError(f"{self.exercise.label}: its code raised {error!r}") from error
        finally:
            sys.path.remove(folder)


def agree(given: Any, wanted: Any, tolerance: float) -> bool:
    pairs = zip(np.ravel(given).tolist(), np.ravel(wanted).tolist(), strict=True)
    return np.shape(given) == np.shape(wanted) and all(is_right(*p, tolerance) for p in pairs)


def _as_code(values: dict[str, Any]) -> str:
    """Written out, the numbers can be read unrun, and do not depend on NumPy's version."""
    code = "\n".join(f"{name} = {_literal(value)}" for name, value in values.items())
    imports = [line for sign, line in _IMPORTS.items() if sign in code]
    return "\n\n".join(filter(None, ["\n".join(imports), code]))


def _literal(value: Any) -> str:
    match value:
        case np.generic():
            return _literal(value.item())
        case np.ndarray():
            return f"np.array({_literal(value.tolist())})"
        case pd.DataFrame():
            return f"pd.DataFrame({_literal(value.to_dict('list'))})"
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case tuple():
            return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
        case dict():
            return f"{{{', '.join(f'{_literal(k)}: {_literal(v)}' for k, v in value.items())}}}"
        case int() | float() | str() | Fraction():
            return repr(value)
    raise ValueError(f"an exercise's numbers must be plain values, and {value!r} is not")
