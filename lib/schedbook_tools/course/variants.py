"""Fresh numbers for an exercise, and their answer. Only the code that they need is run."""

import contextlib
import hashlib
import io
import itertools
import re
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from schedbook.evidence.answers import STUDENTS_TOLERANCE, as_numbers, is_right, leeway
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

    def at(self, seed: int, numbers: str = "") -> Variant:
        """The variant of this seed, or of the `numbers` that an earlier one had."""
        calls: list[tuple[Any, Any, float]] = []

        def record(answer: Any, expected: Any, *, tolerance: float = 1e-9) -> None:
            calls.append((as_numbers(answer), as_numbers(expected), tolerance))

        namespace = self._namespace | {"exercise_seed": seed, "self_check": record}
        self._run(f"{self.exercise.numbers}\n{numbers}", namespace)
        if not self._marked:
            # An exploration may need a seed, but not the one that drew the page's other numbers.
            namespace["exercise_seed"] = int(hashlib.sha256(b"%d" % seed).hexdigest()[:8], 16)
        numbers = _as_code({name: namespace[name] for name in self._given})
        if not self._marked:
            return Variant(numbers)
        self._run(self._marked, namespace)
        if len(calls) != 1:
            raise ValueError(f"{self.exercise.label}: it must call self_check exactly once")
        [(answer, expected, tolerance)] = calls
        if not _agree(answer, expected, tolerance):
            raise Disagreement(f"{self.exercise.label}: the solution fails with seed {seed}")
        return Variant(numbers, expected.tolist(), max(tolerance, STUDENTS_TOLERANCE))

    def differs(self, numbers: str, answer: Any) -> str:
        """How the exercise has changed, if it has, since it gave these numbers this answer."""
        if set(names := slices.bound_names(numbers)) != set(self._given):
            return f"its numbers were {names}, and are {self._given}"
        now = self.at(0, numbers).answer
        same = now is answer if None in (now, answer) else _agree(now, answer, STUDENTS_TOLERANCE)
        return "" if same else f"an answer that was {answer} is now {now}"

    def is_fresh(self, variant: Variant) -> bool:
        """Whether neither the numbers nor the answer can be copied from the site."""
        public = self.public
        if public.tolerance is None:
            return variant.numbers != public.numbers or not public.numbers
        return not _agree(public.answer, variant.answer, public.tolerance)

    def fresh(self, seeds: Iterator[int], classmates: Sequence[Any] = ()) -> Variant:
        """A fresh variant on which the solution and its check agree, and that few others share."""
        for seed in itertools.islice(self._least_shared_first(seeds, classmates), _TRIES):
            with contextlib.suppress(Disagreement):
                variant = self.at(seed)
                if self.is_fresh(variant) and not self._sharing(
                    variant.answer, [self.public.answer]
                ):
                    return variant
        raise ValueError(f"{self.exercise.label}: no seed of {_TRIES} gave it fresh numbers")

    def _least_shared_first(self, seeds: Iterator[int], classmates: Sequence[Any]) -> Iterator[int]:
        """The check may be slow, so the solution alone decides. A large class gets fewer draws."""
        shared = {}
        draws = min(_TRIES, 2000 // len(classmates)) if classmates else 0
        for seed in itertools.islice(seeds, draws):
            namespace = self._namespace | {"exercise_seed": seed}
            self._run(self.exercise.numbers + self.exercise.solution, namespace)
            if count := self._sharing(as_numbers(namespace.get("answer", np.nan)), classmates):
                shared[seed] = count
            else:
                yield seed
        yield from sorted(shared, key=shared.__getitem__)
        yield from seeds

    def _sharing(self, answer: Any, answers: Sequence[Any]) -> int:
        """How many of the `answers` are so near this one that one number passes for both."""
        if (tolerance := self.public.tolerance) is None:
            return 0
        own = np.ravel(answer)
        alike = [a for a in answers if (len(a) if isinstance(a, list) else 1) == own.size]
        others = np.reshape(alike, (-1, own.size))
        reach = leeway(own, tolerance) + leeway(others, tolerance)
        return int((abs(others - own) <= reach).all(axis=1).sum())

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


def hand_in_line(label: str, answer: Any) -> str:
    """The call that records a student's answer, and knows how many numbers it must have."""
    count = f", count={np.size(answer)}" * (np.size(answer) > 1)
    return f'hand_in(answer, "{label}"{count})'


def _agree(given: Any, wanted: Any, tolerance: float) -> bool:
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
