"""How well a parser's trees match gold ones, and our phrase types match gold brackets."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sentprune.syntax.candidates import candidates
from sentprune.syntax.parser import Parser
from sentprune.syntax.phrases import from_brackets, from_dependencies
from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token


def attachment_scores(gold: Sequence[Sentence], parser: Parser) -> dict[str, float]:
    """UAS and LAS over gold words, from raw text, without punctuation or relation subtypes.

    A word that the parser tokenises differently counts as wrong.
    """
    counts: Counter[str] = Counter()
    parsed = parser.parse([each.text for each in gold], entities=False)
    for truth, guess in zip(gold, parsed, strict=True):
        found = {(token.start, token.end): token for token in guess}
        for word in (token for token in truth if not token.is_punct):
            match = found.get((word.start, word.end))
            counts["words"] += 1
            if match and _head_span(guess, match) == _head_span(truth, word):
                counts["UAS"] += 1
                counts["LAS"] += match.relation == word.relation
    return {name: counts[name] / max(1, counts["words"]) for name in ("UAS", "LAS")}


def _head_span(sentence: Sentence, token: Token) -> Span | None:
    if token.head == NO_HEAD:
        return None
    return sentence[token.head].start, sentence[token.head].end


def phrase_type_agreement(gold: Iterable[Sentence]) -> float:
    """The share of multi-word subtrees that dependencies and brackets give the same type."""
    agrees = [
        from_dependencies(candidate) == from_brackets(candidate, sentence.constituents)
        for sentence in gold
        if sentence.constituents
        for candidate in candidates(sentence)
        if candidate.kind == "subtree"
    ]
    return sum(agrees) / max(1, len(agrees))
