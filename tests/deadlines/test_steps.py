import numpy as np
import pytest

from schedbook.deadlines import Scenario, Workload, couple, erlang_a, large, plain, replay
from schedbook.deadlines.proofs import classical, emulators, horizons, steps
from schedbook.deadlines.proofs.trials import service_given


@pytest.mark.parametrize(
    "answers",
    [
        steps.dispatch_keeps("end", emulators.printed),
        steps.rings_keep("end", together=False, latest_first=False),
        steps.rings_keep("preempt", together=False, latest_first=True),
    ],
)
def test_a_wrong_step_is_noticed(answers):
    assert not all(answers)


@pytest.mark.parametrize("system", ["start", "end"])
def test_a_leader_that_starts_its_least_urgent_is_noticed(system, monkeypatch):
    monkeypatch.setattr(steps, "small", large)
    assert not all(steps.dispatch_keeps(system))


def test_each_list_finds_the_queue_empty():
    overload, rng = Workload(gap=1, service=5, deadline=7), np.random.default_rng(0)
    lists = horizons.separate_lists(overload, 4, customers=14, rng=rng)
    run = replay(*lists, servers=1, policy="ste", system="start")
    assert (run.start - lists.arrival)[run.served].tolist() == [0, 4, 7] * 3


@pytest.mark.parametrize(("rival", "outcome"), [(plain.ldf, "pass"), (plain.ste, "inconclusive")])
def test_a_lead_must_be_seen_at_every_length(rival, outcome):
    """Against itself STE leads by 0 in every run, and such samples decide nothing."""
    pairs = Workload(gap=2, service=1, deadline={0: 0.5, 1: 0.5}, batch=2)
    options = {"rival": rival, "servers": 1, "system": "start", "replications": 20, "seed": 0}
    lead = horizons.lead_of_ste(pairs, [2, 10, 50, 200], **options)
    assert lead.values == pytest.approx(0.25 if rival is plain.ldf else 0, abs=0.02)
    assert horizons.stays_positive(lead).outcome == outcome


def test_emulators_are_judged_on_the_same_rival():
    options = {"paths": 2, "seed": 0, "system": "end", "rival": "idling"}
    right, wrong = (
        horizons.serves_as_many("", [2, 10, 50, 200], pace=pace, **options)
        for pace in (emulators.matched, emulators.printed)
    )
    assert (right.outcome, wrong.outcome) == ("inconclusive", "fail")
    assert right.values["ladder"]["values"] == wrong.values["ladder"]["values"]


def test_service_is_added_up_over_spells():
    scenario = Scenario([(0, 5), (1, 2)], rings=[(4.5, 1)])
    run = couple(scenario, rival=plain.ste, preemptive=True)
    assert service_given(run) == {5: (2.5, True), 3: (2, False)}


def test_the_first_customers_lead_to_erlang_a():
    limit = erlang_a(4, servers=3, mean_deadline=2, system="start")
    assert classical.first_served(3, 4, 3, 2) == pytest.approx(1)
    assert classical.first_served(10**8, 4, 3, 2) == pytest.approx(limit, abs=1e-6)
