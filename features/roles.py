"""An extra feature from the semantic role labeller."""

from sentprune.features.registry import feature
from sentprune.roles.frames import Argument
from sentprune.syntax.candidates import Candidate
from sentprune.syntax.sentence import Sentence

_NONE = "-"


def _roles(sentence: Sentence) -> dict[int, str]:
    if Argument not in sentence.notes:
        from sentprune.roles.labeller import label_roles

        links = sorted(
            (-abs(frame.predicate - argument.head), argument.head, argument.role)
            for frame in label_roles(sentence)
            for argument in frame.arguments
        )
        sentence.notes[Argument] = {head: role for _, head, role in links}
    roles: dict[int, str] = sentence.notes[Argument]
    return roles


@feature(group="semantics", kind="nominal")
def role(candidate: Candidate) -> str:
    """Semantic role of the subtree's head for the nearest of its predicates."""
    return _roles(candidate.sentence).get(candidate.pivot.index, _NONE)
