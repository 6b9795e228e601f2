import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sentprune.benchmarks.compressors.baselines import first_words
from sentprune.metrics import structure
from sentprune.metrics.bootstrap import Tally, interval, paired_difference
from sentprune.metrics.words import size, word_f1
from sentprune.roles.labeller import label_roles


@pytest.mark.parametrize(
    ("output", "reference", "expected"),
    [
        ("The cat sat.", "the cat", 0.8),
        ("the the the", "the cat the", 2 / 3),
        ("Presidents' Day", "presidents ' day .", 1),
        ("São Paulo", "SÃO", 2 / 3),
        ("", "cat", 0),
        ("...", "", 1),
    ],
)
def test_word_f1(output, reference, expected):
    assert word_f1(output, reference) == pytest.approx(expected)


def test_size_leaves_out_every_kind_of_space():
    assert size(" a\tb\u00a0c,\n") == 4


def test_structure_leaves_out_punctuation_and_case(parser):
    (sentence,) = parser.parse(["She sold the house."])
    assert structure.dependencies(sentence) == {
        ("nsubj", "sold", "she"),
        ("obj", "sold", "house"),
        ("det", "house", "the"),
    }
    found = structure.roles(sentence, label_roles(sentence))
    assert found == {("A0", "sold", "she"), ("A1", "sold", "house")}


def test_f1_is_pooled_over_sentences_and_averaged_over_references():
    rows = [structure.overlap({1, 2, 3}, [{1}, {1, 2, 3}]), structure.overlap(set(), [{4}])]
    assert Tally.of(rows).value == pytest.approx((2 + 6) / 2 / ((4 + 6) / 2 + 1))


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(0).beta(5, 2, 300)
    theirs = stats.bootstrap((values,), np.mean, method="percentile", random_state=0)
    ours = interval(Tally.of((value, 1) for value in values))
    assert ours == pytest.approx(tuple(theirs.confidence_interval), abs=0.002)


@pytest.mark.parametrize("gain", [0.0, 0.001, 0.01])
def test_the_paired_test_agrees_with_students(gain):
    random = np.random.default_rng(0)
    second = random.random(400)
    first = second + random.normal(gain, 0.02, 400)
    found = paired_difference(*(Tally.of((v, 1) for v in each) for each in (first, second)))
    student = stats.ttest_rel(first, second)
    assert found.p == pytest.approx(student.pvalue, abs=0.05)
    assert (found.low, found.high) == pytest.approx(tuple(student.confidence_interval()), abs=3e-4)


def test_degenerate_tallies_claim_nothing():
    some, nothing = Tally.of([(1, 2), (0, 1)]), Tally.of([(0, 0), (0, 0)])
    assert paired_difference(some, some).p == 1
    assert paired_difference(Tally.of([(1, 1)]), Tally.of([(0, 1)])).p == 1
    assert paired_difference(nothing, nothing).p == 1
    assert all(map(math.isnan, (nothing.value, *interval(nothing))))


@given(st.floats(0.2, 1))
def test_first_words_are_prefixes_at_the_ratio(ratio):
    texts = [" ".join("x" * (1 + k * n % 7) for k in range(n)) for n in range(5, 40)]
    outputs = first_words(texts, ratio)
    assert all(f"{t} ".startswith(f"{o} ") for t, o in zip(texts, outputs, strict=True))
    assert sum(map(size, outputs)) / sum(map(size, texts)) == pytest.approx(ratio, abs=0.02)
