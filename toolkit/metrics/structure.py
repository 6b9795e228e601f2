"""F1-Dep and F1-SRL: how much of a reference's grammar and meaning a compression has."""

from collections.abc import Iterable, Sequence, Set
from statistics import fmean

from sentprune.roles.frames import Frame
from sentprune.syntax.sentence import NO_HEAD, Sentence

Relation = tuple[str, str, str]
"""A label, and the two lower-cased words that it joins."""


def dependencies(sentence: Sentence) -> frozenset[Relation]:
    """Each label(head, modifier) that involves no punctuation."""
    arcs = ((t.deprel, t.head, t.index) for t in sentence if t.head != NO_HEAD)
    return _in_words(sentence, arcs)


def roles(sentence: Sentence, frames: Iterable[Frame]) -> frozenset[Relation]:
    """Each role(predicate, argument) that involves no punctuation."""
    arcs = ((a.role, frame.predicate, a.head) for frame in frames for a in frame.arguments)
    return _in_words(sentence, arcs)


def overlap(found: Set[object], references: Sequence[Set[object]]) -> tuple[float, float]:
    """A sentence's share of pooled F1's numerator and denominator; a mean over references."""
    return (
        fmean(2 * len(found & wanted) for wanted in references),
        fmean(len(found) + len(wanted) for wanted in references),
    )


def _in_words(sentence: Sentence, arcs: Iterable[tuple[str, int, int]]) -> frozenset[Relation]:
    return frozenset(
        (label, sentence[head].text.lower(), sentence[modifier].text.lower())
        for label, head, modifier in arcs
        if not sentence[head].is_punct and not sentence[modifier].is_punct
    )
