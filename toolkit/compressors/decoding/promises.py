"""Words that lead a reader to expect others, though the tree does not join the two."""

import itertools
from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import PEOPLE, SUBJECTS, is_finite
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import Lexicon, load_lexicon

_REACH = 12
_SHORT = 4


def promises_of(sentence: Sentence) -> Iterator[Need]:
    lexicon = load_lexicon(sentence.language)
    phrases = (_linked_names, _abbreviations, _time_spans, _coordinations, _unfinished)
    for promise in (*phrases, _subordinators, _reports, _frames, _speakers):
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


def _unfinished(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "40 of its shops", ", up from May", "her London flat" and "as talks collapsed"."""
    for token in (token for token in sentence if NO_HEAD < token.head < token.index):
        head, start = sentence[token.head], sentence[sentence.subtrees[token.index][0]]
        if head in lexicon.particles and sentence[head.index - 1].text == ",":
            yield head.index, token.index
        if start.index != head.index + 1:
            continue
        is_head_too = token.relation in ("amod", "appos") and token.upos in ("ADJ", "NOUN")
        is_bare = head.upos == "NOUN" and not sentence.dependents(head.index, "det")
        is_head_too = is_head_too or (is_bare and token.relation == "appos")
        if is_head_too or (head.upos == "NUM" and start in lexicon.genitives):
            yield head.index, token.index
        if token.relation == "acl" and token.xpos in ("VBN", "VBD"):
            links = sentence.dependents(head.index, "case")
            yield from ((t.index, token.index) for t in links if t in lexicon.likening_words)


def _frames(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """A verb keeps its own preposition, even if the tree gives that to the object."""
    for noun in (token for token in sentence if token.relation == "obj"):
        for phrase in sentence.dependents(noun.index, "nmod"):
            for link in sentence.dependents(phrase.index, "case"):
                if lexicon.verb_frames.has_phrase(sentence[noun.head].lemma, link.text):
                    yield noun.index, phrase.index


def _subordinators(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """Before a clause that has no link, "as" or "after" is likely its link, not a preposition."""
    for verb in (token for token in sentence if token.relation in ("advcl", "ccomp")):
        dependents = sentence.dependents(verb.index)
        if any(t.relation == "mark" or t.xpos == "WRB" for t in dependents):
            continue
        has_subject = any(t.relation in SUBJECTS for t in dependents)
        if verb.relation == "advcl" if has_subject else is_finite(verb):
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


def _speakers(sentence: Sentence, _: Lexicon) -> Iterator[Need]:
    """In "Acme said it will close", the pronoun names nobody without the speaker."""
    for clause in (token for token in sentence if token.relation == "ccomp"):
        speakers = [t for t in sentence.dependents(clause.head, "nsubj") if t.upos != "PRON"]
        for pronoun in sentence.dependents(clause.index, "nsubj"):
            if pronoun.has("PronType", "Prs") and pronoun.has("Person", "3"):
                yield from ((pronoun.index, t.index) for t in speakers if t.index < pronoun.index)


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
