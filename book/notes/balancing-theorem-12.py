"""Theorem 12 of "Threshold Load Balancing With Weighted Tasks", tried on weights 1 and 2."""

import math
import random
import statistics
import sys

rng = random.Random(1)


def protocol(n, z):
    """One run of the paper's protocol at alpha = 1/(120n), in units of n/alpha rounds."""
    brim, alpha, rounds = 2 * n, 1 / (120 * n), 0
    ordinary = [[2] * (brim + (r < z)) for r in range(n - 2)]
    stacks = [[1] * (2 * brim), *ordinary, [2] * (brim - n - z)]  # source, ordinary, hole
    loads = [sum(stack) for stack in stacks]
    threshold, rates, changed = sum(loads) / n + 2, {}, range(n)
    while True:
        for r in changed:
            rates.pop(r, None)
            active, top_down, tasks = 0, reversed(stacks[r]), len(stacks[r])
            while loads[r] - active > threshold:
                active += next(top_down)
            if active:  # A task's alarm rings within a round with just its chance of leaving.
                rates[r] = -tasks * math.log1p(-alpha * math.ceil(active / 2) / tasks)
        if not rates:
            return rounds * alpha / n
        total, movers = sum(rates.values()), set()
        idle, clock = divmod(rng.expovariate(total), 1)  # Skip the rounds in which none rings.
        while clock < 1:
            [r] = rng.choices(list(rates), list(rates.values()))
            movers.add((r, rng.randrange(len(stacks[r]))))
            clock += rng.expovariate(total)
        moves = [(r, stacks[r].pop(k), rng.randrange(n)) for r, k in sorted(movers, reverse=True)]
        rng.shuffle(moves)
        for r, weight, target in moves:
            stacks[target].append(weight)
            loads[r] -= weight
            loads[target] += weight
        rounds, changed = rounds + idle + 1, {end for r, _, target in moves for end in (r, target)}


def chain(n, excess):
    """The reduced chain, which keeps only the excess and the number of odd loads."""
    time, odd = 0, 0
    while excess > 0:
        time += 1 / (2 * excess)  # The mean wait until a heavy task finds the source or the hole.
        excess -= 1
        if rng.random() < 0.5:  # The source sends out two light tasks in its place.
            for target in rng.random() * (n - 1), rng.random() * (n - 1):
                if target >= 1 + odd:  # An even load passes one unit of excess on.
                    excess, odd = excess + 1, odd + 1
                elif target >= 1:  # An odd load absorbs it, and so does the hole.
                    odd -= 1
    return time


print("Mean time to balance, in units of n/alpha rounds, with its standard error")
print(f"{'model':<9}{'n':>12}{'runs':>6}{'found':>16}{'printed bound':>15}{'ratio':>7}")
time, ratio = {}, {}
plan = [(protocol, 2, 400), (protocol, 6, 90), (chain, 6, 2000), (chain, 30, 200), (chain, 300, 24)]
for model, z, runs in plan:
    n, name = z**3, model.__name__
    times = [model(n, z) for _ in range(runs)]
    mean, error = statistics.mean(times), statistics.stdev(times) / math.sqrt(runs)
    bound = 4 * math.log(2 * n * n + n)  # There are m = 2n^2 + n tasks.
    time[name, z], ratio[name, z] = mean, mean / bound
    print(
        f"{name:<9}{n:>12,}{runs:>6}{mean:>8.1f} +-{error:>5.1f}{bound:>15.1f}{mean / bound:>7.2f}"
    )

if time["protocol", 6] < 2 * time["protocol", 2]:
    sys.exit("The protocol's time did not grow.")
if not 2 / 3 < time["protocol", 6] / time["chain", 6] < 3 / 2:
    sys.exit("The chain does not follow the protocol.")
if ratio["chain", 300] <= 1:
    sys.exit("The chain stayed within the printed bound.")
print("The protocol's time grows, the chain follows it, and the chain passes the printed bound.")
