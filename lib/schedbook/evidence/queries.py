"""A step of a proof, put to the solver Z3 for all sizes at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from schedbook._core import inputs
from schedbook.evidence.findings import Finding

# Only for the rare search that does not count its own steps. `effort` is the limit that matters.
_LAST_RESORT_MS = 120_000


@dataclass(frozen=True)
class Query(Finding):
    """What the solver found. If the step fails, `counterexample` has each variable's value.

    The values are ints, bools and Fractions, or floats where they are irrational.
    """

    counterexample: dict[str, Any] = field(default_factory=dict)


def solver(
    premises: Mapping[str, Any], conclusion: Any, *, without: str = "", effort: int = 5_000_000
) -> Query:
    """Judge whether named `premises` imply a `conclusion`. Each is a Z3 formula or a list of them.

    It passes if the premises can be met and Z3 shows that no values meet them and break the
    conclusion. A control goes `without` one premise, or replaces one by a weaker. The outcome is
    inconclusive if Z3 gives up, or takes more than `effort` of its own steps, which do not depend
    on how busy the machine is.

    >>> import z3
    >>> n = z3.Int("n")
    >>> premises = {"n is a count": n >= 0, "n is not 0": n != 0}
    >>> solver(premises, 2 * n > n).outcome
    'pass'
    >>> solver(premises, 2 * n > n, without="n is not 0").counterexample
    {'n': 0}
    """
    import z3  # Most notebooks never need it.

    if not isinstance(premises, Mapping):
        raise TypeError(
            'premises must be a dict of names and formulas, as {"n is a count": n >= 0}'
        )
    if without:
        inputs.one_of("without", without, premises)
    kept = {name: _formula(name, given) for name, given in premises.items() if name != without}
    denial, effort = (
        z3.Not(_formula("conclusion", conclusion)),
        inputs.count("effort", effort, least=1),
    )
    opening = f"Premises: {'; '.join(kept) or 'none'}." + f" Dropped: {without}." * bool(without)
    values: dict[str, Any] = {"premises": list(kept), "solver": f"Z3 {z3.get_version_string()}"}

    answer, found = _search([*kept.values(), denial], effort)
    if answer == "sat":
        values["counterexample"] = {name: str(value) for name, value in found.items()}
        summary = f"{opening} Z3 finds a counterexample: {_in_words(found)}."
        return Query("solver", "fail", summary, values, found)
    if answer == "unsat":
        answer, found = _search(list(kept.values()), effort)
    if answer == "sat":
        values["example"] = {name: str(value) for name, value in found.items()}
        met = f" They can be met: {_in_words(found)}." * bool(found)
        return Query("solver", "pass", f"{opening}{met} Z3 shows that the step follows.", values)
    why = "They contradict each other." if answer == "unsat" else "Z3 could not decide."
    return Query("solver", "inconclusive", f"{opening} {why}", values)


def _formula(name: str, given: Any) -> Any:
    import z3

    pieces = given if isinstance(given, list | tuple) else [given]
    if not any(map(z3.is_bool, pieces)):
        raise TypeError(f'"{name}" is {given!r}, but must be a Z3 formula or a list of them')
    return z3.And(*pieces)


def _search(formulas: list[Any], effort: int) -> tuple[str, dict[str, Any]]:
    """Say "sat", with values that meet all the formulas, or "unsat" or "unknown"."""
    import z3

    # Z3's default solver changes its method by the clock. These two count steps.
    for method in ("smt", "qfnra-nlsat"):
        context = z3.Context()  # In a shared one, earlier queries would steer this search.
        query = z3.And(*formulas).translate(context)
        search = z3.Tactic(method, context).solver()
        search.set(rlimit=effort, timeout=_LAST_RESORT_MS)
        search.add(query)
        if (answer := str(search.check())) == "sat":
            return answer, _values(search.model(), query)
        if answer == "unsat":
            break
    return answer, {}


def _values(model: Any, query: Any) -> dict[str, Any]:
    """The value of every variable in the query, even one that the model leaves free."""
    import z3

    found, seen, waiting = {}, set(), [query]
    while waiting:
        if (term := waiting.pop()).get_id() not in seen:
            seen.add(term.get_id())
            waiting += term.children()
            if z3.is_app_of(term, z3.Z3_OP_UNINTERPRETED):
                value = model[term.decl()] if term.num_args() else model.eval(term, True)
                found[term.decl().name()] = _as_python(value)
    return dict(sorted(found.items()))


def _as_python(value: Any) -> Any:
    import z3

    if z3.is_algebraic_value(value):
        return float(value.approx(20).as_fraction())
    if z3.is_int_value(value):
        return value.as_long()
    if z3.is_rational_value(value):
        return value.as_fraction()
    return z3.is_true(value) if z3.is_bool(value) else str(value)


def _in_words(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())
