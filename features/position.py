"""Extra features: a subtree's exact place in the tree, and for a complement that of its subtree."""

from sentprune.features.registry import feature
from sentprune.syntax.candidates import Candidate
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token

_NONE = "-"


def _side(token: Token) -> str:
    return f"{token.deprel}{'<' if token.index < token.head else '>'}"


def _ancestry(sentence: Sentence, token: Token) -> list[Token]:
    """From the root's child down to `token`."""
    path = []
    while token.head != NO_HEAD:
        path.append(token)
        token = sentence.tokens[token.head]
    return path[::-1]


@feature(group="position", kind="nominal")
def relation(candidate: Candidate) -> str:
    """The full dependency relation, with < or > for the side of the parent."""
    return _side(candidate.pivot)


@feature(group="position", kind="nominal")
def parent_relation(candidate: Candidate) -> str:
    """The same for the parent."""
    return _side(candidate.sentence[candidate.pivot.head])


@feature(group="position", kind="nominal")
def branch(candidate: Candidate) -> str:
    """The first two relations on the way down from the root."""
    return " ".join(map(_side, _ancestry(candidate.sentence, candidate.pivot)[:2]))


@feature(group="position", kind="nominal")
def route(candidate: Candidate) -> str:
    """The kinds of relation between the root and the parent, each once."""
    above = _ancestry(candidate.sentence, candidate.pivot)[:-1]
    return " ".join(sorted({token.relation for token in above})) or _NONE


@feature(group="position", kind="nominal")
def head_tag(candidate: Candidate) -> str:
    """Part of speech of the subtree's head."""
    return candidate.pivot.tag


@feature(group="position", kind="numeric")
def parent_distance(candidate: Candidate) -> int:
    """Tokens from the parent to the subtree's head; negative to its left."""
    return candidate.pivot.index - candidate.pivot.head


@feature(group="position", kind="numeric")
def root_distance(candidate: Candidate) -> int:
    """Tokens from the root to the candidate's start; negative to its left."""
    return candidate.tokens[0].index - candidate.sentence.root


@feature(group="position", kind="numeric")
def start(candidate: Candidate) -> int:
    """Tokens before the candidate."""
    return candidate.tokens[0].index


@feature(group="position", kind="numeric")
def sentence_length(candidate: Candidate) -> int:
    """Tokens in the sentence."""
    return len(candidate.sentence.tokens)


@feature(group="position", kind="numeric")
def inner_siblings(candidate: Candidate) -> int:
    """Dependents of the same parent that stand between it and the subtree."""
    pivot = candidate.pivot
    low, high = sorted((pivot.index, pivot.head))
    return sum([low < sibling < high for sibling in candidate.sentence.children[pivot.head]])


@feature(group="position", kind="numeric")
def commas_from_root(candidate: Candidate) -> int:
    """Commas between the root and the subtree's head."""
    low, high = sorted((candidate.pivot.index, candidate.sentence.root))
    return [token.text for token in candidate.sentence.tokens[low:high]].count(",")


@feature(group="position", kind="nominal")
def parent_frame(candidate: Candidate) -> str:
    """Which core arguments the parent has."""
    return _arguments(candidate.sentence, candidate.pivot.head)


@feature(group="position", kind="nominal")
def root_frame(candidate: Candidate) -> str:
    """Which core arguments the root has."""
    return _arguments(candidate.sentence, candidate.sentence.root)


def _arguments(sentence: Sentence, head: int) -> str:
    found = sentence.dependents(head, "nsubj", "obj", "ccomp", "xcomp", "cop", "appos")
    return " ".join([_side(token) for token in found[:3]]) or _NONE
