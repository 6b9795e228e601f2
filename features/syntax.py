"""The paper's syntax features."""

from sentprune.features.registry import feature
from sentprune.syntax import phrases
from sentprune.syntax.candidates import Candidate

# The sections of the UD v1 relation table, in v2 labels.
_GROUPS = {
    "core": "nsubj csubj obj iobj ccomp xcomp",
    "noncore": "obl advcl advmod",
    "spec": "vocative discourse expl aux cop mark punct",
    "noun": "nmod appos nummod acl amod det clf",
    "comp": "compound flat fixed goeswith",
    "coord": "conj cc",
    "case": "case",
    "loose": "list dislocated parataxis orphan reparandum",
}
_GROUP_OF = {relation: group for group, members in _GROUPS.items() for relation in members.split()}


@feature(group="syntax", kind="nominal")
def dependency(candidate: Candidate) -> str:
    """Relation to the parent, as one of nine groups."""
    return _GROUP_OF.get(candidate.head.relation, "other")


@feature(group="syntax", kind="numeric")
def depth(candidate: Candidate) -> int:
    """Distance from the root of the tree."""
    return candidate.sentence.depths[candidate.head.index]


@feature(group="syntax", kind="nominal")
def parent(candidate: Candidate) -> str:
    """Part of speech of the parent; ROOT for a complement."""
    return above.tag if (above := candidate.parent) else "ROOT"


@feature(group="syntax", kind="boolean")
def subj(candidate: Candidate) -> bool:
    """Whether the candidate contains a subject."""
    return not candidate.relations.isdisjoint(("nsubj", "csubj"))


@feature(group="syntax", kind="boolean")
def verb(candidate: Candidate) -> bool:
    """Whether the candidate contains a verb."""
    return "VERB" in candidate.tags or "AUX" in candidate.tags


@feature(group="syntax", kind="boolean")
def obj(candidate: Candidate) -> bool:
    """Whether the candidate contains an object."""
    return not candidate.relations.isdisjoint(("obj", "iobj"))


@feature(group="syntax", kind="nominal")
def phrase_type(candidate: Candidate) -> str:
    """Phrase type: NP, PP and so on; LEAF for a word, X for a complement."""
    return phrases.phrase_type(candidate)


@feature(group="syntax", kind="boolean")
def punct_in(candidate: Candidate) -> bool:
    """Whether the candidate contains punctuation."""
    return any(token.is_punct for token in candidate.tokens)


@feature(group="syntax", kind="boolean")
def punct_out(candidate: Candidate) -> bool:
    """Whether punctuation stands on both sides of the candidate."""
    return all(side is not None and side.is_punct for side in (candidate.before, candidate.after))
