"""Tokens that must stay while another does, by the facts of Universal Dependencies and of logic."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import Lexicon, load_lexicon

Requirement = tuple[int, int]
"""Two tokens: while the first stays, so does the second."""

REQUIRED_RELATIONS = frozenset(
    {"nsubj", "csubj", "expl", "obj", "iobj", "ccomp", "xcomp"}  # core arguments
    | {"aux", "cop", "case", "mark", "det", "clf", "cc"}  # function words
    | {"fixed", "flat", "goeswith", "compound:prt"}  # parts of one expression
    | {"dep"}  # the parser could not name it, and so cannot vouch for it
)
_PHRASES = ("obl", "nmod", "acl")
_CONTENT = ("VERB", "NOUN", "PROPN", "ADJ", "NUM", "PRON")
_REACH = 3


def grammar(sentence: Sentence) -> Iterator[Requirement]:
    """A token keeps its head, and a head its required dependents."""
    for token in sentence:
        if token.head != NO_HEAD:
            yield token.index, token.head
            if token.relation in REQUIRED_RELATIONS or token.deprel in REQUIRED_RELATIONS:
                yield token.head, token.index


def complements(sentence: Sentence) -> Iterator[Requirement]:
    """What a head may well need, though the tree cannot tell it from an adjunct.

    A clause keeps its relative pronoun, and a noun its number or ordinal. A word keeps the phrase
    that directly follows it, unless it is a name or an indefinite noun.
    """
    for token in sentence:
        if token.head == NO_HEAD:
            continue
        head = sentence[token.head]
        if token.has("PronType", "Rel", "Int") or token.has("NumType"):
            yield head.index, token.index
        if token.relation in _PHRASES and sentence.subtrees[token.index][0] == head.index + 1:
            before = [each for each in sentence.dependents(head.index) if each.index < head.index]
            is_bare = all(each.relation in ("case", "cc", "punct") for each in before)
            is_definite = any(each.has("Definite", "Def") for each in before)
            if head.upos != "PROPN" and (head.upos != "NOUN" or is_bare or is_definite):
                yield head.index, token.index


def reported_clauses(sentence: Sentence) -> Iterator[list[int]]:
    """The tokens of each clause that the root plainly reports, which can be the whole sentence."""
    lexicon, root = load_lexicon(sentence.language), sentence[sentence.root]
    is_negated = any(_is_negation(token, lexicon) for token in sentence.dependents(root.index))
    if root not in lexicon.reporting_verbs or is_negated:
        return
    for clause in sentence.dependents(root.index, "ccomp", "parataxis"):
        verbs = [clause, *sentence.dependents(clause.index, "aux", "cop")]
        if sentence.dependents(clause.index, "nsubj") and any(v.has("Mood", "Ind") for v in verbs):
            marks = {token.index for token in sentence.dependents(clause.index, "mark")}
            yield [index for index in sentence.subtrees[clause.index] if index not in marks]


def names(sentence: Sentence) -> Iterator[Requirement]:
    """Neighbours with capitals are likely one name, which an encoder of lower case cannot see."""
    tokens = [token for token in sentence if token.text != "-"]
    for left, right in pairwise(tokens):
        is_name = left.index > 0 or left.upos == "PROPN"
        if is_name and left.text[0].isupper() and right.text[0].isupper() and right.upos != "PRON":
            yield from ((left.index, right.index), (right.index, left.index))


def lists(sentence: Sentence) -> Iterator[Requirement]:
    """The middle of a list keeps its end: "A, B and C" must not become "A, B"."""
    for token in sentence:
        if token.relation == "conj" and not sentence.dependents(token.index, "cc"):
            for later in sentence.dependents(token.head, "conj"):
                if later.index > token.index and sentence.dependents(later.index, "cc"):
                    yield token.index, later.index
                    break


def logic(sentence: Sentence) -> Iterator[Requirement]:
    """Negations, conditions, and a number's unit and bound."""
    lexicon = load_lexicon(sentence.language)
    for rule in (_negations, _conditions, _numbers):
        yield from rule(sentence, lexicon)


def _is_negation(token: Token, lexicon: Lexicon) -> bool:
    is_answer = token.upos == "INTJ" and token.relation == "discourse"
    return not is_answer and (token in lexicon.negations or token.has("Polarity", "Neg"))


def _negations(sentence: Sentence, lexicon: Lexicon) -> Iterator[Requirement]:
    """A word keeps its negation and its hedge."""
    for token in sentence:
        if not _is_negation(token, lexicon) and token not in lexicon.hedges:
            continue
        qualified = token
        while qualified.head != NO_HEAD:
            yield qualified.head, token.index
            qualified = sentence[qualified.head]
            # "no longer works", "no witness said", "under no circumstances may": the verb too.
            is_aside = (
                token.index > max(qualified.head, 0) and sentence[token.index - 1].text == ","
            )
            is_adverb = qualified.relation in ("advmod", "aux", "cop") and not is_aside
            is_fronted = qualified.relation in ("nsubj", "obl") and qualified.index < qualified.head
            if not (is_adverb or is_fronted):
                break
        # Parsers often hang such a word on the wrong side, so the next word is bound too.
        if token.upos in ("ADV", "PART", "DET", "ADP"):
            for following in sentence.tokens[token.index + 1 : token.index + 1 + _REACH]:
                if following.is_punct or following.relation in ("cc", "mark"):
                    break
                if following.upos in _CONTENT:
                    yield following.index, token.index
                    break


def _conditions(sentence: Sentence, lexicon: Lexicon) -> Iterator[Requirement]:
    """A claim keeps its condition, and the condition its "if"."""
    for phrase in lexicon.conditions.find([token.text.lower() for token in sentence]):
        if sentence[phrase[0]].upos == "PRON":  # Portuguese "se" is also a pronoun
            continue
        top = min((sentence[i] for i in phrase), key=lambda token: sentence.depths[token.index])
        if (
            top.relation in ("mark", "case", "advmod")
            and len(sentence.subtrees[top.index]) <= _REACH
        ):
            top = sentence[top.head]
        for index in phrase:
            yield top.index, index
            yield from ((claim, index) for claim in _up_to_predicate(sentence, top.head))
        # "if the bill rises" is another condition than "if the bill rises above the limit".
        after = [
            t for t in sentence.dependents(top.index) if t.index > top.index and not t.is_punct
        ]
        yield from ((top.index, dependent.index) for dependent in after[:1])
    for token in sentence:  # "Should it rain, ..."
        is_inverted = token.relation == "aux" and sentence.subtrees[token.head][0] == token.index
        if is_inverted and token in lexicon.condition_verbs:
            clause = sentence[token.head]
            if clause.relation in ("advcl", "ccomp"):
                yield clause.head, clause.index


def _up_to_predicate(sentence: Sentence, index: int) -> Iterator[int]:
    """Parsers often hang a condition on the nearest noun, though it limits the verb above."""
    while index != NO_HEAD:
        yield index
        if sentence[index].upos in ("VERB", "AUX") or sentence.dependents(index, "cop"):
            return
        index = sentence[index].head


def _numbers(sentence: Sentence, lexicon: Lexicon) -> Iterator[Requirement]:
    """A number keeps its sign, currency, bound and unit, and they keep the number."""
    numbers = {t.index for t in sentence if t.upos == "NUM" or t.text[0].isdigit()}
    if not numbers:
        return
    forms = [token.text.lower() for token in sentence]
    # Each token of an amount, with the number that it belongs to.
    owners = {index: index for index in numbers}
    for index in sorted(numbers):
        if index - 1 in numbers:
            owners[index] = owners[index - 1]
        elif index and _is_currency(sentence[index - 1]):
            owners[index - 1] = index
        elif index - 2 in numbers and _is_range(*sentence.tokens[index - 2 : index + 1]):
            owners[index - 1] = owners[index] = owners[index - 2]
    after = sorted([*lexicon.units.find(forms), *lexicon.bounds_after.find(forms)], key=min)
    for phrase in after:
        if phrase[0] - 1 in owners:
            owners.update(dict.fromkeys(phrase, owners[phrase[0] - 1]))
    for phrase in lexicon.bounds.find(forms):
        if phrase[-1] + 1 in owners and phrase[0] not in owners:
            owners.update(dict.fromkeys(phrase, owners[phrase[-1] + 1]))
    for index, number in owners.items():
        if index != number:
            yield number, index
            yield index, number


def _is_range(low: Token, between: Token, high: Token) -> bool:
    """As in "10 to 15"."""
    return low.head in (high.index, high.head) and (not between.is_punct or between.text in "-–")


def _is_currency(token: Token) -> bool:
    return unicodedata.category(token.text[-1]) == "Sc"
