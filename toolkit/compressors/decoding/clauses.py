"""Signs that a tree has mistaken a verb or the edge of a clause, and what must then stay."""

from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import OBJECTS, SUBJECTS, is_finite
from sentprune.syntax.sentence import Sentence, Token

_NEAR = 5
_TENSED = ("VBD", "VBZ", "VBP")
_NOUNS = ("NOUN", "PROPN", "PRON")
NOMINAL = (*_NOUNS, "NUM", "DET", "ADJ")


def clause_nets(sentence: Sentence) -> Iterator[Need]:
    for verb in (token for token in sentence if token.upos == "VERB"):
        relations = {token.relation for token in sentence.dependents(verb.index)}
        if relations.isdisjoint(SUBJECTS):
            yield from _lost_subject(sentence, verb, relations)
        if relations.isdisjoint(OBJECTS):
            yield from _lost_object(sentence, verb)
    for copula in (token for token in sentence if token.relation == "cop" and is_finite(token)):
        if not sentence.dependents(copula.head, *SUBJECTS, "cc"):
            yield from ((copula.index, before) for before in word_before(sentence, copula.index))
    for net in (_lost_main_verb, _verbless_clauses, _inversions, _far_clauses, _run_ons):
        yield from net(sentence)


def word_before(sentence: Sentence, index: int) -> list[int]:
    """The nearest token before `index` that is no mark, if there is one."""
    return [token.index for token in sentence.tokens[:index] if not token.is_punct][-1:]


def _lost_subject(sentence: Sentence, verb: Token, relations: set[str]) -> Iterator[Need]:
    """A tensed verb without a subject stays with the words before it."""
    is_tensed = verb.xpos in _TENSED
    if verb.relation in ("root", "ccomp", "parataxis") and (is_tensed or "aux" in relations):
        nouns = [token for token in sentence.tokens[: verb.index] if token.upos in _NOUNS]
        free = [noun for noun in nouns if noun.relation not in ("obl", "nmod", "compound")]
        yield from ((verb.index, noun.index) for noun in (*nouns[-1:], *free[-1:]))
    if is_tensed and "cc" not in relations and verb.relation not in ("root", "amod"):
        for before in word_before(sentence, verb.index):
            yield verb.index, before
            if before == verb.index - 1:
                yield before, verb.index
        if verb.relation == "advcl" and _follows_comma(sentence, verb):  # likely the main verb
            subjects = (t for t in sentence.tokens[: verb.index] if t.relation == "nsubj")
            yield from [(subject.index, verb.index) for subject in subjects][:1]
    elif verb.relation == "conj" and "cc" not in relations:  # "who left, were sacked or died"
        for auxiliary in filter(is_finite, sentence.dependents(verb.index, "aux")):
            yield from ((verb.index, before) for before in word_before(sentence, auxiliary.index))


def _follows_comma(sentence: Sentence, verb: Token) -> bool:
    words = (index for index in sentence.subtrees[verb.index] if not sentence[index].is_punct)
    start = next(words, verb.index)
    return any(token.text == "," for token in sentence.tokens[max(0, start - 2) : start])


def _inversions(sentence: Sentence) -> Iterator[Need]:
    """As in "Among the guests were two kings"."""
    for subject in (t for t in sentence if t.relation == "nsubj" and 0 < t.head < t.index):
        verb = sentence[subject.head]
        if verb.upos == "AUX" and not sentence.dependents(verb.index, "expl"):
            yield from ((verb.index, before) for before in word_before(sentence, verb.index))


def _lost_object(sentence: Sentence, verb: Token) -> Iterator[Need]:
    """A verb without an object stays with a noun phrase straight after it."""
    if not verb.xpos or verb.relation == "case" or verb.index + 1 == len(sentence):
        return
    following = sentence[verb.index + 1]
    if verb.relation == "amod":  # ", warning fans", "of leading police": likelier a verb
        before = sentence[verb.index - 1]
        if verb.xpos == "VBG" and verb.index and (before.text == "," or before.upos == "ADP"):
            yield verb.head, verb.index
    elif following.upos in NOMINAL and not _is_circumstance(sentence, following):
        yield verb.index, following.index
        if verb.relation in ("acl", "advcl"):
            yield following.index, verb.index


def _is_circumstance(sentence: Sentence, token: Token) -> bool:
    head = sentence[token.head]
    return any(each.relation in ("obl", "advmod") for each in (token, head, sentence[head.head]))


def _lost_main_verb(sentence: Sentence) -> Iterator[Need]:
    """Under a root that is no main predicate, any verb may be the main one, or the root itself."""
    root = sentence[sentence.root]
    if root.upos not in ("VERB", "AUX") and not sentence.dependents(root.index, "cop"):
        verbs = [token for token in sentence if is_finite(token) or token.xpos == "VBN"]
        for token in (*verbs, *sentence.dependents(root.index, "compound", "amod")):
            yield root.index, token.index
    elif sentence[0].xpos == "WRB" and sentence[0].head == root.index and "?" not in sentence.text:
        later = sentence.tokens[root.index + 1 :]  # "When it rains you get wet"
        yield from [(0, token.index) for token in later if is_finite(token)][:1]


def _verbless_clauses(sentence: Sentence) -> Iterator[Need]:
    """In "unless the poor pay rent", one of the noun's modifiers is the verb."""
    for noun in (t for t in sentence if t.upos == "NOUN" and t.relation in ("advcl", "ccomp")):
        if not sentence.dependents(noun.index, "cop"):
            modifiers = sentence.dependents(noun.index, "compound", "amod")
            yield from ((noun.index, token.index) for token in modifiers)


def _far_clauses(sentence: Sentence) -> Iterator[Need]:
    """A reported clause may belong to a nearer verb than its head, and a verb to a nearer name."""
    for token in sentence.tokens[1:]:
        if token.relation == "ccomp" and token.head < token.index:
            between = sentence.tokens[token.head + 1 : sentence.subtrees[token.index][0]]
            yield from [(token.index, t.index) for t in between if t.upos == "VERB"][-1:]
        name = sentence[token.index - 1]
        if name.relation == "appos" and is_finite(token) and _is_far(sentence, name):
            yield token.index, name.index


def _is_far(sentence: Sentence, name: Token) -> bool:
    """From what it is said to describe, which may itself be an apposition."""
    described = sentence[name.head]
    return name.index - (described.head if described.relation == "appos" else name.head) > _NEAR


def _run_ons(sentence: Sentence) -> Iterator[Need]:
    """A clause that follows another with no comma or link keeps the words where the two meet."""
    for subject in (t for t in sentence if t.relation == "nsubj" and t.index < t.head):
        verb, start = sentence[subject.head], sentence.subtrees[subject.index][0]
        is_joined = sentence[start - 1].is_punct or sentence.dependents(verb.index, "cc", "mark")
        follows_clause = any(t.index < start for t in sentence.dependents(verb.index, "ccomp"))
        is_far = verb.relation in ("ccomp", "advcl") and verb.head < start - _NEAR
        if start and not is_joined and (follows_clause or is_far):
            yield subject.index, start
            yield subject.index, start - 1
