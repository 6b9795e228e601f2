"""Signs in the word order that a tree has a phrase wrong, and what must then stay to be safe."""

import itertools
from collections.abc import Iterator

from sentprune.compressors.decoding.clauses import NOMINAL, clause_nets, word_before
from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import SUBJECTS, start_of
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import load_lexicon
from sentprune.text.punctuation import DASHES
from sentprune.text.words import Words

_FORWARD_TAGS = ("DET", "ADP", "SCONJ", "CCONJ")
_NOUNS = ("NOUN", "PROPN", "NUM")


def safety_nets(words: Words) -> Iterator[Need]:
    nets = (_loose_ends, _far_modifiers, _odd_conjuncts, _phrases_past_a_comma, _pairings, _asides)
    for net in (*nets, clause_nets):
        yield from net(words.sentence)
    yield from _odd_phrases(words)


def _loose_ends(sentence: Sentence) -> Iterator[Need]:
    """An article or preposition with no head after it keeps the word that follows it."""
    genitives = load_lexicon(sentence.language).genitives
    for token, following in itertools.pairwise(sentence):
        if token.xpos == "POS":
            is_loose = sentence[token.head].deprel != "nmod:poss"
        else:
            points_forward = token.upos in _FORWARD_TAGS or token.xpos in ("TO", "PRP$")
            is_on_verb = token.relation in ("det", "case") and sentence[token.head].upos == "VERB"
            is_loose = points_forward and (token.head < token.index or is_on_verb)
        is_loose = is_loose and token.relation not in ("compound", "fixed")
        opens_preposition = token.upos in ("ADP", "ADV") and following in genitives  # "off of"
        if (is_loose or opens_preposition) and not following.is_punct:
            yield token.index, following.index
        if opens_preposition:
            yield following.index, token.index


def _far_modifiers(sentence: Sentence) -> Iterator[Need]:
    """A phrase that follows one noun and is hung on another may well belong to the nearer."""
    genitives = load_lexicon(sentence.language).genitives
    for token in sentence:
        start = start_of(sentence, token)
        is_near = start in genitives or (start.xpos == "VBG" and start.relation == "case")
        is_doubtful = token.relation in ("acl", "appos") or (is_near and start is not token)
        if is_doubtful and NO_HEAD < token.head < start.index:
            before = next(
                t
                for t in reversed(sentence.tokens[: start.index])
                if not t.is_punct or t.index == token.head
            )
            if before.upos in _NOUNS:
                yield token.index, before.index


def _odd_conjuncts(sentence: Sentence) -> Iterator[Need]:
    """A noun or another form that is coordinated with a verb belongs with the words before it."""
    for token in (token for token in sentence if token.relation == "conj"):
        is_clause = token.upos in ("VERB", "AUX") or sentence.dependents(
            token.index, "cop", *SUBJECTS
        )
        first = sentence[token.head]
        is_unlike = token.xpos in ("VB", "VBG") and token.xpos != first.xpos
        is_unlike = is_unlike and not sentence.dependents(token.index, "aux", *SUBJECTS)
        if first.upos == "VERB" and (is_unlike or not is_clause):
            start = sentence.subtrees[token.index][0]
            yield from ((token.index, before) for before in word_before(sentence, start))


def _phrases_past_a_comma(sentence: Sentence) -> Iterator[Need]:
    """In "Ann Lee, aide to the mayor", the last phrase cannot belong to what precedes the comma."""
    for token in (t for t in sentence if t.relation in ("nmod", "obl") and t.head < t.index):
        between = sentence.tokens[token.head + 1 : sentence.subtrees[token.index][0]]
        if between and not between[-1].is_punct and any(t.text == "," for t in between):
            yield token.index, between[-1].index


def _odd_phrases(words: Words) -> Iterator[Need]:
    """Phrases that do not look like what the tree calls them stay with the words beside them."""
    sentence, lexicon = words.sentence, load_lexicon(words.sentence.language)
    if not lexicon.times:  # "on Monday" and its like would all look odd
        return
    timely = {token.index for token in sentence if token in lexicon.times}
    for token in (word.head for word in words if word.head.head != NO_HEAD):
        inside = [w for i in sentence.subtrees[token.index] if (w := words.of_token[i]) is not None]
        start, stop = words[inside[0]].tokens.start, words[inside[-1]].tokens.stop
        is_bare = token.upos in NOMINAL and sentence[start].upos in NOMINAL
        is_bare = is_bare and token.index not in timely and not _has_link(sentence, token)
        if is_bare:
            yield from _bare_phrase(sentence, token, start, stop)
        if not inside[0]:
            continue
        before, follows = words[inside[0] - 1].head, token.head < token.index
        is_loose = follows and (is_bare or token.deprel == "compound:prt")
        if is_loose and before.upos != "ADV" and before.index not in timely:
            yield token.index, before.index
        if token.relation == "advmod" and token in lexicon.particles and before.upos == "NOUN":
            yield token.index, before.index  # "his first season back"
        if stop == len(sentence):
            continue
        if follows and all(
            sentence[i].upos in _NOUNS and i not in timely for i in (stop - 1, stop)
        ):
            yield stop, stop - 1
        opens_phrase = before.relation in ("det", "case") or before.xpos == "PRP$"
        if opens_phrase and not follows and sentence[stop].text == ",":
            yield before.index, token.index


def _has_link(sentence: Sentence, token: Token) -> bool:
    return bool(sentence.dependents(token.index, "case", "mark", "cc", "cop"))


def _bare_phrase(sentence: Sentence, noun: Token, start: int, stop: int) -> Iterator[Need]:
    """A noun with neither preposition nor role of its own is part of some other phrase."""
    touches = start > 0 and not sentence[start - 1].is_punct
    is_second = noun.relation == "nsubj" and len(sentence.dependents(noun.head, "nsubj")) > 1
    is_cut_off = noun.relation in ("obj", "dep") and noun.head < noun.index and not touches
    if noun.relation in ("obl", "advmod", "advcl") or is_second or is_cut_off:
        yield from ((noun.index, each.index) for each in sentence.dependents(noun.index))
        if touches:
            yield start - 1, noun.index
        if stop < noun.head:
            yield noun.index, stop


def _pairings(sentence: Sentence) -> Iterator[Need]:
    """Words like "between" and "both" promise a second half, wherever the parser attached it."""
    forms = [token.text.lower() for token in sentence]
    promising = {found[-1] for found in load_lexicon(sentence.language).pairing_words.find(forms)}
    for token in sentence:
        if token.deprel == "cc:preconj" or token.index in promising:
            joint = next((t for t in sentence.tokens[token.index + 1 :] if t.deprel == "cc"), None)
            if joint and not (
                token.relation in ("case", "det") and _is_plural_alone(sentence, token)
            ):
                yield token.index, joint.index


def _is_plural_alone(sentence: Sentence, opener: Token) -> bool:
    noun = sentence[opener.head]
    return noun.has("Number", "Plur") and not sentence.dependents(noun.index, "conj")


def _asides(sentence: Sentence) -> Iterator[Need]:
    """Between brackets or two dashes, pieces that the parser left apart stand or fall together."""
    opened: int | None = None
    for token in sentence:
        if opened is None and (token.text == "(" or token.text in DASHES):
            opened = token.index
        elif opened is not None and (token.text == ")" or token.text == sentence[opened].text):
            inside = sentence.tokens[opened + 1 : token.index]
            tops = [t.index for t in inside if not (t.is_punct or opened < t.head < token.index)]
            yield from itertools.pairwise([*tops, *tops[:1]])
            opened = None
