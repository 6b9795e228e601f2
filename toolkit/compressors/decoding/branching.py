"""The best set of words under needs that a tree cannot state, by branch and bound."""

import heapq
import itertools
import math
from collections.abc import Callable, Sequence

from sentprune.compressors.decoding.constraints import Fines

MAX_BRANCHES = 200
_FORCE = 1e4
Pair = tuple[int, int]


def best_with_needs(
    best: Callable[[Sequence[float]], list[int]], values: Sequence[float], fines: Fines
) -> list[int] | None:
    """The set with the highest sum of `values`, less the fine of each need that it breaks.

    `best` finds the allowed set with the highest sum, needs aside. None if there is no such set,
    or the search runs long.
    """
    order = itertools.count()
    queue: list[tuple[float, int, list[int], dict[int, bool], frozenset[Pair]]] = []

    def branch(decided: dict[int, bool], broken: frozenset[Pair]) -> None:
        forced = list(values)
        for word, stays in decided.items():
            forced[word] = _FORCE if stays else -_FORCE
        kept = best(forced)
        if kept and all((word in kept) == stays for word, stays in decided.items()):
            loss = sum(fines[pair] for pair in broken) - sum(values[word] for word in kept)
            heapq.heappush(queue, (loss, next(order), kept, decided, broken))

    branch({}, frozenset())
    for _ in range(MAX_BRANCHES):
        if not queue:
            break
        _, _, kept, decided, broken = heapq.heappop(queue)
        present = set(kept)
        unmet = (p for p in fines if p[0] in present and p[1] not in present and p not in broken)
        if (pair := next(unmet, None)) is None:
            return kept
        word, needed = pair
        if word not in decided:
            branch(decided | {word: False}, broken)
        if needed not in decided:
            branch(decided | {word: True, needed: True}, broken)
        if fines[pair] < math.inf:
            branch(decided | {word: True, needed: False}, broken | {pair})
    return None
