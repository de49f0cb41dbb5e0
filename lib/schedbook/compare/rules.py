"""Users' rules in a comparison: the names of their rows, and what they may not fairly see."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from schedbook._core.rules import Asker, Rule, name_of

Policy = str | Rule
Own = Policy | Sequence[Policy] | Mapping[str, Policy] | None


def with_own(names: Iterable[str], policy: Own) -> dict[str, Any]:
    """The book's policies, and then the user's, each under a name that no other has.

    >>> list(with_own(["ste"], abs)), list(with_own(["ste"], [abs, abs, "ste"]))
    (['ste', 'own'], ['ste', 'abs', 'abs (2)', 'ste (2)'])
    """
    named: Iterable[tuple[Any, Any]]
    if callable(policy) or not isinstance(policy, Collection) or isinstance(policy, str):
        named = [] if policy is None else [("own", policy)]
    elif isinstance(policy, Mapping):
        named = policy.items()
    else:
        named = [(rule if isinstance(rule, str) else name_of(rule), rule) for rule in policy]
    rows: dict[str, Any] = {name: name for name in names}
    for name, rule in named:
        if not (callable(rule) or isinstance(rule, str)):
            raise ValueError(f"policy holds {rule!r}, which is neither a name nor a callable")
        name = "own" if name == "<lambda>" else str(name)
        numbered = itertools.chain([name], (f"{name} ({k})" for k in itertools.count(2)))
        rows[next(free for free in numbered if free not in rows)] = rule
    return rows


def is_own(policy: Policy, built_in: Mapping[str, Rule]) -> bool:
    """Say whether a policy is a user's rule, and not one of the book's or a name."""
    return callable(policy) and not any(policy is rule for rule in built_in.values())


def clairvoyant(
    policies: Mapping[str, Policy], visible: Collection[str], hidden: str
) -> Iterator[str]:
    """A note for each rule that looks at what the theorem hides from it."""
    for name, rule in policies.items():
        if callable(rule) and hidden in Asker(rule, visible).wants:
            yield f"{name} sees each {hidden}, so the theorem does not cover it, and it may win."
