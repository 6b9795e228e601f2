"""What a run found, in words."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from sentprune.benchmarks.report.tables import printable


@dataclass(frozen=True)
class Finding:
    text: str
    """The answer, in one sentence."""
    details: Sequence[str] = ()
    _: KW_ONLY
    names: Sequence[str] = ()
    """What the answer points to, such as the chosen features."""
    figures: Mapping[str, str] = field(default_factory=dict)
    """A few numbers that the page sets large, by their captions."""

    @property
    def lines(self) -> list[str]:
        return [
            printable(line) for line in (self.text, ", ".join(self.names), *self.details) if line
        ]


def winner_sentence(
    measure: str, scores: Mapping[str, float], tied: Sequence[str], spec: str = ".3f"
) -> str:
    """Who won, by how much, and who cannot be told from the winner.

    >>> winner_sentence("F1", {"a": 0.5, "b": 0.75, "c": 0.7}, [])
    'b has the best F1, 0.750, which is 0.050 above c.'
    >>> winner_sentence("F1", {"a": 0.5, "b": 0.75, "c": 0.7}, ["c"])
    'b has the best F1, 0.750, but c cannot be told from it. It is 0.250 above a.'
    """
    winner, *others = sorted(scores, key=lambda name: -scores[name])
    if not others:
        return f"{winner} scores {scores[winner]:{spec}} on {measure}."
    opening = f"{winner} has the best {measure}, {scores[winner]:{spec}}"
    leads = [f"{scores[winner] - scores[n]:{spec}} above {n}" for n in others if n not in tied]
    if not tied:
        return f"{opening}, which is {leads[0]}."
    *rest, last = tied
    names = f"{', '.join(rest)} and {last}" if rest else last
    lead = f" It is {leads[0]}." if leads else ""
    return f"{opening}, but {names} cannot be told from it.{lead}"


def verdict(difference: float, *, is_significant: bool) -> str:
    if not is_significant:
        return "no difference"
    return "better" if difference > 0 else "worse"
