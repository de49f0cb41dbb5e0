from schedbook.playground.balancing import complete, simulate


def rule(active, alpha, chance, anywhere):
    # Only the tasks that do not fit may leave.
    return anywhere() if active and chance(alpha) else "stay"


brimful = [1, 1, 4] * 6  # It weighs 36.
stacks = [[*brimful, 4]] * 2 + [brimful] * 22 + [[]] * 8
limit = 1.2 * sum(map(sum, stacks)) / 32 + 4  # 36.7
simulate(
    rule, complete(32), stacks, threshold=limit, rival="user", alpha=0.3
)
