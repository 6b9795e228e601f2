"""Words that lead a reader to expect others, though the tree does not join the two."""

import itertools
from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import PEOPLE, SUBJECTS, is_finite
from sentprune.syntax.sentence import Sentence, Token
from sentprune.text.lexicon import Lexicon, load_lexicon

_REACH = 12


def promises_of(sentence: Sentence) -> Iterator[Need]:
    lexicon = load_lexicon(sentence.language)
    for promise in (_linked_names, _subordinators, _reports, _time_spans, _coordinations):
        yield from promise(sentence, lexicon)


def _linked_names(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "District of Columbia" and "Transport for London"."""
    for first, link, second in zip(
        sentence, sentence.tokens[1:], sentence.tokens[2:], strict=False
    ):
        if link in lexicon.name_links and first.index and first.text.istitle():
            is_whole = first.entity[2:] in PEOPLE or first in lexicon.times
            if second.text[0].isupper() and second not in lexicon.times and not is_whole:
                yield from itertools.pairwise((first.index, link.index, second.index))


def _subordinators(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """Before a clause that has no link, "as" or "after" is likely its link, not a preposition."""
    for verb in (token for token in sentence if token.relation == "advcl"):
        dependents = sentence.dependents(verb.index)
        if any(t.relation == "mark" or t.xpos == "WRB" for t in dependents):
            continue
        if is_finite(verb) or any(t.relation in SUBJECTS for t in dependents):
            for token in reversed(sentence.tokens[max(0, verb.index - _REACH) : verb.index]):
                if token.relation == "case" and token in lexicon.subordinators:
                    yield token.index, verb.index
                    yield verb.index, token.index
                    break


def _reports(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """A verb of saying keeps what was said, wherever the tree has put it."""
    for verb in (t for t in sentence if t.upos == "VERB" and t in lexicon.reporting_verbs):
        said = sentence.dependents(verb.index, "ccomp", "xcomp", "obj")
        if all(token.index < verb.index for token in said):
            later = sentence.tokens[verb.index : verb.index + _REACH]
            yield from [(verb.index, t.index) for t in later if t in lexicon.complementisers][:1]
        if not said and verb.relation == "root":
            yield from (
                (verb.index, t.index) for t in sentence.tokens[: verb.index] if is_finite(t)
            )


def _time_spans(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "a day after leaving"."""
    for noun, link in itertools.pairwise(sentence):
        is_span = noun in lexicon.times and noun in lexicon.units and link in lexicon.subordinators
        if is_span and not sentence.dependents(noun.index, "case") and _is_counted(sentence, noun):
            yield noun.index, link.index


def _is_counted(sentence: Sentence, noun: Token) -> bool:
    dependents = sentence.dependents(noun.index)
    return any(t.relation == "nummod" or t.has("Definite", "Ind") for t in dependents)


def _coordinations(sentence: Sentence, _: Lexicon) -> Iterator[Need]:
    """As in "two directors, Ann and Bo" and "the oil and gas giant"."""
    for second in (token for token in sentence if token.relation == "conj"):
        first = sentence[second.head]
        if first.index > second.index:
            continue
        if first.relation == "appos" and sentence[first.head].has("Number", "Plur"):
            yield first.index, second.index
        own = {token.relation for token in sentence.dependents(second.index)}
        is_shared = second.upos == "NOUN" and "compound" in own and own.isdisjoint(("det", "nmod"))
        if (
            is_shared
            and first.upos in ("NOUN", "PROPN")
            and sentence[first.index + 1].deprel == "cc"
        ):
            yield first.index, second.index
            yield second.index, second.index - 1
