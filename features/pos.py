"""The paper's part-of-speech features."""

from sentprune.features.registry import feature
from sentprune.syntax.candidates import Candidate


@feature(group="pos", kind="nominal", name="POS_before")
def pos_before(candidate: Candidate) -> str:
    """Part of speech of the token before; START at the start."""
    return token.tag if (token := candidate.before) else "START"


@feature(group="pos", kind="nominal", name="POS_after")
def pos_after(candidate: Candidate) -> str:
    """Part of speech of the token after; END at the end."""
    return token.tag if (token := candidate.after) else "END"


@feature(group="pos", kind="nominal", name="POS_first")
def pos_first(candidate: Candidate) -> str:
    """Part of speech of the first token."""
    return candidate.tokens[0].tag


@feature(group="pos", kind="nominal", name="POS_last")
def pos_last(candidate: Candidate) -> str:
    """Part of speech of the last token."""
    return candidate.tokens[-1].tag


def _percentage(candidate: Candidate, *tags: str) -> float:
    return 100 * sum(map(candidate.tags.count, tags)) / len(candidate.tags)


@feature(group="pos", kind="numeric", name="%nouns")
def nouns(candidate: Candidate) -> float:
    """Percentage of nouns, proper ones included."""
    return _percentage(candidate, "NOUN", "PROPN")


@feature(group="pos", kind="numeric", name="%verbs")
def verbs(candidate: Candidate) -> float:
    """Percentage of verbs, auxiliaries included."""
    return _percentage(candidate, "VERB", "AUX")


@feature(group="pos", kind="numeric", name="%adjectives")
def adjectives(candidate: Candidate) -> float:
    """Percentage of adjectives."""
    return _percentage(candidate, "ADJ")


@feature(group="pos", kind="numeric", name="%adverbs")
def adverbs(candidate: Candidate) -> float:
    """Percentage of adverbs."""
    return _percentage(candidate, "ADV")


@feature(group="pos", kind="numeric", name="%prepos")
def prepositions(candidate: Candidate) -> float:
    """Percentage of prepositions."""
    return _percentage(candidate, "ADP")
