"""A looser grammar for trees that may be wrong, which trusts only the arcs within phrases."""

import math
from collections.abc import Collection, Iterator, Sequence

from sentprune.compressors.decoding.branching import best_with_needs
from sentprune.compressors.decoding.constraints import Fines, Need
from sentprune.compressors.decoding.grammar import as_words, fines_for
from sentprune.compressors.decoding.requirements import (
    SUBJECTS,
    Requirements,
    is_finite,
    is_wh_word,
)
from sentprune.syntax.sentence import NO_HEAD, Sentence
from sentprune.text.lexicon import load_lexicon
from sentprune.text.words import Words

_FUNCTION_WORDS = ("det", "case", "aux", "cop", "fixed", "mark")
_LEANING = (*_FUNCTION_WORDS, *SUBJECTS, "cc", "amod", "nummod")


def wanted(values: Sequence[float]) -> list[int]:
    return [word for word, value in enumerate(values) if value > 0]


class LooseGrammar:
    def __init__(self, words: Words, needs: Fines, guards: Sequence[tuple[int, int]]) -> None:
        self._words, self._guards = words, guards
        local = _local_needs(words)
        self._fines = needs | {pair: max(fine, needs.get(pair, 0)) for pair, fine in local.items()}
        self._unbreakable = [*guards, *as_words(words, _reported_clauses(words.sentence))]

    def best(self, values: Sequence[float], strictness: float = 1.0) -> list[int] | None:
        """The best set on no tree, if it keeps the meaning. `strictness` scales the fines."""
        fines = {pair: fine * strictness for pair, fine in self._fines.items() if strictness}
        kept = best_with_needs(wanted, values, fines | dict.fromkeys(self._unbreakable, math.inf))
        if not kept or _swaps_an_argument(self._words, set(kept)):
            return None
        return kept if _keeps_scopes(self._words, set(kept), self._guards) else None

    def fine(self, kept: Collection[int]) -> float:
        return sum(fine for (a, b), fine in self._fines.items() if a in kept and b not in kept)


def _swaps_an_argument(words: Words, kept: set[int]) -> bool:
    """As in "Police (said a man) fled", which reads well and is false."""
    orphaned, lost = set(), set()
    for token in (t for t in words.sentence if t.relation in ("nsubj", "obj")):
        stays, verb_stays = (words.of_token[index] in kept for index in (token.index, token.head))
        if stays and not verb_stays:
            orphaned.add(token.relation)
        elif verb_stays and not stays and token.upos != "PRON":
            lost.add(token.relation)
    return bool(orphaned & lost)


def _keeps_scopes(words: Words, kept: set[int], guards: Sequence[tuple[int, int]]) -> bool:
    """What negates or qualifies a word does the same for the clauses under it."""
    for word, needed in guards:
        scope = {words.of_token[i] for i in words.sentence.subtrees[words[word].head.index]}
        if not kept.issuperset((word, needed)) and not kept.isdisjoint((needed, *scope)):
            return False
    return True


def _local_needs(words: Words) -> Fines:
    """Function words, subjects and objects are firmly tied; what else is required, less so."""
    sentence = words.sentence
    requirements, lexicon = Requirements(sentence), load_lexicon(sentence.language)
    likely: list[Need] = []
    firm: list[Need] = []
    for token in (token for token in sentence if token.head != NO_HEAD and not token.is_punct):
        if token.relation in _LEANING or token.deprel in ("nmod:poss", "compound:prt"):
            firm.append((token.index, token.head))
        # These links go when a clause stands alone.
        is_complementiser = token.relation == "mark" and token in lexicon.complementisers
        if is_complementiser or token.relation == "cc" or not requirements.is_required(token):
            continue
        if token.relation != "mark":
            likely.append((token.head, token.index))
        if token.relation in (*_FUNCTION_WORDS, *SUBJECTS, "obj"):
            firm.append((token.head, token.index))
    return fines_for(words, likely, firm)


def _reported_clauses(sentence: Sentence) -> Iterator[Need]:
    """Freed from "shot down reports that", a clause would be asserted."""
    for clause in (token for token in sentence if token.deprel == "acl"):
        if sentence.dependents(clause.index, *SUBJECTS):
            noun = sentence[clause.head]
            yield clause.index, noun.index
            if noun.relation == "obj":
                yield noun.index, noun.head


def reads_as_a_clause(words: Words, kept: Collection[int]) -> bool:
    """Whether the words open like a statement, have a tensed verb, and do not run on."""
    sentence = words.sentence
    present = {index for word in kept for index in words[word].tokens}
    finite = [index for index in present if is_finite(sentence[index])]
    if _cannot_open(words, min(kept)):
        return False
    if not finite:
        return not any(map(is_finite, sentence))
    for joint in (token for token in sentence if token.deprel == "cc"):
        if joint.index not in present and {joint.head, sentence[joint.head].head} <= present:
            return False
    # A second clause that starts after a gap would run on from the first.
    subjects = (t for t in sentence if t.relation in SUBJECTS and t.index in present)
    starts = [*finite, *(sentence.subtrees[t.index][0] for t in subjects if t.index < t.head)]
    return all(index - 1 in present for index in starts if index > min(finite))


def _cannot_open(words: Words, word: int) -> bool:
    token = words.sentence[words[word].tokens[0]]
    if token in load_lexicon(words.sentence.language).complementisers:
        return is_wh_word(token)
    is_link = token.relation in ("mark", "case") or is_wh_word(token)
    return token.upos in ("VERB", "AUX") or (word > 0 and is_link)
