"""The phrase type of a subtree, in the labels of the Penn Treebank."""

from collections.abc import Mapping

from sentprune.syntax.candidates import Candidate
from sentprune.syntax.sentence import Span

_BY_HEAD = {"ADJ": "ADJP", "ADV": "ADVP", "INTJ": "INTJ", "ADP": "PP", "SCONJ": "SBAR"}


def phrase_type(candidate: Candidate) -> str:
    if candidate.kind != "subtree":
        return "LEAF" if candidate.kind == "word" else "X"
    constituents = candidate.sentence.constituents
    return from_brackets(candidate, constituents) if constituents else from_dependencies(candidate)


def from_brackets(candidate: Candidate, constituents: Mapping[Span, str]) -> str:
    """The label of the smallest constituent around the candidate, less a leading conjunction."""
    first = candidate[1 if candidate[0].relation == "cc" else 0].index
    last = candidate[-1].index
    around = [span for span in constituents if span[0] <= first and last < span[1]]
    return constituents[min(around, key=lambda span: span[1] - span[0])] if around else "X"


def from_dependencies(candidate: Candidate) -> str:
    head = candidate.head
    dependents = candidate.sentence.dependents(head.index)
    relations = {token.relation for token in dependents}
    marks = [token for token in dependents if token.relation == "mark"]
    if head.upos in ("VERB", "AUX") or "cop" in relations:
        has_subject = not relations.isdisjoint(("nsubj", "csubj", "expl"))
        opens_with_wh = candidate[0].xpos.startswith("W") or candidate[0].has("PronType", "Rel")
        if marks and not has_subject:
            return "VP" if marks[0].upos == "PART" else "PP"
        if marks or opens_with_wh:
            return "SBAR"
        return "S" if has_subject else "VP"
    if any(token.relation == "case" and token.index < head.index for token in dependents):
        return "PP"
    if head.relation == "nummod":
        return "QP"
    if head.relation == "compound" and head.upos in ("NOUN", "PROPN"):
        return "NML"
    return _BY_HEAD.get(head.upos, "NP")
