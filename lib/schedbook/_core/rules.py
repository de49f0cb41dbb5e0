"""Users' rules. A rule is any callable that names, in its parameters, the facts it wants to see.

It answers with a key, and the job with the smallest key is served first. Where the model allows,
it may answer with a word, such as "wait" or "drop". A rule is always called as Python. This file
uses the standard library alone, so that the plain models can run in a browser.
"""

import inspect
import numbers
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import Any, NoReturn

Rule = Callable[..., Any]
Facts = Mapping[str, Any]

_NAMING_A_JOB = ("position", "arrival")


def name_of(rule: Rule) -> str:
    """What to call a rule in a message or a table."""
    while isinstance(rule, partial):
        rule = rule.func
    return getattr(rule, "__name__", type(rule).__name__)


class Asker:
    """Shows a rule the facts that it `wants`, and checks its answer. Any fault names the job.

    An answer is a number, a tuple of numbers or one of `words`.

    >>> ask = Asker(lambda deadline, weight=2: weight * deadline, ["arrival", "deadline"])
    >>> ask.wants, ask({"arrival": 1, "deadline": 5})
    (['deadline'], 10)
    """

    def __init__(
        self,
        rule: Rule,
        visible: Collection[str],
        words: Collection[str] = (),
        role: str = "policy",
    ) -> None:
        self.name, self.words, self._role = name_of(rule), words, role
        try:
            parameters = list(inspect.signature(rule).parameters.values())
        except (TypeError, ValueError):
            raise ValueError(
                f"{role} is {rule!r}, but must be a name, or a callable with named parameters"
            ) from None
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        unknown = [p.name for p in named if p.name not in visible and p.default is p.empty]
        if unknown or (parameters and not named):
            asks = repr(unknown[0]) if unknown else "nothing by name"
            raise ValueError(
                f"{role} {self.name} asks for {asks}, but may see only: {', '.join(visible)}"
            )
        bound = rule.keywords if isinstance(rule, partial) else {}
        self.wants = [p.name for p in named if p.name in visible and p.name not in bound]
        self.defaults = {p.name: p.default for p in named if p.name not in self.wants}
        self._tuples: bool | None = None  # Whether its keys are tuples, once it has given one.
        self._call = _taking_values(rule, parameters, self.wants)
        # An itemgetter is quicker, but gives a tuple only for two names or more.
        self._values: Callable[[Facts], Sequence[Any]] = (
            itemgetter(*self.wants)
            if len(self.wants) > 1
            else lambda facts: [facts[name] for name in self.wants]
        )

    def __call__(self, facts: Facts) -> Any:
        """The rule's answer about one job."""
        try:
            answer = self._call(*self._values(facts))
        except Exception as error:
            self.refuse(facts, f"raised {error!r}", error)
        # The usual answer takes a short cut. Only NaN differs from itself.
        if type(answer) in (int, float) and answer == answer and self._tuples is False:
            return answer
        return self._checked(answer, facts)

    def about_all(self, columns: Mapping[str, Sequence[Any]]) -> list[Any]:
        """The rule's answer about every job, given a list for each fact."""
        jobs = len(next(iter(columns.values())))
        wanted = [columns[name] for name in self.wants]
        answers: list[Any] = []

        def facts(job: int) -> Facts:
            return {name: column[job] for name, column in columns.items()}

        try:
            for values in zip(*wanted, strict=True) if wanted else repeat((), jobs):
                answers.append(self._call(*values))
        except Exception as error:
            self.refuse(facts(len(answers)), f"raised {error!r}", error)
        for job, answer in enumerate(answers):
            if not (type(answer) in (int, float) and answer == answer and self._tuples is False):
                answers[job] = self._checked(answer, facts(job))
        return answers

    def refuse(self, facts: Facts, fault: str, cause: Exception | None = None) -> NoReturn:
        """Raise the error which says what the rule did, and about which job."""
        shown = [name for name in facts if name in _NAMING_A_JOB or name in self.wants]
        job = ", ".join(f"{name}={facts[name]}" for name in shown)
        about = f" for the job with {job}" if job else ""
        raise ValueError(f"{self._role} {self.name} {fault}{about}") from cause

    def _checked(self, answer: Any, facts: Facts) -> Any:
        if isinstance(answer, str) and answer in self.words:
            return answer
        parts = answer if isinstance(answer, tuple) and answer else (answer,)
        # NumPy's numbers would round a large whole number before comparing with it.
        parts = tuple(part.item() if getattr(part, "shape", 1) == () else part for part in parts)
        if not all(isinstance(part, numbers.Real | Decimal) for part in parts):
            choices = " or ".join(["a number", "a tuple of numbers", *map(repr, self.words)])
            hint = " (is its `return` missing?)" if answer is None else ""
            self.refuse(facts, f"must return {choices}, but returned {answer!r}{hint}")
        if any(part != part for part in parts):
            self.refuse(facts, "returned NaN")
        if self._tuples is None:
            self._tuples = isinstance(answer, tuple)
        if self._tuples != isinstance(answer, tuple):
            self.refuse(facts, f"must return tuples always or never, but returned {answer!r}")
        return parts if self._tuples else parts[0]


def _taking_values(rule: Rule, parameters: list[inspect.Parameter], names: list[str]) -> Rule:
    """The rule as a function of the values of `names`, in that order."""
    if [p.name for p in parameters[: len(names)] if p.kind < p.VAR_POSITIONAL] == names:
        return rule
    by_place = {p.name: p.default for p in parameters if p.kind == p.POSITIONAL_ONLY}

    def call(*values: Any) -> Any:
        facts = dict(zip(names, values, strict=True))
        return rule(*[facts.pop(name, default) for name, default in by_place.items()], **facts)

    return call
