import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from sentprune import read_table
from sentprune.benchmarks.classifiers.weka import DEBIAN_EXAMPLES
from sentprune.classifiers.model_text import READABLE, model_text, tree_branches
from sentprune.classifiers.registry import make_classifier
from sentprune.datasets.frames import to_frame


@pytest.fixture(scope="module")
def complete(mixed):
    frame = to_frame(mixed.values, mixed.attributes).assign(c=np.array(mixed.classes)[mixed.labels])
    frame = frame.dropna().assign(size=lambda rows: 10 * rows["size"] + 50)
    return frame.drop(columns="c"), frame["c"]


def term(frame, name):
    column, _, values = name.partition("=")
    return (frame[column].isin(values.split(",")) if values else frame[column]).to_numpy(float)


@pytest.mark.skipif(not DEBIAN_EXAMPLES.is_dir(), reason="needs Debian's weka")
@pytest.mark.parametrize("name", ["weather.nominal", "iris", "vote"])
def test_j48_prints_wekas_tree(name):
    frame = read_table(DEBIAN_EXAMPLES / f"{name}.arff")
    tree = make_classifier("j48").fit(frame.iloc[:, :-1], frame.iloc[:, -1])
    wekas = Path(__file__).with_name(f"weka_j48_{name}.txt").read_text()
    assert model_text(tree).split() == wekas.split()


def test_a_branch_without_rows_and_a_lone_leaf_are_shown():
    colours = pd.Categorical(["red"] * 3 + ["blue"] * 2, ["red", "blue", "teal\x1b[2J"])
    frame = pd.DataFrame({"colour": colours})
    tree = make_classifier("j48").fit(frame, list("aaabb"))
    assert "colour = teal [2J: a (0.0)" in model_text(tree)
    assert tree_branches(tree.fit(frame, list("abaab"))) == (("", "a (5.0/2.0)", ()),)


@pytest.mark.parametrize("name", READABLE)
def test_a_model_is_shown_in_the_tables_names(name, mixed):
    text = model_text(make_classifier(name).fit(mixed.values, mixed.labels))
    assert any(label in text for label in mixed.classes)
    assert name == "zero-r" or ("size" in text and re.search(r"colour\W+.*?blue", text, re.DOTALL))


@pytest.mark.parametrize("name", ["lr:ridge=1", "simple-logistic"])
def test_coefficients_give_the_probabilities_from_the_datas_own_units(name, complete):
    frame, classes = complete
    model = make_classifier(name).fit(frame, classes)
    terms = np.column_stack([term(frame, each) for each in model.coef_names_])
    expected = softmax(terms @ model.coef_.T + model.intercept_, axis=1)
    assert model.predict_proba(frame) == pytest.approx(expected)


def test_a_linear_machines_coefficients_give_its_margins(complete):
    frame, classes = complete
    model = make_classifier("smo-linear").fit(frame, classes == "large")
    terms = np.column_stack([term(frame, each) for each in model.coef_names_])
    assert model.decision_function(frame) == pytest.approx(
        terms @ model.coef_[0] + model.intercept_
    )
    assert not hasattr(model.set_params(exponent=2), "coef_")


def test_a_printed_model_tree_gives_its_predictions(complete):
    frame, classes = complete
    model = make_classifier("cvr:leaf_size=100").fit(frame, classes == "blue")
    formula = model_text(model).rpartition("LM1:")[2]
    parts = re.findall(r"([+-]) ([\d.e-]+)(?: \* (\S+))?", formula)
    total = sum(float(sign + n) * (term(frame, name) if name else 1) for sign, n, name in parts)
    assert total == pytest.approx(1.0 * (classes == "blue").to_numpy(), abs=1e-3)


def test_other_classifiers_have_no_text(mixed):
    assert model_text(make_classifier("ibk").fit(mixed.values, mixed.labels)) is None
