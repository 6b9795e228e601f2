"""The paper's named-entity features."""

from sentprune.features.registry import feature
from sentprune.syntax.candidates import Candidate

_NO_ENTITY = "null"


@feature(group="ner", kind="boolean")
def is_ner(candidate: Candidate) -> bool:
    """Whether the candidate is a named entity, or part of one."""
    return ner_type(candidate) != _NO_ENTITY


@feature(group="ner", kind="nominal")
def ner_type(candidate: Candidate) -> str:
    """Type of that entity, or null. A preposition or determiner before it is disregarded."""
    kind = ""
    for token in candidate:
        if not kind and token.relation in ("case", "det"):
            continue
        if not token.entity or (kind and token.entity != f"I-{kind}"):
            return _NO_ENTITY
        kind = token.entity[2:]
    return kind or _NO_ENTITY
