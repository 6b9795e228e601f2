"""Words that lead a reader to expect a verb or its argument, wherever the tree has put it."""

import itertools
from collections.abc import Iterator

from sentprune.compressors.decoding.constraints import Need
from sentprune.compressors.decoding.requirements import SUBJECTS, is_finite, is_wh_word
from sentprune.syntax.sentence import Sentence
from sentprune.text.lexicon import Lexicon, load_lexicon

_REACH = 12


def clause_promises(sentence: Sentence) -> Iterator[Need]:
    lexicon = load_lexicon(sentence.language)
    for promise in (_subordinators, _opened_clauses, _reports, _frames, _speakers, _foci):
        yield from promise(sentence, lexicon)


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


def _frames(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """A verb keeps its own preposition, even if the tree gives that to the object."""
    for noun in (token for token in sentence if token.relation == "obj"):
        verb = sentence[noun.head].lemma
        if lexicon.verb_frames.starts_with(verb):
            later = (sentence[i] for i in sentence.subtrees[noun.index] if i > noun.index)
            links = [t for t in later if lexicon.verb_frames.has_phrase(verb, t.text)]
            yield from ((noun.index, link.index) for link in links[:1])


def _speakers(sentence: Sentence, _: Lexicon) -> Iterator[Need]:
    """In "Acme said it will close", the pronoun names nobody without the speaker."""
    for clause in (token for token in sentence if token.relation == "ccomp"):
        speakers = [t for t in sentence.dependents(clause.head, "nsubj") if t.upos != "PRON"]
        for pronoun in sentence.dependents(clause.index, "nsubj"):
            if pronoun.has("PronType", "Prs") and pronoun.has("Person", "3"):
                yield from ((pronoun.index, t.index) for t in speakers if t.index < pronoun.index)


def _foci(sentence: Sentence, lexicon: Lexicon) -> Iterator[Need]:
    """As in "it only failed because of the rain"."""
    for adverb in (t for t in sentence if t in lexicon.focus_words and t.index < t.head):
        if sentence[adverb.head].upos == "VERB":
            phrases = sentence.dependents(adverb.head, "obl", "advcl")
            yield from [(adverb.index, t.index) for t in phrases if t.index > adverb.head][:1]
