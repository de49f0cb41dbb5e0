"""A priority rule against the exact optimum, on every instance of a small grid.

The rule is the same plain function that the model's `replay` takes as `policy`. The result gives
the gap to the optimum, and draws the smallest instance on which the rule loses. A rule that never
loses on the grid may still lose beyond it.
"""

from schedbook.challenge.deadlines import challenge_deadlines
from schedbook.challenge.mapreduce import challenge_mapreduce
from schedbook.challenge.results import Challenge, Loss
from schedbook.challenge.rewards import challenge_rewards

__all__ = ["Challenge", "Loss", "challenge_deadlines", "challenge_mapreduce", "challenge_rewards"]
