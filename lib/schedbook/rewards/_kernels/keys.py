"""The built-in rules as keys. The smallest key is served first, and ties go to the newer job."""

import numpy as np

from schedbook._core.inputs import Floats


def priority_keys(
    policy: str, arrival: Floats, reward: Floats, rate: Floats, decay: Floats
) -> tuple[Floats, Floats]:
    """Return each job's key on arrival, and how fast the key rises with the job's age.

    The jobs are in order of arrival. The second array is empty when keys are fixed.
    """
    fixed = np.empty(0)
    if policy == "fifo":
        return np.arange(len(arrival), dtype=np.float64), fixed
    if policy == "lifo_pr":
        return np.zeros(len(arrival)), fixed  # All keys tie, so the newest job wins.

    # Greedy's index is reward * rate * exp(-decay * age). Its logarithm cannot underflow with age.
    with np.errstate(divide="ignore"):
        key = -np.log(reward * rate)
    if (decay != decay[:1]).any():
        return key, decay
    # One decay shrinks all indices alike, so they may be compared at any one time. The first
    # arrival is better than time 0, because timestamps would swamp the logarithm.
    return key - decay * (arrival - arrival[:1]), fixed
