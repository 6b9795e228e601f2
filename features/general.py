"""The paper's general features: how long a candidate is and where it lies."""

from sentprune.features.registry import feature
from sentprune.syntax.candidates import Candidate


@feature(group="general", kind="numeric")
def length(candidate: Candidate) -> int:
    """Number of tokens."""
    return len(candidate.tokens)


@feature(group="general", kind="numeric")
def ratio(candidate: Candidate) -> float:
    """Number of tokens over that of the sentence."""
    return len(candidate.tokens) / len(candidate.sentence.tokens)


@feature(group="general", kind="numeric")
def rel_start(candidate: Candidate) -> float:
    """Share of the sentence's tokens that precede the candidate."""
    return candidate.tokens[0].index / len(candidate.sentence.tokens)


@feature(group="general", kind="numeric")
def rel_end(candidate: Candidate) -> float:
    """Share of the sentence's tokens up to and including the candidate's last."""
    return (candidate.tokens[-1].index + 1) / len(candidate.sentence.tokens)


@feature(group="general", kind="numeric")
def chars(candidate: Candidate) -> int:
    """Number of characters, without spaces."""
    return sum([len(token.text) for token in candidate.tokens])
