"""Which dependents may take the place of their head."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sentprune.compressors.decoding.requirements import (
    SUBJECTS,
    Requirements,
    is_finite,
    owners,
    start_of,
)
from sentprune.syntax.sentence import Sentence, Token
from sentprune.text.lexicon import load_lexicon

_FRAME = (*SUBJECTS, "aux", "cop", "mark", "case", "cc")
_NOUNS = ("NOUN", "PROPN", "PRON", "NUM")


class Succession(NamedTuple):
    """An `Heir`, in tokens."""

    heir: Token
    links: Sequence[Token]
    inherited: Sequence[Token]
    only_as_root: bool = False


class Heirs:
    def __init__(self, sentence: Sentence, requirements: Requirements) -> None:
        self._sentence, self._lexicon = sentence, load_lexicon(sentence.language)
        self._dependents, self._requirements = sentence.dependents, requirements

    def of(self, head: Token) -> Iterator[Succession]:
        for child in self._dependents(head.index, "ccomp", "parataxis", "conj", "appos", "nmod"):
            if self._is_bracketed(child) and not self._is_bracketed(head):
                continue
            if child.relation != "nmod" and self._is_statement(child):
                yield Succession(child, self._dependents(child.index, "cc", "mark"), (), True)
            elif child.relation == "conj" and self._fits_frame(head, child):
                links = self._dependents(child.index, "cc")
                yield Succession(child, links, self._shared_frame(head, child))
            elif child.relation == "appos" and self._names(head, child):
                yield Succession(child, (), self._dependents(head.index, *_FRAME))
            elif child.deprel == "nmod" and self._is_partitive(head, child):
                links = self._dependents(child.index, "case")
                yield Succession(child, links, self._dependents(head.index, *_FRAME))

    def _is_bracketed(self, token: Token) -> bool:
        return self._sentence.text.rfind("(", 0, token.start) > self._sentence.text.rfind(
            ")", 0, token.start
        )

    def _is_statement(self, clause: Token) -> bool:
        """Whether the clause could be a sentence: finite, with a subject, and no question."""
        dependents = self._dependents(clause.index)
        verbs = [clause, *(token for token in dependents if token.relation in ("aux", "cop"))]
        subjects = [token for token in dependents if token.relation in SUBJECTS]
        refers_back = clause.relation == "conj" and any(t.has("Person", "3") for t in subjects)
        return (
            bool(subjects)
            and not refers_back
            and not any(
                self._dependents(t.index, "mark") for t in dependents if t.relation == "conj"
            )
            and any(map(is_finite, verbs))
            and all(t in self._lexicon.complementisers for t in dependents if t.relation == "mark")
            and not any(map(self._requirements.opens_clause, dependents))
        )

    def _fits_frame(self, first: Token, second: Token) -> bool:
        """Whether the second of two conjuncts can stand where the first does."""
        if len(self._dependents(first.index, "conj")) > 1 or self._dependents(
            second.index, *SUBJECTS
        ):
            return False
        if self._requirements.needs_conjunct(first, second):
            return False
        if first.relation == "appos":  # "the analysts Ann Lee and Bo Chan"
            return False
        if first.upos in _NOUNS and second.upos in _NOUNS:
            is_plural = second.has("Number", "Plur")
            agrees = (
                is_plural if first.relation == "nsubj" else first.has("Number", "Plur") == is_plural
            )
            is_counted = any(t.has("Definite", "Ind") for t in self._dependents(first.index, "det"))
            if is_counted and not self._dependents(second.index, "det"):  # "a player and cash"
                return False
            return agrees and not self._dependents(second.index, "cop")
        if is_finite(second) or self._dependents(second.index, "aux", "cop"):
            return first.relation == "root" and not self._dependents(first.index, "expl")
        return first.tag == second.tag

    def _shared_frame(self, first: Token, second: Token) -> list[Token]:
        own = {token.relation for token in self._dependents(second.index)} - {"cc"}
        if is_finite(second) or not own.isdisjoint(("aux", "cop")):
            own |= {"aux", "cop"}
        shared = (*_FRAME, "det") if first.upos == second.upos == "NOUN" else _FRAME
        frame = self._dependents(first.index, *shared)
        if "det" in shared and own.isdisjoint(("det", "nmod")):  # "her coat and hat"
            frame += owners(self._sentence, first)
        return [token for token in frame if token.relation not in own]

    def _names(self, description: Token, name: Token) -> bool:
        """As in "the mayor, Ann Lee"."""
        is_one = description.upos == "NOUN" and description.has("Number", "Sing")
        return is_one and name.upos == "PROPN" and name.index > description.index

    def _is_partitive(self, head: Token, whole: Token) -> bool:
        start = start_of(self._sentence, whole)
        # As a subject or predicate, "one of the men" could not become plural.
        return (
            head in self._lexicon.partitives
            and head.relation in ("obj", "obl", "nmod")
            and not self._dependents(head.index, "cop")
            and not any(t in self._lexicon.likening_words for t in self._dependents(head.index))
            and start.index == head.index + 1
            and start in self._lexicon.genitives
        )
