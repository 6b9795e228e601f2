"""The search and the budgets, against brute force."""

import itertools
import math
import random

import numpy as np
import pytest

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.fitting import Fitter, share
from sentprune.compressors.decoding.regions import region_length
from sentprune.compressors.decoding.search import Knapsack, Search
from sentprune.compressors.method import Choice
from sentprune.compressors.passage import Region
from sentprune.encoder.costs import costs_of
from sentprune.metrics.words import size
from sentprune.text.mending import Cut
from sentprune.text.words import Words

SHORT = [
    "However, an old bank (founded in 1900) closed quietly on Monday.",
    '"Big prices rose sharply," the angry mayor, Ann Lee, said.',
    "They sold a red apple—a big one—in the U.S. today .",
]


def by_brute_force(gaps, values):
    """Every allowed set of words with its score, the best first."""
    count, found = len(values), []
    for length in range(1, count + 1):
        for kept in itertools.combinations(range(count), length):
            edges = itertools.pairwise([-1, *kept, count])
            penalty = sum(gaps[left + 1, right] for left, right in edges if right > left + 1)
            if penalty < math.inf:
                found.append((sum(values[word] for word in kept) - penalty, list(kept)))
    return sorted(found, reverse=True)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_equals_brute_force(seed):
    draw, generator = random.Random(seed), np.random.default_rng(seed)
    for _ in range(100):
        count, limit = draw.randint(1, 8), draw.randint(0, 25)
        gaps = generator.random((count + 1, count + 1))
        gaps[generator.random(gaps.shape) < draw.random()] = np.inf
        values = [draw.uniform(-1, 1) for _ in range(count)]
        lengths = [draw.randint(0, 6) for _ in range(count)]
        allowed = [kept for _, kept in by_brute_force(gaps, values)]
        assert Search(gaps).best(values) == allowed[0]
        fitting = [kept for kept in allowed if sum(lengths[word] for word in kept) <= limit]
        assert list(Knapsack(Search(gaps), values, lengths).ranked(limit)) == fitting


def random_decoder(sentence, seed):
    scores = np.random.default_rng(seed).normal(0.5, 2, len(sentence))
    return Decoder(Words(sentence), Choice(scores > 0, scores), costs_of(sentence))


@pytest.mark.parametrize("measure", [len, size, lambda text: len(text.split())])
def test_a_ceiling_gives_the_best_result_that_fits_after_mending(parser, measure):
    for seed, sentence in enumerate(parser.parse(SHORT * 2)):
        decoder = random_decoder(sentence, seed)
        gaps = decoder.gaps()
        texts = [decoder.mender.cut(kept).text for _, kept in by_brute_force(gaps, decoder.values)]
        assert len(texts) > 3
        fitter = Fitter(decoder, decoder.values, measure)
        for limit in range(1, measure(sentence.text) + 1, 2):
            found = fitter.within(limit).text
            if fitting := [text for text in texts if measure(text) <= limit]:
                assert found == fitting[0]
            else:
                assert measure(found) == min(map(measure, texts))


@pytest.mark.parametrize("ratio", [0.7, 0.85, 1.0])
def test_a_shared_budget_is_filled_from_below(sample_trees, ratio):
    decoders = [random_decoder(sentence, 0) for sentence in sample_trees[:20]]
    whole = sum(size(sentence.text) for sentence in sample_trees[:20])
    kept = sum(size(cut.text) for cut in share(decoders, int(ratio * whole), size))
    assert ratio - 0.01 < kept / whole <= ratio


def test_a_mark_counts_in_the_region_of_the_word_that_it_touches():
    cut = Cut("It formed, too", [*range(9), *range(20, 25)])
    assert [region_length(cut, Region(*span)) for span in ((0, 12), (13, 25))] == [10, 3]
