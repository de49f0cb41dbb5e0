import math
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from schedbook._core.keys import as_floats
from schedbook._core.rules import Asker

JOBS = {"arrival": [0.0, 1.0, 4.0], "rate": [2.0, 0.0, 1.0]}


def keys_from(rule, jobs):
    return Asker(rule, jobs).about_all(jobs)


def test_a_rule_gets_what_it_names_in_any_order():
    assert keys_from(lambda rate, arrival: 10 * rate + arrival, JOBS) == [20, 1, 14]


def test_a_rule_may_branch_and_return_integers():
    def fast_first(rate):
        return 0 if rate > 1 else 1

    assert keys_from(fast_first, JOBS) == [0, 1, 1]


def test_a_rule_may_return_a_truth_value():
    assert keys_from(lambda rate: rate > 1, JOBS) == [1, 0, 0]


def unfinished(rate):
    raise NotImplementedError("to do")


def test_a_changed_outer_variable_is_seen():
    def rule(arrival):
        return weight * arrival

    weight = 1.0
    assert keys_from(rule, JOBS) == [0, 1, 4]
    weight = -1.0
    assert keys_from(rule, JOBS) == [0, -1, -4]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda size: size, "asks for 'size', but may see only: arrival, rate"),
        (lambda rate: 1 / rate, "raised ZeroDivisionError.* for the job with arrival=1.0, rate=0"),
        (lambda arrival: math.nan if arrival > 2 else 0.0, "returned NaN .* arrival=4"),
        (lambda arrival: [arrival], "must return a number"),
        (lambda arrival: None, "is its `return` missing"),
        (unfinished, r"policy unfinished raised NotImplementedError\('to do'\)"),
        (7, "must be a name, or a callable"),
        (lambda *facts: 0, "asks for nothing by name"),
        (lambda rate: math.log(rate), "raised ValueError.* rate=0"),
        (lambda: next(iter([])), "raised StopIteration.* arrival=0"),
        (lambda rate: (1, math.nan), "returned NaN"),
        (lambda rate: rate or (1, 2), "tuples always or never.* rate=0"),
        (lambda rate: math.sqrt(rate - 1), "raised ValueError.* rate=0"),
    ],
)
def test_a_bad_rule_is_explained(rule, message):
    with pytest.raises(ValueError, match=message):
        keys_from(rule, JOBS)
    with pytest.raises(ValueError, match=message):
        ask = Asker(rule, JOBS)
        for row in zip(*JOBS.values(), strict=True):
            ask(dict(zip(JOBS, row, strict=True)))


def scaled(weight, arrival):
    return weight * arrival


class Scaled:
    def __call__(self, arrival):
        return self.twice(arrival)

    def twice(self, arrival):
        return 2 * arrival


@pytest.mark.parametrize(
    "rule",
    [
        lambda arrival: scaled(2, arrival),
        lambda weight=2, arrival=None: weight * arrival,
        lambda weight=2, arrival=None, /: weight * arrival,
        lambda *, arrival: {0: 0, 1: 2, 4: 8}[arrival],
        partial(scaled, 2),
        partial(lambda arrival, rate: rate * arrival, rate=2),
        Scaled(),
        Scaled().twice,
    ],
)
def test_any_callable_is_a_rule(rule):
    assert keys_from(rule, JOBS) == [0, 2, 8]
    assert Asker(rule, JOBS)({"arrival": 4}) == 8


SETTINGS = SimpleNamespace(weight=1)


def test_an_edited_attribute_is_seen_inside_a_comprehension(monkeypatch):
    def rule(arrival):
        return sum([SETTINGS.weight * arrival for _ in range(1)])

    assert keys_from(rule, JOBS) == [0, 1, 4]
    monkeypatch.setattr(SETTINGS, "weight", -1)
    assert keys_from(rule, JOBS) == [0, -1, -4]


@pytest.mark.parametrize("whole", [int, np.int64])
def test_whole_keys_that_floats_cannot_tell_apart_keep_their_order(whole):
    keys = keys_from(lambda rate: whole(2**60 + int(rate)), JOBS)
    assert as_floats(keys).argsort().tolist() == [1, 2, 0]


def test_a_rule_may_answer_only_with_the_words_of_its_model():
    def rule(rate):
        return rate or "drop"

    assert Asker(rule, JOBS, ["drop"]).about_all(JOBS) == [2, "drop", 1]
    with pytest.raises(ValueError, match="numbers or 'wait', but returned 'drop'"):
        Asker(rule, JOBS, ["wait"]).about_all(JOBS)
