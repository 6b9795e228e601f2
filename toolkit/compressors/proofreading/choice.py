"""Choosing among the tree's result and others that are nearer to what the method wanted."""

from collections.abc import Collection, Sequence

import numpy as np

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.repair import reads_as_a_clause
from sentprune.compressors.proofreading.reader import Proofreader, load_proofreader
from sentprune.syntax.sentence import NO_HEAD
from sentprune.text.words import Words

_STRICTNESSES = (0.0, 0.1, 0.3, 1.0)
# A logistic regression of "ungrammatical", on model-labelled results for training sentences.
_PER_FLAW_ODDS, _PER_FINE, _PER_PIECE, _NO_CLAUSE, _OFF_TREE = 0.65, 0.1, 0.6, 0.7, 0.4
_FAINTEST_FLAW = -4.0


def best_proofread(decoder: Decoder) -> Sequence[int]:
    """The result with the most worth, less the log-odds that it is ungrammatical."""
    proofreader = load_proofreader(decoder.words.sentence.language)
    if proofreader is None:
        return decoder.best()
    on_tree = tuple(decoder.best_on_tree())
    others = (tuple(kept) for each in _STRICTNESSES if (kept := decoder.best_off_tree(each)))
    results = dict.fromkeys((on_tree, *others))
    if len(results) == 1:
        return on_tree

    def merit(kept: Sequence[int]) -> float:
        doubt = _doubt(decoder, proofreader, kept) + _OFF_TREE * (kept != on_tree)
        return decoder.worth(kept) - doubt

    return max(results, key=merit)


def _doubt(decoder: Decoder, proofreader: Proofreader, kept: Sequence[int]) -> float:
    words, present = decoder.words, set(kept)
    flaws = proofreader.flaws(words, decoder.mender.cut(kept))
    return (
        _PER_FLAW_ODDS * float(np.logaddexp.reduce([_FAINTEST_FLAW, *flaws]))
        + _PER_FINE * decoder.loose_grammar.fine(present)
        + _PER_PIECE * _pieces(words, present)
        + _NO_CLAUSE * (not reads_as_a_clause(words, kept))
    )


def _pieces(words: Words, kept: Collection[int]) -> int:
    """Into how many parts the kept words fall on the tree."""
    heads = (words[word].head.head for word in kept)
    return sum(head == NO_HEAD or words.of_token[head] not in kept for head in heads)
