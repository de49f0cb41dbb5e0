"""Users' rules on their way to a simulator: naming their rows, and standing between the two."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from schedbook._core.rules import Asker, Rule, guarded, name_of

Policy = str | Rule
Own = Policy | Sequence[Policy] | Mapping[str, Policy] | None
Facts = dict[str, Any]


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


def relayed(
    rule: Rule,
    visible: Collection[str],
    words: Collection[str],
    relay: Callable[[Rule, Facts], Any],
) -> Rule:
    """Return a rule that wants the same facts, and answers ``relay(rule, facts)``.

    Run it inside `first_complaint`.
    """
    ask = guarded(rule, visible, words)

    def go_between(**facts: Any) -> Any:
        try:
            return relay(ask, facts)
        except ValueError as error:
            raise _Complaint(error) from None

    vars(go_between).update(vars(ask))  # The signature.
    go_between.__name__ = ask.__name__
    return go_between


@contextmanager
def first_complaint() -> Iterator[None]:
    """Report a relayed rule's fault with the facts that it saw, and not the simulator's."""
    try:
        yield
    except (ValueError, _Complaint) as error:
        complaint = error if isinstance(error, _Complaint) else error.__cause__
        if not isinstance(complaint, _Complaint):
            raise
        raise complaint.args[0] from complaint.args[0].__cause__


class _Complaint(Exception):
    """Carries a relayed rule's error through the simulator."""
