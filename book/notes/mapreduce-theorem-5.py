"""FIFO over long horizons, against Theorem 5 of Zheng, Shroff, Srikant and Sinha.

Every job has map work 1 and reduce work 10, and arrivals are Poisson with mean 0.08 N a slot.
The theorem then allows any horizon T. Run: python mapreduce-theorem-5.py [SEED]
"""

import math
import random
import sys

rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)


def poisson(mean, slots):
    spread = 12 * math.sqrt(mean)  # Counts beyond this have a chance below 1e-20.
    counts = range(max(0, int(mean - spread)), int(mean + spread))
    chances = [math.exp(n * math.log(mean) - mean - math.lgamma(n + 1)) for n in counts]
    return rng.choices(counts, chances, k=slots)


def flow_time(arrivals, machines, most_maps):
    """Serve the oldest first, but at most `most_maps` maps a slot. Count the jobs present."""
    total = slot = maps = reduces = 0
    while slot < len(arrivals) or maps or reduces:
        maps += arrivals[slot] if slot < len(arrivals) else 0
        total += maps + (reduces + 9) // 10  # Only the oldest reducing job can be part done.
        reduced = min(reduces, machines)  # Jobs that reduce are older than those that map.
        mapped = min(maps, machines - reduced, most_maps)
        maps -= mapped
        reduces += 10 * mapped - reduced  # A job's reduce work opens in the next slot.
        slot += 1
    return total


def ratio(machines, slots, runs, burst=()):
    """FIFO's flow time over that of a feasible rival, which is at most F/F*. A mean of runs."""
    total = 0
    for _ in range(runs):
        arrivals = [*burst, *poisson(0.08 * machines, slots)]
        fifo, rival = (flow_time(arrivals, machines, cap) for cap in (machines, machines // 11))
        total += fifo / rival
    print(f"{machines:8,} {slots:8,} {runs:5} {1:14} {total / runs:6.3f}")
    return total / runs


print("       N        T  runs  paper's limit  found")
print("T = exp(0.0013 N), where we prove a limit of 23/16 = 1.4375:")
proved = [ratio(n, int(math.exp(0.0013 * n)), 70) for n in (2000, 4000, 6000, 8000)]
print("T = exp(0.0025 N), where the wait for a burst is over sooner:")
longer = [ratio(n, int(math.exp(0.0025 * n)), 20) for n in (2000, 3000, 4000)]
print("The cycle alone, after a planted burst of N/10 jobs:")
planted = ratio(40_000, 5000, 5, burst=[4000])
if proved[-1] < 1.04 or longer[-1] < 1.3 or abs(planted - 23 / 16) > 0.002:
    sys.exit("The effect is absent.")
