"""An extra feature from the semantic role labeller."""

from dataclasses import dataclass

from sentprune.features.registry import feature
from sentprune.syntax.candidates import Candidate
from sentprune.syntax.sentence import Sentence

_NONE = "-"


@dataclass
class _LatestRoles:
    """Candidates come sentence by sentence, so remembering one sentence's roles is enough."""

    latest: tuple[Sentence, dict[int, str]] | None = None

    def of(self, sentence: Sentence) -> dict[int, str]:
        from sentprune.roles.labeller import label_roles

        latest = self.latest
        if latest is None or latest[0] is not sentence:
            links = sorted(
                (-abs(frame.predicate - argument.head), argument.head, argument.role)
                for frame in label_roles(sentence)
                for argument in frame.arguments
            )
            latest = self.latest = sentence, {head: role for _, head, role in links}
        return latest[1]


_roles = _LatestRoles()


@feature(group="semantics", kind="nominal")
def role(candidate: Candidate) -> str:
    """Semantic role of the subtree's head for the nearest of its predicates."""
    return _roles.of(candidate.sentence).get(candidate.pivot.index, _NONE)
