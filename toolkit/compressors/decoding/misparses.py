"""Signs in the word order that a tree is wrong, and what must then stay to be safe."""

import itertools
from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import OBJECTS, SUBJECTS, is_finite
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import load_lexicon
from sentprune.text.punctuation import DASHES
from sentprune.text.words import Words

_FORWARD_TAGS = ("DET", "ADP", "SCONJ", "CCONJ")
_NEAR = 5
_NOUNS = ("NOUN", "PROPN", "NUM")
_NOMINAL = (*_NOUNS, "DET", "ADJ", "PRON")


def safety_nets(words: Words) -> Iterator[Need]:
    for net in (_loose_ends, _far_modifiers, _odd_conjuncts, _lost_arguments, _pairings, _asides):
        yield from net(words.sentence)
    yield from _lost_clauses(words.sentence)
    yield from _far_clauses(words.sentence)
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
            free = [noun for noun in nouns if noun.relation not in ("obl", "nmod", "compound")]
            yield from ((verb.index, noun.index) for noun in (*nouns[-1:], *free[-1:]))
        is_stray = verb.xpos in ("VBD", "VBZ", "VBP") and verb.index and "cc" not in relations
        if is_stray and relations.isdisjoint(SUBJECTS) and verb.relation not in ("root", "amod"):
            before = sentence[verb.index - 1]
            if not before.is_punct:
                yield before.index, verb.index
            before = next(
                (t for t in sentence.tokens[verb.index - 1 :: -1] if not t.is_punct), verb
            )
            yield verb.index, before.index
        if verb.xpos and verb.relation not in ("amod", "case") and relations.isdisjoint(OBJECTS):
            for following in sentence.tokens[verb.index + 1 : verb.index + 2]:
                if following.upos in _NOMINAL and not _is_circumstance(sentence, following):
                    yield verb.index, following.index
                    if verb.relation in ("acl", "advcl"):
                        yield following.index, verb.index


def _lost_clauses(sentence: Sentence) -> Iterator[Need]:
    """Under a root that is no predicate, any tensed verb or participle may be the main one."""
    root = sentence[sentence.root]
    if root.upos not in ("VERB", "AUX") and not sentence.dependents(root.index, "cop"):
        yield from (
            (root.index, token.index)
            for token in sentence
            if is_finite(token) or token.xpos == "VBN"
        )
        yield from (
            (root.index, t.index) for t in sentence.dependents(root.index, "compound", "amod")
        )


def _far_clauses(sentence: Sentence) -> Iterator[Need]:
    """A reported clause may belong to a nearer verb than its head, and a verb to a nearer name."""
    for token in sentence:
        if token.relation == "ccomp" and token.head < token.index:
            between = sentence.tokens[token.head + 1 : sentence.subtrees[token.index][0]]
            yield from [(token.index, t.index) for t in between if t.upos == "VERB"][-1:]
        if token.index and is_finite(token):
            name = sentence[token.index - 1]
            if name.relation == "appos" and name.index - name.head > _NEAR:
                yield token.index, name.index


def _odd_phrases(words: Words) -> Iterator[Need]:
    """Phrases that do not look like what the tree calls them stay with the words beside them."""
    sentence, lexicon = words.sentence, load_lexicon(words.sentence.language)
    for token in (word.head for word in words if word.head.head != NO_HEAD):
        inside = [i for i in sentence.subtrees[token.index] if words.of_token[i] is not None]
        first, last = (words.of_token[i] or 0 for i in (inside[0], inside[-1]))
        start, end = sentence[words[first].tokens[0]], sentence[words[last].tokens[-1]]
        before = words[first - 1].head if first else None
        after = sentence[end.index + 1] if end.index + 1 < len(sentence) else None
        is_time = token in lexicon.times
        is_bare = start.upos in _NOMINAL and token.upos in _NOMINAL and not is_time
        is_bare = is_bare and not sentence.dependents(token.index, "case", "mark", "cc", "cop")
        follows = token.head < token.index
        touches = bool(first) and words[first - 1].tokens.stop == start.index
        is_second = token.relation == "nsubj" and len(sentence.dependents(token.head, "nsubj")) > 1
        is_cut_off = token.relation in ("obj", "dep") and follows and not touches
        if is_bare and (token.relation in ("obl", "advmod", "advcl") or is_second or is_cut_off):
            # Such a noun is an argument of something else, or the tail of another phrase.
            yield from ((token.index, each.index) for each in sentence.dependents(token.index))
            if before and touches:
                yield before.index, token.index
        if not before:
            continue
        is_loose = is_bare or token.deprel == "compound:prt"
        if is_loose and follows and before.upos != "ADV" and before not in lexicon.times:
            yield token.index, before.index
        runs_on = after and after.upos in _NOUNS and after not in lexicon.times
        if follows and after and runs_on and end.upos in _NOUNS and end not in lexicon.times:
            yield after.index, end.index
        opens_phrase = before.relation in ("det", "case") or before.xpos == "PRP$"
        if opens_phrase and token.head > token.index and after and after.text == ",":
            yield before.index, token.index


def _is_circumstance(sentence: Sentence, token: Token) -> bool:
    head = sentence[token.head]
    return any(each.relation in ("obl", "advmod") for each in (token, head, sentence[head.head]))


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
