"""Signs in the word order that a tree is wrong, and what must then stay to be safe."""

import itertools
from collections.abc import Collection, Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import OBJECTS, SUBJECTS, is_finite
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import load_lexicon
from sentprune.text.punctuation import DASHES
from sentprune.text.words import Words

_FORWARD_TAGS = ("DET", "ADP", "SCONJ", "CCONJ")
_LEANING = ("det", "case", "aux", "cop", "fixed")


def safety_nets(sentence: Sentence) -> Iterator[Need]:
    for net in (_loose_ends, _far_modifiers, _odd_conjuncts, _lost_arguments, _pairings, _asides):
        yield from net(sentence)


def reads_as_a_clause(words: Words, kept: Collection[int]) -> bool:
    """Whether there is a finite verb, and function words and arguments stay with their heads.

    This trusts only the short arcs of the tree, which parsers rarely get wrong.
    """
    sentence = words.sentence
    present = {index for word in kept for index in words[word].tokens}
    finite = [index for index in present if is_finite(sentence[index])]
    if not finite or sentence[min(present)].upos in ("VERB", "AUX"):
        return False
    for token in sentence:
        stays, head_stays = token.index in present, token.head in present
        leans = token.relation in _LEANING or token.deprel == "nmod:poss"
        if stays and not head_stays and (leans or token.relation in (*SUBJECTS, "mark")):
            return False
        if head_stays and not stays and (leans or token.relation in (*SUBJECTS, "obj")):
            return False
    # A second clause that starts after a gap would run on from the first.
    subjects = (t for t in sentence if t.relation in SUBJECTS and t.index in present)
    starts = [*finite, *(sentence.subtrees[t.index][0] for t in subjects if t.index < t.head)]
    return all(index - 1 in present for index in starts if index > min(finite))


def _loose_ends(sentence: Sentence) -> Iterator[Need]:
    """An article or preposition with no head after it keeps the word that follows it."""
    genitives = load_lexicon(sentence.language).genitives
    for token, following in itertools.pairwise(sentence):
        if token.xpos == "POS":
            is_loose = sentence[token.head].deprel != "nmod:poss"
        else:
            points_forward = token.upos in _FORWARD_TAGS or token.xpos in ("TO", "PRP$")
            is_loose = points_forward and token.head < token.index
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
        start = sentence[sentence.subtrees[token.index][0]]
        is_doubtful = token.relation in ("acl", "appos") or (
            start in genitives and start is not token
        )
        if is_doubtful and NO_HEAD < token.head < start.index:
            before = next(
                t
                for t in reversed(sentence.tokens[: start.index])
                if not t.is_punct or t.index == token.head
            )
            if before.upos in ("NOUN", "PROPN", "NUM"):
                yield token.index, before.index


def _odd_conjuncts(sentence: Sentence) -> Iterator[Need]:
    """A noun that is said to be coordinated with a verb belongs with the words before it."""
    for token in (token for token in sentence if token.relation == "conj"):
        is_clause = token.upos in ("VERB", "AUX") or sentence.dependents(
            token.index, "cop", *SUBJECTS
        )
        if sentence[token.head].upos == "VERB" and not is_clause:
            before = sentence.tokens[: sentence.subtrees[token.index][0]]
            yield from ((token.index, t.index) for t in [t for t in before if not t.is_punct][-1:])


def _lost_arguments(sentence: Sentence) -> Iterator[Need]:
    """A verb without a subject keeps the noun before it, and without an object the one after."""
    for verb in (token for token in sentence if token.upos == "VERB"):
        relations = {token.relation for token in sentence.dependents(verb.index)}
        is_tensed = verb.xpos in ("VBD", "VBZ", "VBP") or "aux" in relations
        if (
            verb.relation in ("root", "ccomp", "parataxis")
            and is_tensed
            and relations.isdisjoint(SUBJECTS)
        ):
            nouns = [
                t for t in sentence.tokens[: verb.index] if t.upos in ("NOUN", "PROPN", "PRON")
            ]
            yield from ((verb.index, noun.index) for noun in nouns[-1:])
        if verb.xpos and verb.relation not in ("amod", "case") and relations.isdisjoint(OBJECTS):
            for following in sentence.tokens[verb.index + 1 : verb.index + 2]:
                if following.upos in (
                    "DET",
                    "NUM",
                    "NOUN",
                    "PROPN",
                    "ADJ",
                ) and not _is_circumstance(sentence, following):
                    yield verb.index, following.index


def _is_circumstance(sentence: Sentence, token: Token) -> bool:
    head = sentence[token.head]
    return any(each.relation in ("obl", "advmod") for each in (token, head, sentence[head.head]))


def _pairings(sentence: Sentence) -> Iterator[Need]:
    """Words like "between" and "both" promise a second half, wherever the parser attached it."""
    pairing_words = load_lexicon(sentence.language).pairing_words
    for token in sentence:
        if token.deprel == "cc:preconj" or (token.relation == "case" and token in pairing_words):
            joint = next((t for t in sentence.tokens[token.index + 1 :] if t.deprel == "cc"), None)
            if joint and not (token.relation == "case" and _is_plural_alone(sentence, token)):
                yield token.index, joint.index


def _is_plural_alone(sentence: Sentence, preposition: Token) -> bool:
    noun = sentence[preposition.head]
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
