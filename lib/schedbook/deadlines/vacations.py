"""Server vacations: spells (from, to) during each of which one server is away."""

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.inputs import Floats, Integers, Seed, amount, amounts, count, generator_from

MOST_BREAKDOWNS = 10**7


def pairs(name: str, rows: ArrayLike, columns: tuple[str, str]) -> tuple[Floats, Floats]:
    """Split a list of pairs of non-negative numbers into its two columns."""
    wanted = f"{name} must be a list of ({', '.join(columns)}) pairs"
    try:
        table = np.asarray(rows)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{wanted}: {error}") from None
    if table.shape != (0,) and (table.ndim != 2 or table.shape[1] != 2):
        raise ValueError(f"{wanted}, but has shape {table.shape}")
    first, second = table.reshape(-1, 2).T
    return amounts(f"{name}: {columns[0]}", first), amounts(f"{name}: {columns[1]}", second)


def duty_roster(vacations: ArrayLike, servers: int, system: str) -> tuple[Floats, Integers]:
    """Return the times, from 0, at which the number of servers on duty is set, and that number."""
    begin, end = pairs("vacations", vacations, ("from", "to"))
    if (end < begin).any():
        raise ValueError(f"vacations[{np.argmax(end < begin)}] ends before it begins")
    times = np.unique(np.concatenate([[0.0], begin, end]))
    left, returned = (np.searchsorted(np.sort(edge), times, "right") for edge in (begin, end))
    away = left - returned
    if (away > servers).any():
        first = np.argmax(away > servers)
        raise ValueError(
            f"vacations take {away[first]} servers at time {times[first]:g}, "
            f"but servers is {servers}"
        )
    if len(times) > 1 and system != "preempt":
        raise ValueError(f"vacations need the preempt system, but system is {system!r}")
    return times, servers - away


def breakdowns(servers: int, *, up: float, down: float, until: float, seed: Seed) -> Floats:
    """Draw the vacations of servers that fail and are repaired independently, as rows (from, to).

    Each server starts in working order. Its working and repair times are exponential with means
    `up` and `down`, and its last failure is before `until`.

    >>> breakdowns(2, up=9, down=1, until=100, seed=0).shape[1]
    2
    """
    servers, until = count("servers", servers, least=1), amount("until", until)
    means = amount("up", up, positive=True), amount("down", down, positive=True)
    cycles = int(min(until / sum(means), MOST_BREAKDOWNS)) + 10
    if servers * cycles > MOST_BREAKDOWNS:
        raise ValueError(
            f"until is {until:g}, which passes the limit of {MOST_BREAKDOWNS:,} spells"
        )
    rng, spells = generator_from(seed), []
    for _ in range(servers):
        now = 0.0
        while now < until:
            edges = now + np.cumsum(rng.exponential(means, (cycles, 2))).reshape(-1, 2)
            spells.append(edges[edges[:, 0] < until])
            now = edges[-1, 1]
    return np.concatenate(spells) if spells else np.empty((0, 2))
