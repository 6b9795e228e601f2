"""The constraints that keep a sentence grammatical, read off its dependency tree."""

import itertools
from collections.abc import Iterable, Iterator

from sentprune.compressors.decoding.clause_promises import clause_promises
from sentprune.compressors.decoding.constraints import Constraints, Fines, Heir, Need
from sentprune.compressors.decoding.heirs import Heirs, Succession
from sentprune.compressors.decoding.misparses import safety_nets
from sentprune.compressors.decoding.phrase_promises import phrase_promises
from sentprune.compressors.decoding.requirements import Requirements
from sentprune.compressors.decoding.seams import seams_of
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token
from sentprune.text.lexicon import load_lexicon
from sentprune.text.words import Words

# A word that the method is sure of is worth 1.
_LIKELY_FINE, _FIRM_FINE = 1.5, 3.0


def grammar_of(words: Words) -> Constraints:
    sentence, of_token = words.sentence, words.of_token
    constraints, requirements = Constraints.of_tree(words), Requirements(sentence)
    heirs = Heirs(sentence, requirements)
    for index, word in enumerate(words):
        found = (_as_heir(words, succession) for succession in heirs.of(word.head))
        if own := [heir for heir in found if heir and constraints.heads[heir.word] == index]:
            constraints.heirs[index] = own
    for token in sentence:
        word_index, above = of_token[token.index], of_token[token.head]
        if token.head == NO_HEAD or word_index is None or above is None or word_index == above:
            continue
        if requirements.is_required(token):
            if constraints.heads[word_index] == above:
                constraints.required.add(word_index)
            else:
                constraints.bind(above, word_index)
    return constraints


def needs_of(words: Words) -> Fines:
    """What the tree does not tie together, though it should stay together."""
    sentence = words.sentence
    likely = itertools.chain(_list_items(sentence), _descriptions(sentence), safety_nets(words))
    promised = itertools.chain(phrase_promises(sentence), clause_promises(sentence))
    return fines_for(words, itertools.chain(likely, promised), seams_of(words))


def fines_for(words: Words, likely: Iterable[Need], firm: Iterable[Need]) -> Fines:
    fines = dict.fromkeys(as_words(words, likely), _LIKELY_FINE)
    return fines | dict.fromkeys(as_words(words, firm), _FIRM_FINE)


def as_words(words: Words, needs: Iterable[Need]) -> Iterator[tuple[int, int]]:
    for token, needed in needs:
        word, other = words.of_token[token], words.of_token[needed]
        if token != NO_HEAD and word is not None and other is not None and word != other:
            yield word, other


def _as_heir(words: Words, succession: Succession) -> Heir | None:
    """None if a token shares its word with one in another role, as in "that's"."""

    def indices(tokens: Iterable[Token]) -> list[int | None]:
        found = ((words.of_token[token.index], token) for token in tokens)
        return [i if i is not None and words[i].head is token else None for i, token in found]

    (heir,), links, inherited = map(indices, ([succession.heir], *succession[1:3]))
    if heir is None or None in links or None in inherited:
        return None
    sets = (frozenset(i for i in group if i is not None) for group in (links, inherited))
    return Heir(heir, next(sets), next(sets), succession.only_as_root)


def _list_items(sentence: Sentence) -> Iterator[Need]:
    """Without its last item, "A, B and C" would read "A, B"."""
    for token in sentence:
        is_item = token.relation == "appos" and sentence[token.head].upos == token.upos
        is_adjective = token.relation == "amod" and sentence[token.index - 1].text == ","
        if is_item or is_adjective:  # the middle of a list, though the tree does not say so
            yield from ((token.index, t.index) for t in sentence.dependents(token.index, "conj"))
        if token.relation == "conj" and not sentence.dependents(token.index, "cc"):
            later = sentence.tokens[sentence.subtrees[token.index][-1] + 1 :]
            joints = [each for each in later if each.deprel == "cc"]
            own = [each for each in joints if sentence[each.head].head == token.head]
            yield from ((token.index, joint.head) for joint in (own or joints)[:1])


def _descriptions(sentence: Sentence) -> Iterator[Need]:
    """In "Leeds goalkeeper Ann Lee", what precedes the common noun describes it, not the name."""
    titles = load_lexicon(sentence.language).titles
    for name in (token for token in sentence if token.upos == "PROPN"):
        before = [
            t for t in sentence.dependents(name.index, "compound", "amod") if t.index < name.index
        ]
        nouns = [token for token in before if token.upos == "NOUN" or token in titles]
        for noun in nouns[-1:]:
            yield from ((token.index, noun.index) for token in before if token.index < noun.index)
            # "the member for Leeds (district) Ann Lee": the preposition governs the description.
            if name.relation == "nmod" and name.index < sentence.root:
                yield from ((t.index, noun.index) for t in sentence.dependents(name.index, "case"))
