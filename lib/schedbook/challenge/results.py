"""How a rule fared against the optimum."""

import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from schedbook._core.inputs import Floats
from schedbook._core.loss import Instance, Loss
from schedbook._core.schedule import Schedule
from schedbook.playground.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from schedbook.evidence import Finding


@dataclass(frozen=True, eq=False, repr=False)
class Challenge:
    """A rule's exact value, and the optimum, on each instance. Printing it gives a summary.

    Attributes
    ----------
    measure, columns
        What the values are, and what the entries of a job's tuple are.
    instances, values, optima
        The instances, smallest first, and one fraction for each.
    """

    measure: str
    columns: tuple[str, ...]
    instances: Sequence[Instance]
    values: Sequence[Fraction]
    optima: Sequence[Fraction]
    _game: Game

    @property
    def losses(self) -> list[Loss]:
        """The instances on which the rule misses the optimum, smallest first."""
        return self._where(self.gaps > 0)

    @property
    def wins(self) -> list[Loss]:
        """The instances on which it does better, by idling where the optimum may not."""
        return self._where(self.gaps < 0)

    @property
    def smallest(self) -> Loss | None:
        """The first of `losses`, or None if the rule never loses."""
        return next(iter(self.losses), None)

    @property
    def gaps(self) -> Floats:
        """How far the rule falls short on each instance, as a share of the optimum."""
        pairs = zip(self.values, self.optima, strict=True)
        return np.array(
            [self._game.shortfall(own, best) / (best or 1) for own, best in pairs], float
        )

    @property
    def finding(self) -> "Finding":
        """The exact check that the rule attains the optimum, as a theorem's page would make it."""
        from schedbook.evidence import exact

        return exact(self.gaps <= 0)

    def schedules(self) -> tuple[Schedule, Schedule]:
        """The rule's schedule on the smallest loss, and that of a policy which beats it.

        Where service is random, these show the shortest service times on which the rule does worse.
        """
        if (loss := self.smallest) is None:
            raise ValueError("the rule never lost on this grid, so there is no schedule to show")
        own, best = self._game.picture(loss.jobs, defeated=True)[0]
        if self._game.shortfall(own.score, best.score) <= 0:
            raise ValueError(f"the rule loses on {loss.jobs}, but no simple schedule shows it")
        return own, best

    def draw(self) -> "Figure":
        """Draw the two `schedules`, one above the other."""
        from schedbook.plots.schedules import stacked  # Matplotlib is slow to import.

        return stacked(self.schedules())

    def _where(self, chosen: ArrayLike) -> list[Loss]:
        places = np.flatnonzero(chosen).tolist()
        return [Loss(self.instances[k], self.values[k], self.optima[k]) for k in places]

    def __repr__(self) -> str:
        wins = len(self.wins)
        won = f"On {wins:,} it beats every policy that never idles.\n" if wins else ""
        if not (losses := self.losses):
            attains = f"The rule attains the optimum on all {len(self.instances):,} instances."
            return f"{attains}\n{won}".strip()
        (jobs, value, best), gaps = losses[0], self.gaps
        table = pd.DataFrame(jobs, list(string.ascii_uppercase[: len(jobs)]), self.columns)
        return (
            f"The rule loses on {len(losses):,} of {len(self.instances):,} instances.\n{won}"
            f"Its gap is {gaps.mean():.2%} on average, and {gaps.max():.1%} at worst.\n"
            f"On the smallest loss, {self.measure} is {_shown(value)} against {_shown(best)}:\n"
            f"{table.to_string()}"
        )


def judged(game: Game, instances: Iterable[Instance]) -> Challenge:
    """Play the game on every instance."""
    cases, values, optima = zip(*game.trials(instances), strict=True)
    game.check()
    exact = list(map(Fraction, values)), list(map(Fraction, optima))
    return Challenge(game.measure, game.columns, list(cases), *exact, game)


def _shown(value: Fraction) -> str:
    return str(value) if value.denominator < 1000 else f"{float(value):.6g}"
