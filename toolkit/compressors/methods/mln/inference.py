"""Exact MAP inference for a score of the form Σ unary[i]·x[i] + Σ pairwise[e]·x[i]·x[j].

A tree with role arcs across it has a low treewidth, so variable elimination solves it in linear
time. The rare graph that is too dense goes to HiGHS as an integer program.
"""

import functools
import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentprune.compressors.methods.margin.problem import Keep, Vector

MAX_WIDTH = 14
Edge = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Bucket:
    """The step that eliminates a token. Bit 0 of a table's index is that token."""

    token: int
    others: tuple[int, ...]
    """The tokens still tied to it, as bits 1 and up; the first of them goes next."""
    edges: tuple[tuple[int, tuple[int, ...]], ...]
    """Its remaining edges, each with the table entries in which both ends are kept."""
    message_entries: tuple[int, ...]
    """For each entry of the next token's table, the matching entry of this bucket's message."""


def plan(length: int, edges: Sequence[Edge]) -> list[Bucket] | None:
    """An elimination order by least degree; None if some table would be too large."""
    ties: list[set[int]] = [set() for _ in range(length)]
    for i, j in edges:
        ties[i].add(j)
        ties[j].add(i)
    queue = sorted((len(tied), token) for token, tied in enumerate(ties))
    rank: dict[int, int] = {}
    while queue:
        degree, token = heapq.heappop(queue)
        if token in rank or degree != len(ties[token]):
            continue
        if degree > MAX_WIDTH:
            return None
        rank[token] = len(rank)
        for other in ties[token]:
            ties[other] = (ties[other] | ties[token]) - {other, token}
            heapq.heappush(queue, (len(ties[other]), other))
    scopes = {token: (token, *sorted(ties[token], key=rank.__getitem__)) for token in rank}
    owned: list[list[tuple[int, tuple[int, ...]]]] = [[] for _ in range(length)]
    for number, (i, j) in enumerate(edges):
        first, second = (i, j) if rank[i] < rank[j] else (j, i)
        owned[first].append((number, _both_kept(len(scopes[first]), scopes[first].index(second))))
    buckets = []
    for token, (_, *others) in scopes.items():
        receiver = scopes[others[0]] if others else ()
        entries = _projection(len(receiver), tuple(map(receiver.index, others)))
        buckets.append(Bucket(token, tuple(others), tuple(owned[token]), entries))
    return buckets


@functools.lru_cache(1024)
def _both_kept(bits: int, other: int) -> tuple[int, ...]:
    return tuple(entry for entry in range(1, 1 << bits, 2) if entry >> other & 1)


@functools.lru_cache(1024)
def _projection(bits: int, chosen: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(
        sum((entry >> bit & 1) << place for place, bit in enumerate(chosen))
        for entry in range(1 << bits)
    )


@dataclass(frozen=True)
class Elimination:
    """Tables have four or eight entries as a rule, where lists are quicker than arrays."""

    buckets: Sequence[Bucket]
    unary: Vector
    pairwise: Vector

    def best(self, bonus: Vector) -> Keep:
        tables, _ = self._eliminate(bonus)
        keep = [False] * len(tables)
        for bucket in reversed(self.buckets):
            entry = sum([keep[other] << bit for bit, other in enumerate(bucket.others, 1)])
            keep[bucket.token] = tables[bucket.token][entry + 1] >= tables[bucket.token][entry]
        return np.array(keep, bool)

    def margins(self, bonus: Vector) -> Vector:
        tables, messages = self._eliminate(bonus)
        for bucket in reversed(self.buckets):
            if bucket.others:
                message = messages[bucket.token]
                best = [-np.inf] * len(message)
                for entry, score in zip(
                    bucket.message_entries, tables[bucket.others[0]], strict=True
                ):
                    best[entry] = max(best[entry], score)
                tables[bucket.token] = [
                    score + best[entry >> 1] - message[entry >> 1]
                    for entry, score in enumerate(tables[bucket.token])
                ]
        return np.array([max(table[1::2]) - max(table[::2]) for table in tables], float)

    def _eliminate(self, bonus: Vector) -> tuple[list[list[float]], dict[int, list[float]]]:
        pairwise = self.pairwise.tolist()
        tables = [[0.0, score] for score in (self.unary + bonus).tolist()]
        for bucket in self.buckets:
            tables[bucket.token] *= 1 << len(bucket.others)
        messages = {}
        for bucket in self.buckets:
            table = tables[bucket.token]
            for edge, entries in bucket.edges:
                for entry in entries:
                    table[entry] += pairwise[edge]
            if bucket.others:
                message = messages[bucket.token] = list(map(max, table[::2], table[1::2]))
                receiver = tables[bucket.others[0]]
                for place, entry in enumerate(bucket.message_entries):
                    receiver[place] += message[entry]
        return tables, messages


@dataclass(frozen=True)
class IntegerProgram:
    edges: Sequence[Edge]
    unary: Vector
    pairwise: Vector

    def best(self, bonus: Vector) -> Keep:
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import lil_matrix

        length, count = len(self.unary), len(self.edges)
        # A variable for each edge is the product of its ends: at most each, at least their sum - 1.
        rows = lil_matrix((3 * count, length + count))
        for number, (i, j) in enumerate(self.edges):
            product = length + number
            rows[3 * number, [product, i]] = rows[3 * number + 1, [product, j]] = 1, -1
            rows[3 * number + 2, [product, i, j]] = -1, 1, 1
        solution = milp(
            -np.concatenate([self.unary + bonus, self.pairwise]),
            integrality=np.arange(length + count) < length,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(rows.tocsr(), ub=np.tile([0, 0, 1], count)),
            options={"mip_rel_gap": 0},
        )
        return np.asarray(solution.x[:length] > 0.5)

    def margins(self, bonus: Vector) -> Vector:
        """What each token adds to the best compression: exact margins would take a search each."""
        keep, margins = self.best(bonus), self.unary + bonus
        for (i, j), score in zip(self.edges, self.pairwise, strict=True):
            margins[i] += score * keep[j]
            margins[j] += score * keep[i]
        return margins
