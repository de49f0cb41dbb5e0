"""A start that outlasts Theorem 11 of Berenbrink et al., Threshold Load Balancing with Weighted
Tasks. Run it as `python balancing-theorem-11.py [SEED]`. It needs only the standard library."""

import heapq
import math
import random
import statistics
import sys

EPSILON, ALPHA, BRIM, SHARE, RUNS = 0.2, 1 / 720, 420, 0.802, 12
rng = random.Random(int(sys.argv[1]) if sys.argv[1:] else 1)


def time_over_bound(n: int, brimful: list[int]) -> float:
    """One run's rounds over the printed bound. A run is cut off at twice the bound."""
    light, heavy = min(brimful), max(brimful)
    full, z = round(SHARE * n), int(2 * n ** (1 / 3))
    padding = math.ceil(((BRIM - heavy) * n / (1 + EPSILON) - full * BRIM) / light) - z
    each, extra = divmod(padding, n - full)
    threshold = (1 + EPSILON) * (full * BRIM + (z + padding) * light) / n + heavy
    m = full * len(brimful) + z + padding
    bound = 2 * (1 + EPSILON) / (ALPHA * EPSILON) * heavy / light * math.log(m)
    stacks = {r: [*brimful, light] for r in range(z)}  # The others are made when first hit.
    due: dict[int, tuple[int, int, float]] = {}
    calendar: list[tuple[int, int]] = []
    now, changed = 0, set(stacks)
    while now < 2 * bound:
        for r in changed:
            load, safe = sum(stack := stacks[r]), len(stack)
            while load > threshold:
                safe -= 1
                load -= stack[safe]
            if phi := sum(stack[safe:]):
                # Tasks toss their coins in turn, round after round. Skip to the first "leave".
                p = ALPHA * math.ceil(phi / heavy) / len(stack)
                idle, first = divmod(int(rng.expovariate(-math.log1p(-p))), len(stack))
                due[r] = now + 1 + idle, first, p
                heapq.heappush(calendar, (due[r][0], r))
        if not due:
            break
        now, changed, movers = calendar[0][0], set(), []
        while calendar and calendar[0][0] == now:
            r = heapq.heappop(calendar)[1]
            if r in due and due[r][0] == now:
                _, first, p = due.pop(r)
                later = [i for i in range(first + 1, len(stacks[r])) if rng.random() < p]
                movers += [stacks[r].pop(i) for i in reversed([first, *later])]
                changed.add(r)
        rng.shuffle(movers)
        for weight in movers:
            if (r := rng.randrange(n)) not in stacks:
                stacks[r] = brimful[:] if r < full else [light] * (each + (r - full < extra))
            stacks[r].append(weight)
            changed.add(r)
    return min(now / bound, 2)


print(f"Mean time over the printed bound, in {RUNS} runs. Theorem 11 predicts at most 1.")
print("Runs are cut off at twice the bound, which can only lower the mean.")
print("resources   all weights 10   weights 10 and 11   standard error")
for n in (10**3, 10**4, 10**5, 10**6):
    equal = [time_over_bound(n, [10] * 42) for _ in range(RUNS)]
    mixed = [time_over_bound(n, [10, 11] * 20) for _ in range(RUNS)]
    mean, error = statistics.mean(mixed), statistics.stdev(mixed) / math.sqrt(RUNS)
    print(f"{n:9,}{statistics.mean(equal):17.2f}{mean:20.2f}{error:17.2f}")
if mean - 3 * error <= 1:
    sys.exit("At the largest size, the mean is not clearly above the bound.")
print("At the largest size, the mean is more than three standard errors above the bound.")
