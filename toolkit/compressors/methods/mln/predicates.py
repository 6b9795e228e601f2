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
    tokens: int
    """How many of its terms are tokens. They come first; the others are labels."""
    arity: int


PREDICATES: dict[str, Predicate] = {}


def observed(tokens: int, labels: int) -> Callable[[Callable[..., Facts]], Callable[..., Facts]]:
    def register(facts: Callable[..., Facts]) -> Callable[..., Facts]:
        given = facts.__code__.co_argcount - 1
        PREDICATES[facts.__name__] = Predicate(facts, given, tokens, tokens + labels)
        return facts

    return register


@observed(tokens=1, labels=0)
def pred(evidence: Evidence, i: int) -> Facts:
    return [()] if i in evidence.frames else []


@observed(tokens=2, labels=1)
def role(evidence: Evidence, i: int) -> Facts:
    frame = evidence.frames.get(i)
    return [(argument.head, argument.role) for argument in frame.arguments] if frame else []


@observed(tokens=1, labels=1)
def word(evidence: Evidence, i: int) -> Facts:
    return [(evidence.sentence[i].text.lower(),)]


@observed(tokens=1, labels=1)
def pos(evidence: Evidence, i: int) -> Facts:
    return [(evidence.sentence[i].tag,)]


@observed(tokens=2, labels=1)
def dep(evidence: Evidence, i: int) -> Facts:
    token = evidence.sentence[i]
    return [] if token.head == NO_HEAD else [(token.head, token.deprel)]


@observed(tokens=2, labels=1)
def path(evidence: Evidence, i: int, j: int) -> Facts:
    return [(label_path(evidence.sentence, i, j),)]


@observed(tokens=1, labels=1)
def height(evidence: Evidence, i: int) -> Facts:
    """The distance from the root."""
    return [(str(min(evidence.sentence.depths[i], MAX_HEIGHT)),)]
