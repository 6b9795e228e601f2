"""Places where a cut would show, judged by the words on both sides and not by the tree."""

import itertools
import re
from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import PEOPLE
from sentprune.syntax.sentence import Sentence, Token
from sentprune.text.lexicon import Lexicon, load_lexicon
from sentprune.text.words import Word, Words

_NOUNS = ("NOUN", "PROPN")
_LINKS = ("case", "mark", "fixed", "cc")
_ARGUMENTS = ("nsubj", "obj", "obl", "nmod", "conj")
_GLUED_SENTENCES = re.compile(r"[a-z]{2}\.[A-Z][a-z]")
_PARTNER_REACH = 9
_PARTICLE = 3
"""The most letters of "de" or "van". Longer words in lower case are mistagged as names."""


def seams_of(words: Words) -> Iterator[Need]:
    sentence = words.sentence
    lexicon = load_lexicon(sentence.language)
    if not lexicon.times:  # without the lists of exceptions, most neighbours would be tied
        return
    for left, right in itertools.pairwise(words):
        if left.tokens.stop == right.tokens.start:
            forward, backward = _ties(sentence, lexicon, left, right)
            if forward:
                yield left.head.index, right.head.index
            if backward:
                yield right.head.index, left.head.index
    yield from _set_phrases(sentence, lexicon)
    yield from _correlatives(sentence, lexicon)


def _ties(sentence: Sentence, lexicon: Lexicon, left: Word, right: Word) -> tuple[bool, bool]:
    """Whether the left of two neighbours needs the right, and whether the right needs the left."""
    before, after = sentence[left.tokens[-1]], sentence[right.tokens[0]]
    if left.start == 0 and lexicon.dateline_end(sentence.text):
        return False, False
    if _GLUED_SENTENCES.search(sentence.text, left.start, right.end):
        return True, True
    if before.xpos == after.xpos == "FW" or _is_stray_link(left.head) or _is_stray_link(right.head):
        return True, True
    if _is_capitalised(before, lexicon) and after.text.istitle() and after.upos in ("DET", "PRON"):
        return False, before.text.endswith(".")  # "in Calif. The fire": the stop must stay
    if _is_capitalised(before, lexicon) and _is_capitalised(after, lexicon):
        is_title = before in lexicon.titles
        stands_alone = is_title or after in lexicon.titles or _may_open_name(sentence, after)
        is_name = left.head.upos not in ("ADJ", "NOUN") or after.upos == "NUM"  # "Formula One"
        return not is_title, is_name and not stands_alone
    if before.xpos == "POS" and sentence[left.head.head].upos not in _NOUNS:
        return True, False
    if after.upos == "ADP":  # "by-election" is a noun
        after = sentence[right.tokens[-1]]
    forward = _needs_next(lexicon, left.head, after)
    return forward, _needs_previous(sentence, lexicon, before, right.head)


def _needs_next(lexicon: Lexicon, word: Token, following: Token) -> bool:
    """A noun before a noun describes that one, so nothing may go from between them."""
    if word in lexicon.prefixes or (word in lexicon.negations and following.upos == "DET"):
        return True
    if word.upos not in _NOUNS or word in lexicon.titles or word in lexicon.times:
        return False
    is_premodifier = word.relation in ("compound", "amod") and word.head > following.index
    return is_premodifier or (following.upos in ("NOUN", "NUM") and following not in lexicon.times)


def _needs_previous(sentence: Sentence, lexicon: Lexicon, previous: Token, word: Token) -> bool:
    """As in "Monday night", "five moves ahead", "country wide" and "shop chain Acme"."""
    if previous in lexicon.prefixes or (word in lexicon.times and previous in lexicon.times):
        return True
    if word.upos != "NOUN":
        return word.upos == "ADJ" and previous.upos == "NOUN" and word in lexicon.needs_modifier
    if previous.upos == "NUM":
        return word.has("Number", "Plur") and word.relation not in _ARGUMENTS
    describes_name = word.relation == "compound" and sentence[word.head].upos == "PROPN"
    return describes_name and previous.upos == "NOUN"


def _is_capitalised(token: Token, lexicon: Lexicon) -> bool:
    is_capital = token.index > 0 and token.text[0].isupper() and token.text != "I"
    is_name = token.upos == "PROPN" and (token.text[0].isupper() or len(token.text) <= _PARTICLE)
    return (is_capital or is_name) and token not in lexicon.times


def _may_open_name(sentence: Sentence, token: Token) -> bool:
    """A person's first name, or the second of two. "Kim Jong Un" and "Edward IV" stay whole."""
    if token.entity[2:] not in PEOPLE:
        return False
    following = sentence.tokens[token.index + 1 : token.index + 2]
    is_last = not any(each.entity[0:1] == "I" for each in following)
    is_surname = is_last and token.text.istitle() and sentence[token.index - 1].entity[:1] == "B"
    return token.entity[0] == "B" or is_surname


def _is_stray_link(token: Token) -> bool:
    """A link that the tree does not treat as one ("less than half"), or a word it calls a mark."""
    if token.relation == "punct" or token.text == "&":
        return True
    if token.upos == "CCONJ":
        return token.deprel == "cc" and token.head < token.index
    is_link = token.xpos in ("IN", "TO") and token.deprel != "compound:prt"
    return is_link and token.relation not in _LINKS


def _set_phrases(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    for phrase in lexicon.set_phrases.find([token.text.lower() for token in sentence]):
        for first, second in itertools.pairwise(phrase):
            yield first, second
            yield second, first


def _correlatives(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """The second half of "so fast that" or "more useful than" keeps the first."""
    for first in sentence:
        is_comparative = first.has("Degree", "Cmp")
        if not is_comparative and not lexicon.correlatives.starts_with(first.text):
            continue
        opener = "more" if is_comparative else first.text
        for second in sentence.tokens[first.index + 1 : first.index + _PARTNER_REACH]:
            if second.is_punct and second.text != "-":
                break
            if lexicon.correlatives.has_phrase(opener, second.text):
                yield second.index, first.index
                if not is_comparative or second.index == first.index + 1:
                    yield first.index, second.index
                break
