"""The protocols in plain Python, one task and one round at a time, as the rules are worded."""

import math
import random


def accepted(stack, threshold):
    """How many tasks, from the bottom, have their top at or below the threshold."""
    height = 0
    for count, weight in enumerate(stack):
        height += weight
        if height > threshold:
            return count
    return len(stack)


def simulate(graph, stacks, *, protocol, threshold, alpha=1, lazy=False, seed):
    """Return the balancing time and the final stacks. `graph` is None for the complete graph."""
    rng = random.Random(seed)
    stacks = [list(stack) for stack in stacks]
    n = len(stacks)
    limits = threshold if isinstance(threshold, list) else [threshold] * n
    heaviest = max(weight for stack in stacks for weight in stack)
    if protocol != "user":
        nodes = list(range(n) if graph is None else graph)
        neighbours = [
            [i for i, v in enumerate(nodes) if u != v and (graph is None or graph.has_edge(u, v))]
            for u in nodes
        ]
        degree = max(map(len, neighbours))

    def destination(r):
        if protocol == "user":
            return rng.randrange(n)
        if lazy and rng.random() < 0.5:
            return r
        edge = rng.randrange(degree)
        return neighbours[r][edge] if edge < len(neighbours[r]) else r

    rounds = 0
    while overloaded := [r for r in range(n) if sum(stacks[r]) > limits[r]]:
        rounds += 1
        arrivals = {}
        for r in overloaded:
            stack = stacks[r]
            safe = accepted(stack, limits[r])
            chance = alpha
            if protocol in ("user", "user_walk"):
                chance, safe = alpha * math.ceil(sum(stack[safe:]) / heaviest) / len(stack), 0
            stacks[r] = stack[:safe]
            for weight in stack[safe:]:
                if rng.random() < chance:
                    arrivals.setdefault(destination(r), []).append(weight)
                else:
                    stacks[r].append(weight)
        for r, weights in arrivals.items():
            rng.shuffle(weights)
            stacks[r] += weights
    return rounds, stacks
