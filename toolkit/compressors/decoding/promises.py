"""Words that lead a reader to expect others, though the tree does not join the two."""

import itertools
from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import PEOPLE, SUBJECTS, is_finite, is_wh_word
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import Lexicon, load_lexicon

_REACH = 12
_SHORT = 4


def promises_of(sentence: Sentence) -> Iterator[Need]:
    lexicon = load_lexicon(sentence.language)
    phrases = (_linked_names, _abbreviations, _time_spans, _coordinations, _unfinished)
    clauses = (_subordinators, _opened_clauses, _reports, _frames, _speakers, _foci)
    for promise in (*phrases, *clauses):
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
        is_amount = head.upos == "NUM" or head in lexicon.units
        is_distance = head.deprel == "obl:unmarked" and head not in lexicon.times
        if is_head_too or (is_amount and (is_distance or start in lexicon.genitives)):
            yield head.index, token.index
        if token.relation == "acl" and token.xpos in ("VBN", "VBD"):
            links = sentence.dependents(head.index, "case")
            yield from ((t.index, token.index) for t in links if t in lexicon.likening_words)


def _frames(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """A verb keeps its own preposition, even if the tree gives that to the object."""
    for noun in (token for token in sentence if token.relation == "obj"):
        verb = sentence[noun.head].lemma
        if lexicon.verb_frames.starts_with(verb):
            later = (sentence[i] for i in sentence.subtrees[noun.index] if i > noun.index)
            links = [t for t in later if lexicon.verb_frames.has_phrase(verb, t.text)]
            yield from ((noun.index, link.index) for link in links[:1])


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


def _opened_clauses(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "the sum that the firm earned" and "a remark made after the game"."""
    for token, following in itertools.pairwise(sentence):
        is_link = token in lexicon.complementisers and token.upos != "DET"
        if is_link or is_wh_word(token):
            later = sentence.tokens[following.index : following.index + _REACH]
            yield from [(token.index, t.index) for t in later if t.upos in ("VERB", "AUX")][:1]
        is_participle = token.xpos == "VBN" and token.relation == "acl"
        if is_participle and not (following.is_punct or sentence.dependents(token.index)):
            yield token.index, following.index


def _foci(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "it only failed because of the rain"."""
    for adverb in (t for t in sentence if t in lexicon.focus_words and t.index < t.head):
        if sentence[adverb.head].upos == "VERB":
            phrases = sentence.dependents(adverb.head, "obl", "advcl")
            yield from [(adverb.index, t.index) for t in phrases if t.index > adverb.head][:1]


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
