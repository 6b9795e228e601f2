"""Words that lead a reader to expect the rest of a phrase, though the tree does not say so."""

import itertools
from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import PEOPLE, start_of
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import Lexicon, load_lexicon

_SHORT = 4


def phrase_promises(sentence: Sentence) -> Iterator[Need]:
    lexicon = load_lexicon(sentence.language)
    for promise in (_linked_names, _abbreviations, _time_spans, _coordinations, _unfinished):
        yield from promise(sentence, lexicon)


def _linked_names(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "District of Columbia" and "Transport for London"."""
    for first, link, second in _triples(sentence):
        if link in lexicon.name_links and first.index and first.text.istitle():
            is_whole = first.entity[2:] in PEOPLE or first in lexicon.times
            if second.text[0].isupper() and second not in lexicon.times and not is_whole:
                yield from itertools.pairwise((first.index, link.index, second.index))


def _abbreviations(sentence: Sentence, _: Lexicon) -> Iterator[Need]:
    """The tokeniser splits the stop from some, as in "No. 8"."""
    for word, stop, following in _triples(sentence):
        if stop.text == "." and len(word.text) <= _SHORT and word.text.istitle():
            yield word.index, following.index
            yield following.index, word.index


def _triples(sentence: Sentence) -> Iterator[tuple[Token, Token, Token]]:
    return zip(sentence, sentence.tokens[1:], sentence.tokens[2:], strict=False)


def _time_spans(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "a day after leaving", "well after noon" and "three days old"."""
    for span, after in itertools.pairwise(sentence):
        is_time = span in lexicon.times and span in lexicon.units
        if is_time and after in lexicon.needs_modifier:
            yield after.index, span.index
        if span.upos == "ADP" and after in lexicon.times and after.relation == "compound":
            yield span.index, after.index  # "On Monday lawyers…"
        is_link = after in lexicon.subordinators
        is_bare = is_time and not sentence.dependents(span.index, "case")
        is_open = is_bare and (is_link or after.upos == "ADV") and _is_counted(sentence, span)
        if is_open or (is_link and span in lexicon.leaning_adverbs):
            yield span.index, after.index


def _is_counted(sentence: Sentence, noun: Token) -> bool:
    dependents = sentence.dependents(noun.index)
    return any(t.relation == "nummod" or t.has("Definite", "Ind") for t in dependents)


def _coordinations(sentence: Sentence, _: Lexicon) -> Iterator[Need]:
    """As in "two directors, Ann and Bo", "the oil and gas giant" and "fraud and theft charges"."""
    for second in (token for token in sentence if token.relation == "conj"):
        first = sentence[second.head]
        if first.index > second.index:
            continue
        descriptions = sentence.dependents(first.index, "compound")
        if first.relation == "appos":
            descriptions = [sentence[first.head]]
        if any(t.upos == "NOUN" and t.has("Number", "Plur") for t in descriptions):
            yield first.index, second.index
        for joint in (t for t in sentence.dependents(second.index, "cc") if t.index < second.index):
            # "the ruling but weak party": the modifier may be the true conjunct.
            is_modifier = sentence[joint.index + 1].relation == "amod"
            if is_modifier and (first.upos == "VERB" or first.has("Number", "Sing")):
                yield joint.index, joint.index + 1
        own = {token.relation for token in sentence.dependents(second.index)}
        is_shared = second.upos == "NOUN" and "compound" in own and own.isdisjoint(("det", "nmod"))
        is_last_item = first.has("Number", "Sing") and second.has("Number", "Plur")
        is_near = is_last_item or sentence[first.index + 1].deprel == "cc"
        if is_shared and is_near and first.upos in ("NOUN", "PROPN"):
            yield first.index, second.index
            yield second.index, second.index - 1


def _unfinished(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "40 of its shops", ", up from May", "her London flat" and "as talks collapsed"."""
    for token in (token for token in sentence if NO_HEAD < token.head < token.index):
        head, start = sentence[token.head], start_of(sentence, token)
        if head in lexicon.particles and sentence[head.index - 1].text == ",":
            yield head.index, token.index
        if start.index != head.index + 1:
            continue
        is_head_too = token.relation in ("amod", "appos") and token.upos in ("ADJ", "NOUN")
        is_bare = head.upos == "NOUN" and not sentence.dependents(head.index, "det")
        is_head_too = is_head_too or (is_bare and token.relation == "appos")
        is_amount = head.upos == "NUM" or head in lexicon.units
        is_distance = head.deprel == "obl:unmarked" and head not in lexicon.times
        if is_head_too or (is_amount and (is_distance or start in lexicon.genitives)):
            yield head.index, token.index
        if token.relation == "acl" and token.xpos in ("VBN", "VBD"):
            links = sentence.dependents(head.index, "case")
            yield from ((t.index, token.index) for t in links if t in lexicon.likening_words)
