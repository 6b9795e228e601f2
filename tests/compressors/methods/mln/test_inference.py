"""Exact inference against brute force, and the ground network against the logic it stands for."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentprune.compressors.methods.margin.problem import best_nonempty
from sentprune.compressors.methods.mcdonald import McDonald
from sentprune.compressors.methods.mln.inference import Elimination, IntegerProgram, plan
from sentprune.compressors.methods.mln.method import MarkovLogic, MarkovLogicWithoutRoles
from sentprune.syntax.sentence import NO_HEAD, Sentence, Token

WORDS = [
    ("Ann", "PROPN", "NNP", "nsubj"),
    ("left", "VERB", "VBD", "conj"),
    ("sold", "VERB", "VBD", "advcl"),
    ("shares", "NOUN", "NNS", "obj"),
    ("yesterday", "NOUN", "NN", "obl"),
    ("(", "PUNCT", "-LRB-", "punct"),
    ('"', "PUNCT", "``", "punct"),
]
seeds = st.integers(0, 2**32 - 1)


@st.composite
def sentences(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 7)))))
    heads = {i: draw(st.sampled_from(order[:k])) if k else NO_HEAD for k, i in enumerate(order)}
    tokens, text = [], ""
    for index in range(len(order)):
        word, upos, xpos, relation = draw(st.sampled_from(WORDS))
        relation = "root" if heads[index] == NO_HEAD else relation
        start, text = len(text), f"{text}{word} "
        tokens.append(Token(index, word, start, len(text) - 1, heads[index], relation, upos, xpos))
    return Sentence(text, tuple(tokens))


def all_keeps(length):
    return np.array(list(product([False, True], repeat=length)))


def assert_exact(decoder, bonus, keeps, scores):
    def score_of(keep):
        return scores[(keeps == keep).all(axis=1)][0]

    assert score_of(decoder.best(bonus)) == pytest.approx(scores.max())
    assert score_of(best_nonempty(decoder, bonus)) == pytest.approx(scores[1:].max())
    margins = [scores[kept].max() - scores[~kept].max() for kept in keeps.T]
    assert decoder.margins(bonus) == pytest.approx(margins)


def random_problem(kind, sentence, seed):
    """A problem with random weights, and the score of each compression from its features."""
    method, random = kind(), np.random.default_rng(seed)
    (problem,) = method.prepare([sentence])
    weights = np.resize(random.normal(size=1009), len(method.weights))
    keeps = all_keeps(len(sentence))
    scores = np.array([weights[n] @ v for n, v in map(problem.features, keeps)])
    return problem.decoder(weights), keeps, scores


@pytest.mark.parametrize("kind", [MarkovLogic, MarkovLogicWithoutRoles, McDonald])
@given(sentence=sentences(), seed=seeds, offset=st.sampled_from([-30.0, -1.0, 0.0, 1.0]))
def test_decoding_equals_brute_force(kind, sentence, seed, offset):
    decoder, keeps, scores = random_problem(kind, sentence, seed)
    bonus = np.random.default_rng(seed).normal(offset, size=len(sentence))
    assert_exact(decoder, bonus, keeps, scores + keeps @ bonus)


@given(sentence=sentences(), seed=seeds, length=st.integers(0, 8))
def test_mcdonald_with_a_length_equals_brute_force(sentence, seed, length):
    decoder, keeps, scores = random_problem(McDonald, sentence, seed)
    keep = decoder.best_of_length(length)
    fitting = keeps.sum(axis=1) == min(length, len(sentence))
    assert keep.sum() == min(length, len(sentence))
    assert scores[(keeps == keep).all(axis=1)][0] == pytest.approx(scores[fitting].max())


def random_graph(length, density, seed):
    random = np.random.default_rng(seed)
    edges = [edge for edge in combinations(range(length), 2) if random.random() < density]
    return edges, random.normal(size=length), random.normal(size=len(edges))


def graph_score(keeps, edges, unary, pairwise):
    both = (w * (keeps[..., i] & keeps[..., j]) for (i, j), w in zip(edges, pairwise, strict=True))
    return keeps @ unary + sum(both)


@given(length=st.integers(1, 8), density=st.floats(0, 1), seed=seeds)
def test_elimination_is_exact_on_graphs_with_cycles(length, density, seed):
    edges, *potentials = random_graph(length, density, seed)
    keeps = all_keeps(length)
    decoder = Elimination(plan(length, edges), *potentials)
    assert_exact(decoder, np.zeros(length), keeps, graph_score(keeps, edges, *potentials))


@settings(max_examples=20)
@given(length=st.integers(1, 40), seed=seeds)
def test_elimination_agrees_with_highs(length, seed):
    edges, *potentials = random_graph(length, 3 / length, seed)
    ours = Elimination(plan(length, edges), *potentials).best(np.zeros(length))
    theirs = IntegerProgram(edges, *potentials).best(np.zeros(length))
    assert graph_score(ours, edges, *potentials) == pytest.approx(
        graph_score(theirs, edges, *potentials)
    )


def test_a_dense_network_goes_to_highs_and_stays_exact(parser):
    (sentence,) = parser.parse(["One two three four five six seven eight a b c d e f g h"])
    network = MarkovLogic({"all": "word(i, +v) & word(j, +w) & inComp(i) => inComp(j)"})
    (problem,) = network.prepare([sentence])
    weights = np.random.default_rng(0).normal(size=len(network.weights))
    decoder, keeps, zeros = problem.decoder(weights), all_keeps(16), np.zeros(16)
    scores = graph_score(keeps, problem.edges, *problem.potentials(weights))
    assert isinstance(decoder, IntegerProgram)
    assert decoder.best(zeros).tolist() == keeps[scores.argmax()].tolist()
    assert (decoder.margins(zeros) > 0).tolist() == keeps[scores.argmax()].tolist()
