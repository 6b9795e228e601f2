"""Every allowed set of words as a path through a small graph, and the search for the best."""

import heapq
import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.decoding.constraints import MAX_PROMOTIONS, Constraints, Heir
from sentprune.syntax.sentence import NO_HEAD

_END = 0
_NO_WORD = -1


class Lattice:
    """A state either takes a word and moves on, or chooses among several next states.

    Walking the tree in pre-order makes dropping a subtree one jump, so the best set under a
    length limit is a knapsack over a graph with a few states a word.
    """

    def __init__(self, constraints: Constraints) -> None:
        self._constraints = constraints
        self._children: list[list[int]] = [[] for _ in constraints.heads]
        for word, head in enumerate(constraints.heads):
            if head != NO_HEAD:
                self._children[head].append(word)
        self._holds_pin = {above for pin in constraints.pinned for above in constraints.path(pin)}
        # A state is made after those it leads to, so index order is a topological order.
        self.states: list[tuple[int, tuple[int, ...]]] = [(_NO_WORD, ())]
        self.start = self._fill(constraints.heads.index(NO_HEAD), _END, frozenset(), True, 0)

    def _add(self, word: int, *following: int) -> int:
        if word == _NO_WORD and len(following) == 1:
            return following[0]
        self.states.append((word, following))
        return len(self.states) - 1

    def _fill(self, word: int, then: int, links: frozenset[int], is_root: bool, depth: int) -> int:
        """The ways to fill the place of `word`, without its `links`, that go on to `then`."""
        children = [child for child in self._children[word] if child not in links]
        ways = [self._add(word, self._chain(children, then, depth))]
        for heir in self._constraints.heirs.get(word, ()) if depth < MAX_PROMOTIONS else ():
            if (is_root or not heir.only_as_root) and self._loses_no_pin(word, heir):
                rest = self._chain([c for c in children if c in heir.inherited], then, depth + 1)
                as_root = is_root and not heir.inherited
                ways.append(self._fill(heir.word, rest, heir.links, as_root, depth + 1))
        return self._add(_NO_WORD, *ways)

    def _chain(self, children: Sequence[int], then: int, depth: int) -> int:
        for child in reversed(children):
            present = self._fill(child, then, frozenset(), False, depth)
            must_stay = child in self._constraints.required or child in self._holds_pin
            then = present if must_stay else self._add(_NO_WORD, present, then)
        return then

    def _loses_no_pin(self, head: int, heir: Heir) -> bool:
        lost = {*self._children[head], *heir.links} - heir.inherited - {heir.word}
        return head not in self._constraints.pinned and self._holds_pin.isdisjoint(lost)

    def best(self, values: Sequence[float]) -> list[int]:
        """The allowed set with the highest sum of `values`."""
        totals, following = [0.0], [_END]
        for word, options in self.states[1:]:
            choice = options[0] if word != _NO_WORD else max(options, key=totals.__getitem__)
            totals.append(totals[choice] + (values[word] if word != _NO_WORD else 0.0))
            following.append(choice)
        state, chosen = self.start, []
        while state != _END:
            chosen.append(self.states[state][0])
            state = following[state]
        return sorted(word for word in chosen if word != _NO_WORD)


class Knapsack:
    """The sets of a lattice in order of value, among those whose costs sum to at most a limit."""

    def __init__(self, lattice: Lattice, values: Sequence[float], costs: Sequence[int]) -> None:
        self._lattice, self._values, self._costs = lattice, values, costs
        self.total_cost = sum(costs)
        table = np.full((len(lattice.states), self.total_cost + 1), -np.inf)
        table[_END] = 0.0
        for state, (word, options) in enumerate(lattice.states[1:], 1):
            if word == _NO_WORD:
                table[state] = table[list(options)].max(axis=0)
            else:
                cost = costs[word]
                table[state, cost:] = table[options[0], : table.shape[1] - cost] + values[word]
        self._table = table

    @property
    def curve(self) -> NDArray[np.float64]:
        """The best value at each limit; minus infinity where nothing fits."""
        curve: NDArray[np.float64] = self._table[self._lattice.start]
        return curve

    @property
    def least_cost(self) -> int:
        return int(np.isfinite(self.curve).argmax())

    def ranked(self, limit: int) -> Iterator[list[int]]:
        """Best first. The table is an exact heuristic, so each set costs one walk to the end."""
        table, states = self._table, self._lattice.states
        limit = min(limit, self.total_cost)
        if limit < self.least_cost:
            return
        order = itertools.count()
        start: tuple[int, ...] = ()
        queue = [(0.0, next(order), self._lattice.start, limit, start)]
        while queue:
            regret, _, state, room, chosen = heapq.heappop(queue)
            while state != _END:
                word, options = states[state]
                if word != _NO_WORD:
                    state, room, chosen = options[0], room - self._costs[word], (*chosen, word)
                    continue
                losses = sorted((table[state, room] - table[each, room], each) for each in options)
                state = losses[0][1]
                for loss, other in losses[1:]:
                    if loss < np.inf:
                        heapq.heappush(queue, (regret + loss, next(order), other, room, chosen))
            yield sorted(chosen)
