import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from schedbook.rewards import plain


def run(arrival, size, policy, **options):
    ones = [1] * len(size)
    return plain.replay(arrival, size, ones, ones, policy=policy, decay=1, **options)


def python_alone(code, folder):
    command = [sys.executable, "-I", "-S", "-c", f"import sys; sys.path.append('.'); {code}"]
    return subprocess.run(command, cwd=folder, check=True, text=True, capture_output=True).stdout


def test_the_model_and_the_exact_solvers_need_only_the_standard_library(tmp_path):
    own = [f"rewards/{name}.py" for name in ("plain", "extras", "optimum", "batch", "slotted")]
    for name in (*own, "_core/rules.py", "_core/scalars.py"):
        (tmp_path / "schedbook" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(plain.__file__).parents[1] / name, tmp_path / "schedbook" / name)
    code = "from schedbook.rewards import optimum, plain; "
    code += "print(optimum.slotted_value([(0, 3, 1, 1)], slots=1), "
    code += "plain.replay([0, 1], [3, 1], [1, 5], 1, policy='greedy', decay=1).departure == [4, 2])"
    assert python_alone(code, tmp_path) == "3 True\n"


def test_fractions_stay_exact():
    outcome = run([0, 0, Fraction(1, 7)], [Fraction(1, 3)] * 3, plain.ps)
    assert outcome.departure == [Fraction(13, 14), Fraction(13, 14), 1]


def test_a_rule_is_read_again_at_every_choice():
    assert run([0, 1, 2], [2, 3, 1], lambda attained: attained).departure == [6, 5, 3]


def test_the_queue_shrinks_between_one_drop_and_the_next():
    outcome = run([0] * 4, [1] * 4, lambda queue_length: "drop" if queue_length > 2 else 0)
    assert (outcome.departure, outcome.served) == ([0, 0, 2, 1], [False, False, True, True])
    assert outcome.reward[:2] == [0, 0]


def test_waiting_idles_the_server_and_still_ends():
    outcome = run([0, 5], [1, 1], lambda queue_length: "wait" if queue_length < 2 else 0)
    assert (outcome.departure, outcome.served) == ([float("inf"), 6], [False, True])


def test_jobs_that_have_left_are_not_asked_about():
    asked = []
    run(range(0, 200, 2), [1] * 100, lambda now: asked.append(now) or 0)
    assert asked == list(range(0, 200, 2))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"size": [float("nan")]}, r"size\[0\] is nan"),
        ({"policy": "srpt"}, "policy is 'srpt'"),
        ({"policy": lambda: None}, "`return` missing.* position=0"),
        ({"policy": lambda: float("nan")}, "returned NaN"),
        ({"policy": lambda: next(iter(()))}, "StopIteration.* position=0"),
        ({"preemptive": "no"}, "preemptive is 'no'"),
        ({"policy": "ps", "preemptive": False}, "without preemption"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        run(**{"arrival": [0], "size": [1], "policy": "fifo"} | change)
