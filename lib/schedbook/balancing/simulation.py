"""Run a protocol until no resource is overloaded."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.compiled import compiled
from schedbook._core.inputs import Floats, Integers, Seed, amounts, count, generator_from
from schedbook.balancing import plain
from schedbook.balancing._kernels.moves import Outcome, Start
from schedbook.balancing._kernels.resource import run_resource
from schedbook.balancing._kernels.user import narrowed, run_user, workspace
from schedbook.balancing.extras import checked_rule, neighbour_lists
from schedbook.balancing.graphs import Graph, flattened
from schedbook.balancing.stacks import Stacks, StacksLike, as_stacks
from schedbook.balancing.thresholds import Threshold, limits_in_units, surely_met

PROTOCOLS = tuple(plain.RULES)
MAX_RUNS = 10**7
MAX_ROUNDS = 10**18
_USUAL_ROUNDS = 10**15
SMALL = 2000  # runs times the number of tasks and resources
_FEW_RESOURCES = 8


class RoundLimitError(ValueError):
    """A run reached `max_rounds` or `max_moves` with a resource still overloaded."""


@dataclass(frozen=True, eq=False)
class Run:
    """One recorded run.

    Attributes
    ----------
    rounds, moves
        How many rounds were executed, and how many times a task moved.
    balanced
        False if the run was stopped by a limit.
    stacks
        Where the tasks lay at the end.
    changes, potential
        Round 0 and every round that changed the potential, and the potential after each.
    """

    rounds: int
    moves: int
    balanced: bool
    stacks: Stacks
    changes: Integers
    potential: Floats

    def potential_at(self, rounds: ArrayLike) -> Floats:
        """The potential after each of these numbers of rounds."""
        wanted = amounts("rounds", rounds)
        if not self.balanced and (wanted > self.rounds).any():
            raise ValueError(f"rounds goes past {self.rounds}, where the run was stopped")
        return self.potential[np.searchsorted(self.changes, wanted, side="right") - 1]


def balancing_times(
    graph: Graph | None,
    stacks: StacksLike,
    *,
    protocol: str | Callable[..., Any],
    threshold: Threshold,
    alpha: float | Fraction = 1,
    runs: int,
    seed: Seed,
    lazy: bool = False,
    max_rounds: int = _USUAL_ROUNDS,
    max_moves: int | None = None,
) -> Integers:
    """The number of rounds until no resource is overloaded, in each of `runs` independent runs.

    Parameters
    ----------
    graph
        A connected, undirected graph with any node labels: a NetworkX graph, or a dict of each
        node's neighbours. None is the complete graph. Only who neighbours whom is read: not
        loops, parallel edges or attributes.
    stacks
        One list of weights (> 0) per node, bottom first, in the graph's node order.
    protocol
        ``"resource"``: every active task takes a step of the random walk. ``"user"``: every task
        of an overloaded resource leaves with probability ``alpha * ceil(phi / w_max) / b``, for a
        uniformly random resource, perhaps its own. Here ``phi`` is the resource's active weight
        and ``b`` its number of tasks. Two more are not in the paper. ``"user_walk"`` is
        ``"user"`` with a step of the walk for a move. Under ``"mixed"``, each active task takes
        a step with probability `alpha`. Their functions in `plain` mean the same as their names.
        Any other function is run by `plain`, at Python's speed. It names the `plain.FACTS` that
        it wants to see about a task, and returns the number of a neighbour, or ``"stay"``.
    threshold
        The largest load that is not an overload: a number, a Fraction, or one per resource.
    lazy
        Make the walk stay put with probability one half before it chooses.
    max_rounds, max_moves
        The limits on one run. `max_moves` defaults to 10^9. If the threshold is so low that a
        task might fit nowhere, it defaults to 10^7 and 100 more per task. A function of
        your own pays for idle rounds too, so for it `max_rounds` defaults to
        ``10^7 / (100 + resources + tasks)``, and at least 1,000.

    Raises
    ------
    RoundLimitError
        As soon as one run reaches a limit. Use `balance` to look at such a run.
    ValueError
        For bad input, such as a disconnected graph or a threshold that cannot be met.

    Notes
    -----
    All choices in a round read the state at its start. Movers leave, the rest slide down, and
    arrivals go on top in random order. Rounds in which nothing moves count.

    Loads are added as whole numbers, so a top exactly at the threshold is accepted. This is exact
    for integers, decimals and fractions such as ``1 / 3``, while the total weight times their
    common denominator is below 2^53. Other weights are rounded down by at most 2^-61 of the total.

    Examples
    --------
    The third task has one neighbour to go to, and is accepted there:

    >>> graph = {"left": ["right"], "right": ["left"]}
    >>> balancing_times(graph, [[1, 1, 1], []], protocol="resource", threshold=2, runs=3, seed=0)
    array([1, 1, 1])
    """
    if count("runs", runs) > MAX_RUNS:
        raise ValueError(f"runs is {runs:,}, but the limit is {MAX_RUNS:,}")
    options = protocol, threshold, alpha, seed, lazy, max_rounds, max_moves
    simulator = _Simulator(graph, as_stacks(stacks), *options)
    times, done = np.zeros(int(runs), np.int64), 0
    while done < runs:
        made, moves, balanced = simulator.fill(times, done)
        done += made
        if not balanced:
            limit = "max_rounds" if times[done - 1] >= simulator.max_rounds else "max_moves"
            raise RoundLimitError(
                f"run {done} reached its round limit ({limit}) with a resource still overloaded, "
                f"after {times[done - 1]:,} rounds and {moves:,} moves"
            )
    return times


def balance(
    graph: Graph | None,
    stacks: StacksLike,
    *,
    protocol: str | Callable[..., Any],
    threshold: Threshold,
    alpha: float | Fraction = 1,
    seed: Seed,
    lazy: bool = False,
    max_rounds: int = _USUAL_ROUNDS,
    max_moves: int | None = None,
) -> Run:
    """Record one run. The arguments are those of `balancing_times`.

    Reaching a limit is no error here: the result says that it is not `balanced`. With the same
    whole number for `seed`, a run stopped by `max_rounds` is the beginning of a longer one.

    >>> run = balance(None, [[2, 1, 1], []], protocol="resource", threshold=3, seed=0)
    >>> run.stacks, run.potential
    (Stacks([[2.0, 1.0], [1.0]]), array([1., 0.]))
    """
    options = protocol, threshold, alpha, seed, lazy, max_rounds, max_moves
    return _Simulator(graph, as_stacks(stacks), *options).record()


class _Simulator:
    """Checked input, and the way to run it: a kernel for a built-in protocol, or else `plain`."""

    def __init__(
        self,
        graph: Graph | None,
        stacks: Stacks,
        protocol: Any,
        threshold: Threshold,
        alpha: float | Fraction,
        seed: Seed,
        lazy: bool,
        max_rounds: int,
        max_moves: int | None,
    ) -> None:
        self.rule = checked_rule(protocol, plain.RULES, alpha, lazy)
        self.is_own = all(self.rule is not known for known in plain.RULES.values())
        self.stacks, self.alpha = stacks, float(alpha)
        self.limits = limits_in_units(stacks, threshold)
        self.has_room = surely_met(stacks, self.limits)
        usual = 10**9 if self.has_room else 10**7 + 100 * len(stacks.weights)
        moves = count("max_moves", usual if max_moves is None else max_moves)
        self.max_rounds = min(count("max_rounds", max_rounds), MAX_ROUNDS)
        self.max_moves = min(moves, MAX_ROUNDS)
        is_stream = isinstance(seed, np.random.Generator | np.random.SeedSequence)
        self.rng = generator_from(seed if is_stream else count("seed", seed))
        if self.is_own:
            self.system = plain.set_up(graph, stacks, protocol, threshold, alpha, lazy)
            self.dice = random.Random(int(self.rng.integers(2**63)))
            if max_rounds == _USUAL_ROUNDS:
                self.max_rounds = self.system.patience
        else:
            n, anywhere = len(stacks), self.rule is plain.user
            near = [] if graph is None else neighbour_lists(graph, n, complete=anywhere)
            degree = max(1, max(map(len, near), default=n - 1))
            choices = n if anywhere else degree * (2 if lazy else 1)
            self.walk = *flattened(near), n, choices, anywhere

    def fill(self, times: Integers, done: int) -> tuple[int, int, bool]:
        """Make more runs. Return how many, and of the last its moves and whether it balanced."""
        if not self.is_own:
            return self._in_kernel(times, done, record=False)[:3]
        run = plain.run(self.system, self.dice, self.max_rounds, self.max_moves)
        times[done] = run.rounds
        return 1, run.moves, run.balanced

    def record(self) -> Run:
        if self.is_own:
            run = plain.run(self.system, self.dice, self.max_rounds, self.max_moves)
            record = as_stacks(run.stacks), np.array(run.changes), np.array(run.potential, float)
            return Run(run.rounds, run.moves, run.balanced, *record)
        stacks, rounds = self.stacks, np.zeros(1, np.int64)
        _, moves, balanced, path, place, units = self._in_kernel(rounds, 0, record=True)
        distinct, example = np.unique(stacks.units.weights, return_index=True)
        weights = stacks.weights[example][np.searchsorted(distinct, units)]
        order = np.argsort(place, kind="stable")
        final = Stacks(weights[order], np.bincount(place, minlength=len(stacks)))
        changes, potential = np.array(path).T
        potential = potential * float(1 / stacks.units.scale)
        return Run(int(rounds[0]), int(moves), bool(balanced), final, changes, potential)

    def _in_kernel(self, times: Integers, done: int, record: bool) -> Outcome:
        """Loading Numba takes longer than a quick input does, so its kernel runs as Python.

        Both draw the same numbers. Even a few tasks can need very many moves, if one may fit
        nowhere, if they leave in herds, or if they have many resources to search.
        """
        weights, n = self.stacks.units.weights, len(self.stacks)
        is_small = n <= _FEW_RESOURCES and len(times) * (n + len(weights)) <= SMALL
        is_quick = is_small and self.has_room and self.alpha <= 1
        heaviest = int(weights.max(initial=1))
        unequal = weights.min(initial=heaviest) < heaviest
        start: Start = weights, self.stacks.offsets, self.limits, unequal
        given = self.walk, (self.max_rounds, self.max_moves, record), times[done:]
        if self.rule is plain.resource:
            return (run_resource if is_quick else compiled(run_resource))(self.rng, start, *given)
        start = start if is_quick else narrowed(start)
        rule, space = (self.alpha, heaviest, self.rule is plain.mixed), workspace(start)
        return (run_user if is_quick else compiled(run_user))(self.rng, start, *given, rule, space)
