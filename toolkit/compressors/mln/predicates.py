"""The observed predicates: the paper's Table 2.

Each is a function of the evidence and of the predicate's first tokens, and returns every tuple
that completes it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sentprune.roles.frames import Frame
from sentprune.roles.labeller import label_roles
from sentprune.roles.paths import label_path
from sentprune.syntax.sentence import NO_HEAD, Sentence

MAX_HEIGHT = 6
Facts = Sequence[tuple[int | str, ...]]


@dataclass
class Evidence:
    sentence: Sentence

    @cached_property
    def frames(self) -> dict[int, Frame]:
        return {frame.predicate: frame for frame in label_roles(self.sentence)}


@dataclass(frozen=True)
class Predicate:
    facts: Callable[..., Facts]
    given: int
    """How many tokens `facts` takes."""
    arity: int


PREDICATES: dict[str, Predicate] = {}


def observed(given: int, arity: int) -> Callable[[Callable[..., Facts]], Callable[..., Facts]]:
    def register(facts: Callable[..., Facts]) -> Callable[..., Facts]:
        PREDICATES[facts.__name__] = Predicate(facts, given, arity)
        return facts

    return register


@observed(given=1, arity=1)
def pred(evidence: Evidence, i: int) -> Facts:
    return [()] if i in evidence.frames else []


@observed(given=1, arity=3)
def role(evidence: Evidence, i: int) -> Facts:
    frame = evidence.frames.get(i)
    return [(argument.head, argument.role) for argument in frame.arguments] if frame else []


@observed(given=1, arity=2)
def word(evidence: Evidence, i: int) -> Facts:
    return [(evidence.sentence[i].text.lower(),)]


@observed(given=1, arity=2)
def pos(evidence: Evidence, i: int) -> Facts:
    return [(evidence.sentence[i].tag,)]


@observed(given=1, arity=3)
def dep(evidence: Evidence, i: int) -> Facts:
    token = evidence.sentence[i]
    return [] if token.head == NO_HEAD else [(token.head, token.deprel)]


@observed(given=2, arity=3)
def path(evidence: Evidence, i: int, j: int) -> Facts:
    return [(label_path(evidence.sentence, i, j),)]


@observed(given=1, arity=2)
def height(evidence: Evidence, i: int) -> Facts:
    """The distance from the root."""
    return [(str(min(evidence.sentence.depths[i], MAX_HEIGHT)),)]
