"""Extra features: the words themselves. A complement is described by the subtree it leaves."""

from sentprune.features.registry import feature
from sentprune.syntax.candidates import Candidate
from sentprune.syntax.sentence import Token

_NONE = "-"


def _form(token: Token | None) -> str:
    """Names and numbers are too many to learn one by one, so their tag stands for them."""
    if token is None:
        return _NONE
    if token.upos in ("PROPN", "NUM") and token.entity[2:] != "DATE":
        return token.upos
    return (token.lemma or token.text).lower()


@feature(group="lexical", kind="nominal")
def head_word(candidate: Candidate) -> str:
    """Lemma of the subtree's head."""
    return _form(candidate.pivot)


@feature(group="lexical", kind="nominal")
def parent_word(candidate: Candidate) -> str:
    """Lemma of the subtree's parent."""
    return _form(candidate.sentence[candidate.pivot.head])


@feature(group="lexical", kind="nominal")
def marker(candidate: Candidate) -> str:
    """The preposition or conjunction that introduces the subtree."""
    tokens = candidate.sentence.tokens
    for child in candidate.sentence.children[candidate.pivot.index]:
        if tokens[child].relation in ("case", "mark", "cc"):
            return tokens[child].text.lower()
    return _NONE


@feature(group="lexical", kind="nominal")
def frame(candidate: Candidate) -> str:
    """The parent's lemma with the subtree's relation and marker: "accuse obl of"."""
    return f"{parent_word(candidate)} {candidate.pivot.relation} {marker(candidate)}"


@feature(group="lexical", kind="nominal")
def first_word(candidate: Candidate) -> str:
    """Lemma of the first token."""
    return _form(candidate.tokens[0])


@feature(group="lexical", kind="nominal")
def word_before(candidate: Candidate) -> str:
    """Lemma of the token before."""
    return _form(candidate.before)


@feature(group="lexical", kind="nominal")
def word_after(candidate: Candidate) -> str:
    """Lemma of the token after."""
    return _form(candidate.after)


@feature(group="lexical", kind="nominal")
def root_word(candidate: Candidate) -> str:
    """Lemma of the sentence's root."""
    return _form(candidate.sentence[candidate.sentence.root])


@feature(group="lexical", kind="nominal")
def head_entity(candidate: Candidate) -> str:
    """Entity type of the subtree's head."""
    return candidate.pivot.entity[2:] or _NONE
