from itertools import product

import numpy as np
import pytest

from sentprune.compressors.methods.mln.formulae import SEMANTIC, SYNTACTIC
from sentprune.compressors.methods.mln.logic import Formula
from sentprune.compressors.methods.mln.network import GroundNetwork
from sentprune.compressors.methods.mln.predicates import Evidence
from sentprune.errors import SentpruneError
from sentprune.roles.frames import Argument, Frame
from sentprune.syntax.sentence import Sentence, Token

SENTENCE = Sentence(
    "Ann left and wept",
    (
        Token(0, "Ann", 0, 3, 1, "nsubj", "PROPN", "NNP", "Ann"),
        Token(1, "left", 4, 8, -1, "root", "VERB", "VBD", "leave"),
        Token(2, "and", 9, 12, 3, "cc", "CCONJ", "CC", "and"),
        Token(3, "wept", 13, 17, 1, "conj", "VERB", "VBD", "weep"),
    ),
)
FORMULAE = SEMANTIC | SYNTACTIC


@pytest.mark.parametrize(
    ("name", "truth", "groundings"),
    [
        ("1", (0, 0, 1, 1), [("", 1, 1), ("", 3, 3)]),
        ("2", (1, 1, 0, 0), [("0", 1, 1), ("1", 3, 3)]),
        ("3", (1, 1, 0, 1), [("A0", 1, 0), ("A0", 3, 0)]),
        ("3-dep", (1, 1, 0, 1), [("A0 nsubj", 1, 0)]),
        ("3-path", (1, 1, 0, 1), [("A0 ↓nsubj", 1, 0), ("A0 ↑conj↓nsubj", 3, 0)]),
        ("4", (1, 0, 1, 1), [("A0", 1, 0), ("A0", 3, 0)]),
        ("7", (0, 0, 1, 1), [("ann", 0, 0), ("left", 1, 1), ("and", 2, 2), ("wept", 3, 3)]),
        ("9", (0, 0, 1, 1), [("NNP VBD", 0, 0), ("VBD CC", 1, 1), ("CC VBD", 2, 2)]),
        ("10", (0, 0, 1, 1), [("NNP 1", 0, 0), ("VBD 0", 1, 1), ("CC 2", 2, 2), ("VBD 1", 3, 3)]),
        (
            "11",
            (0, 0, 1, 1),
            [("NNP nsubj VBD", 0, 0), ("CC cc VBD", 2, 2), ("VBD conj VBD", 3, 3)],
        ),
        ("12", (1, 1, 0, 1), [("nsubj", 1, 0), ("cc", 3, 2), ("conj", 1, 3)]),
        ("13", (1, 0, 0, 1), [("nsubj", 0, 1), ("cc", 2, 3), ("conj", 3, 1)]),
    ],
)
def test_formulae_ground_as_worked_out_by_hand(name, truth, groundings):
    evidence = Evidence(SENTENCE)
    evidence.frames = {i: Frame(i, (Argument(0, "A0"),)) for i in (1, 3)}
    formula = Formula.parse(FORMULAE[name])
    assert formula.truth == truth
    assert list(formula.groundings(evidence)) == groundings


def test_the_networks_score_counts_the_true_groundings():
    formulae = {name: Formula.parse(text) for name, text in FORMULAE.items()}
    numbers = {}
    network = GroundNetwork(SENTENCE, formulae, lambda b: numbers.setdefault(b, len(numbers)))
    weights = np.random.default_rng(1).normal(size=len(numbers))

    def by_logic(keep):
        return sum(
            weights[numbers[name, values]] * formula.truth[2 * keep[i] + keep[j]]
            for name, formula in formulae.items()
            for values, i, j in formula.groundings(Evidence(SENTENCE))
        )

    assert {name for name, _ in numbers} == set(FORMULAE)
    for keep in product([False, True], repeat=4):
        found, values = network.features(np.array(keep))
        assert weights[found] @ values == pytest.approx(by_logic(keep) - by_logic([False] * 4))


def test_a_shifted_token_stops_at_the_sentences_edge():
    formula = Formula.parse("pos(i, +p) & inComp(i) => inComp(i - 1)")
    assert [pair for _, *pair in formula.groundings(Evidence(SENTENCE))] == [[1, 0], [2, 1], [3, 2]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pos(i, +p)", "where an atom"),
        ("pos(i, +p) => word(i, +w)", "must end in inComp"),
        ("dep(i, j, d) & inComp(i) & inComp(j) => inComp(i)", "two such atoms"),
        ("poss(i, +p) => inComp(i)", "Did you mean 'pos'"),
        ("pos(i) => inComp(i)", "2 terms"),
        ("pos(i, +p) => inComp(k)", "only inComp mentions"),
        ("pos(i, NN) => inComp(i)", "where a variable"),
        ("pos(i + 1, p) => inComp(i)", "must mention i"),
        ("pos(i, p) => inComp(p)", "both a token and a label"),
        ("pos(i, p) & word(p, +w) => inComp(i)", "both a token and a label"),
        ("pos(i, p) & pos(i, p + 1) => inComp(i)", "both a token and a label"),
    ],
)
def test_a_faulty_formula_is_explained(text, words):
    with pytest.raises(SentpruneError, match=words):
        Formula.parse(text)
