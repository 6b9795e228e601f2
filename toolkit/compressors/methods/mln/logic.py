"""Reading a formula, and finding its groundings in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from sentprune.compressors.methods.mln.predicates import PREDICATES, Evidence, Predicate
from sentprune.errors import SentpruneError, unknown_name

HIDDEN = "inComp"
_ATOM = re.compile(r"\s*(!?)\s*(\w+)\(([^()]*)\)\s*")
_TERM = re.compile(r"\s*(\+?)([a-z]\w*)\s*(?:([+-])\s*(\d+))?\s*")

Row = tuple[Any, ...]
"""The values of a formula's variables, in the order in which they first occur."""


@dataclass(frozen=True)
class _Term:
    slot: int
    shift: int
    """The 1 in `i + 1`."""
    is_new: bool


@dataclass(frozen=True)
class Formula:
    """Observed atoms, and a condition on one or two `inComp` atoms wherever those hold."""

    observed: tuple[tuple[Predicate, tuple[_Term, ...]], ...]
    hidden: tuple[_Term, _Term]
    """The same term twice in a local formula."""
    truth: tuple[int, int, int, int]
    """Whether it holds when the two tokens are out and out, out and in, in and out, in and in."""
    weighted: tuple[int, ...]
    """The slots of the variables with a plus sign."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `A & B => C`, or `A & B => C <=> D`, where C and D are `inComp` literals."""
        try:
            return cls._parse(text)
        except ValueError as error:
            raise SentpruneError(f"The formula {text!r} {error}. Correct it.") from None

    @classmethod
    def _parse(cls, text: str) -> Self:
        premise, _, conclusion = text.partition(" => ")
        before, after = (
            [_atom(part) for part in parts]
            for parts in (premise.split("&"), conclusion.split("<=>"))
        )
        literals = [atom for atom in before if atom[1] == HIDDEN] + after
        if len(literals) > 2 or any(name != HIDDEN or len(t) != 1 for _, name, t in literals):
            raise ValueError(f"must end in {HIDDEN}(token), and hold two such atoms at most")
        variables = _Variables()
        observed = []
        for negated, name, terms in (atom for atom in before if atom[1] != HIDDEN):
            if name not in PREDICATES:
                raise unknown_name("predicate", name, PREDICATES)
            predicate = PREDICATES[name]
            if negated or len(terms) != predicate.arity:
                raise ValueError(f"must give {name} {predicate.arity} terms and no '!'")
            read = (variables.term(term, k < predicate.tokens) for k, term in enumerate(terms))
            observed.append((predicate, tuple(read)))
        hidden = [variables.term(terms[0], True) for _, _, terms in literals]
        if any(term.is_new for term in hidden):
            raise ValueError(f"has a variable that only {HIDDEN} mentions")

        def holds(first: bool, second: bool) -> int:
            a, b = first != literals[0][0], second != literals[-1][0]
            if len(literals) == 1:
                return int(a)
            return int(a == b if len(after) == 2 else b or not a)

        truth = (holds(False, False), holds(False, True), holds(True, False), holds(True, True))
        return cls(tuple(observed), (hidden[0], hidden[-1]), truth, tuple(variables.weighted))

    def groundings(self, evidence: Evidence) -> Iterator[tuple[str, int, int]]:
        """The plus variables' values and the two hidden tokens, wherever the evidence holds."""
        tokens = range(len(evidence.sentence))
        rows: list[Row] = [()]
        for predicate, terms in self.observed:
            given, rest = terms[: predicate.given], terms[predicate.given :]
            for term in given:
                if term.is_new:
                    rows = [(*row, token) for row in rows for token in tokens]
                elif term.shift:
                    rows = [row for row in rows if row[term.slot] + term.shift in tokens]
            joined = [
                (row, fact)
                for row in rows
                for fact in predicate.facts(evidence, *[row[t.slot] + t.shift for t in given])
            ]
            if all(term.is_new for term in rest):
                rows = [row + fact for row, fact in joined]
            else:
                rows = [row for pair in joined if (row := _unify(*pair, rest))]
        first, second = self.hidden
        for row in rows:
            i, j = row[first.slot] + first.shift, row[second.slot] + second.shift
            if i in tokens and j in tokens:
                yield " ".join([str(row[slot]) for slot in self.weighted]), i, j


class _Variables:
    def __init__(self) -> None:
        self.slots: dict[str, int] = {}
        self.is_token: dict[str, bool] = {}
        self.weighted: list[int] = []

    def term(self, text: str, is_token: bool) -> _Term:
        match = _TERM.fullmatch(text)
        if not match:
            raise ValueError(f"has {text.strip()!r} where a variable should be")
        plus, name, sign, steps = match.groups()
        is_new = name not in self.slots
        if is_new and steps:
            raise ValueError(f"must mention {name} before {text.strip()}")
        if self.is_token.setdefault(name, is_token) != is_token or (steps and not is_token):
            raise ValueError(f"uses {name} as both a token and a label")
        slot = self.slots.setdefault(name, len(self.slots))
        if plus:
            self.weighted.append(slot)
        return _Term(slot, int(sign + steps) if steps else 0, is_new)


def _atom(text: str) -> tuple[bool, str, list[str]]:
    match = _ATOM.fullmatch(text)
    if not match:
        raise ValueError(f"has {text.strip()!r} where an atom such as pos(i, +p) should be")
    return bool(match[1]), match[2], match[3].split(",")


def _unify(row: Row, fact: Row, terms: tuple[_Term, ...]) -> Row | None:
    for term, value in zip(terms, fact, strict=True):
        if term.is_new:
            row = (*row, value)
        elif value != (row[term.slot] + term.shift if term.shift else row[term.slot]):
            return None
    return row
