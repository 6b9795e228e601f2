import subprocess
import sys

import numpy as np
import pytest
import skops.io
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from sentprune.classifiers import logistic, smo
from sentprune.classifiers.base import class_scores
from sentprune.classifiers.lmt import _pruning_costs
from sentprune.classifiers.persistence import dump_estimator, load_estimator
from sentprune.classifiers.registry import BUILT_IN, make_classifier
from sentprune.errors import SentpruneError

QUICK = {
    "random-forest": {"trees": 5},
    "gradient-boosting": {"rounds": 8, "learning_rate": 0.5},
    "bagging": {"trees": 3},
    "adaboost": {"iterations": 5},
    "mlp": {"epochs": 60, "learning_rate": 0.1},
}
# These count rows, resample them or stop at a tolerance, as scikit-learn's own SVC and forests do.
WEIGHTS_ARE_NOT_COPIES = set(BUILT_IN) - {"zero-r", "naive-bayes"}


def quick(name, cardinalities):
    return make_classifier(name, cardinalities or None).set_params(**QUICK.get(name, {}))


def fitted(name, table):
    return quick(name, table.cardinalities).fit(table.values, table.labels)


@pytest.mark.parametrize("name", BUILT_IN)
def test_passes_scikit_learns_checks(name):
    excused = {
        "check_sample_weight_equivalence_on_dense_data": "a weight is not a number of copies"
    }
    check_estimator(
        quick(name, ()).set_params(cardinalities=None),
        expected_failed_checks=excused if name in WEIGHTS_ARE_NOT_COPIES else None,
        on_skip=None,
    )


@pytest.mark.parametrize("name", BUILT_IN)
def test_learns_from_nominal_and_missing_values_and_survives_storage(name, mixed):
    model = fitted(name, mixed.with_rows(np.arange(100)))
    floor = {"zero-r": 0.3, "smo-rbf": 0.3, "ibk": 0.7, "smo-npk": 0.7}.get(name, 0.8)
    assert model.score(mixed.values[100:], mixed.labels[100:]) >= floor

    rows = np.vstack([mixed.values, [np.nan] * 4, [1e9, 4, -1e9, 0], [0, 99, 0, -1]])
    scores = class_scores(model, rows)
    assert np.isfinite(scores).all()
    assert np.array_equal(class_scores(load_estimator(dump_estimator(model)), rows), scores)


@pytest.mark.parametrize("name", BUILT_IN)
def test_copes_with_columns_that_say_nothing(name):
    values = np.tile([np.nan, np.nan, 0.1, 2], (12, 1))
    model = quick(name, (0, 3, 0, 300)).fit(values, [0, 1, 1] * 4)
    assert np.isfinite(class_scores(model, values)).all()
    assert len(set(model.predict(values))) == 1


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "ibk"])
def test_heavier_rows_win(name):
    values, labels = np.tile([[0.0], [1.0]], (30, 1)), np.arange(60) // 2 % 3 == 0
    model = quick(name, (2,)).fit(values, labels, np.where(labels, 20.0, 1.0))
    assert model.predict(values).all()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("limit", ["", "_MAX_NEWTON_WORK", "_MAX_NEWTON_CELLS"])
def test_each_logistic_solver_finds_the_maximum_likelihood(monkeypatch, classes, limit):
    random = np.random.default_rng(1)
    values, weights = random.normal(5, 3, (200, 3)), random.integers(1, 4, 200)
    labels = (values[:, :classes] + random.normal(0, 4, (200, classes))).argmax(axis=1)
    if limit:
        monkeypatch.setattr(logistic, limit, 0)
    reference = LogisticRegression(C=1e9, tol=1e-9, max_iter=999).fit(values, labels, weights)
    ours = logistic.Logistic().fit(values, labels, weights)
    assert ours.predict_proba(values) == pytest.approx(reference.predict_proba(values), abs=5e-3)


def test_the_normalised_kernel_is_the_papers():
    values = np.vstack([np.zeros(3), np.ones(3), np.random.default_rng(2).random((60, 3))])
    labels = values[:, 0] > values[:, 1]
    lengths = (values**2).sum(axis=1).clip(1e-30)
    kernel = (values @ values.T) ** 2 / np.outer(lengths, lengths)
    expected = SVC(kernel="precomputed").fit(kernel, labels).decision_function(kernel)
    margins = make_classifier("smo-npk", (0, 0, 0)).fit(values, labels).decision_function(values)
    assert margins == pytest.approx(expected, abs=1e-2)


@pytest.mark.parametrize("name", ["smo-npk", "smo-linear", "smo-rbf"])
def test_smo_needs_no_kernel_matrix_on_long_tables(monkeypatch, mixed, name):
    def margins():
        model = make_classifier(name, mixed.cardinalities).fit(mixed.values, mixed.labels == 1)
        return model.decision_function(mixed.values)

    expected = margins()
    monkeypatch.setattr(smo, "_MAX_CELLS", 10)
    assert margins() == pytest.approx(expected, abs=1e-2)


def test_too_large_a_table_is_refused_before_memory_is_taken():
    values = np.arange(60_000.0)[:, None]
    with pytest.raises(SentpruneError, match="up to 50,000 rows"):
        make_classifier("smo-npk", (0,)).fit(values, values[:, 0] % 2)
    with pytest.raises(SentpruneError, match=r"26\.8 GB"):
        make_classifier("ibk", (60_000,)).fit(values, values[:, 0] % 2)


def test_naive_bayes_on_nominals_is_scikit_learns(mixed):
    table = mixed.with_attributes(["colour", "coin"])
    table = table.with_rows(np.flatnonzero(~np.isnan(table.values).any(axis=1)))
    prior = (np.bincount(table.labels) + 1) / (len(table) + 3)
    reference = CategoricalNB(min_categories=[5, 2], class_prior=prior)
    expected = reference.fit(table.values, table.labels).predict_proba(table.values)
    assert fitted("naive-bayes", table).predict_proba(table.values) == pytest.approx(expected)


def test_c45_builds_quinlans_weather_tree_and_shares_out_a_missing_value():
    days = "0000 0010 1001 2001 2101 2110 1111 0000 0101 2101 0111 1011 1101 2010"
    rows = np.array([list(day) for day in days.split()], float)  # outlook, dry, windy, play
    model = make_classifier("j48", (3, 2, 2)).fit(rows[:, :3], rows[:, 3])
    assert model.tree_.columns.tolist() == [0, 1, -1, 2, -1, -1, -1, -1]
    # A humid, windy day is for playing only if overcast, as 4 of the 14 days were.
    assert model.predict_proba([[np.nan, 0, 1]])[0, 1] == pytest.approx(4 / 14)


@pytest.mark.parametrize("name", ["lmt", "cvr"])
def test_model_trees_learn_what_one_line_cannot(name):
    values = np.random.default_rng(3).random((900, 3))
    labels = np.where(values[:, 0] > 0.65, values[:, 1] > values[:, 2], values[:, 1] < values[:, 2])
    train, test = (values[:600], labels[:600]), (values[600:], labels[600:])
    assert make_classifier(name, (0, 0, 0)).fit(*train).score(*test) > 0.88
    assert make_classifier("simple-logistic", (0, 0, 0)).fit(*train).score(*test) < 0.75


@pytest.mark.parametrize("seed", range(20))
def test_pruning_costs_give_the_cheapest_tree_at_every_cost(seed):
    random = np.random.default_rng(seed)
    parents = np.array([-1, *(np.arange(30) // 2)])
    errors = random.random(31) / (1 + np.arange(31))
    costs = _pruning_costs(parents, errors)

    def price(node, cost, cut):
        children = np.flatnonzero(parents == node)
        below = sum(price(child, cost, cut) for child in children) if len(children) else np.inf
        if cut is None:
            return min(errors[node] + cost, below)
        return errors[node] + cost if cut[node] else below

    for cost in random.random(10) ** 4:
        assert price(0, cost, costs <= cost) == pytest.approx(price(0, cost, None))


def test_boosting_learns_from_a_column_of_a_thousand_words():
    words = np.random.default_rng(4).integers(1000, size=(9000, 1))
    model = quick("gradient-boosting", (1000,)).fit(words[:8000], words[:8000, 0] % 2)
    assert load_estimator(dump_estimator(model)).score(words[8000:], words[8000:, 0] % 2) > 0.97


class Foreign(BaseEstimator):
    pass


def test_other_types_are_refused_by_name_when_saved_and_when_loaded():
    with pytest.raises(SentpruneError, match=r"cannot be saved.*Foreign"):
        dump_estimator(Foreign())
    with pytest.raises(SentpruneError, match=r"not loaded.*Foreign"):
        load_estimator(skops.io.dumps(Foreign()))


def test_a_tree_that_points_outside_itself_is_not_loaded(mixed):
    forest, boosted = fitted("random-forest", mixed), fitted("gradient-boosting", mixed)
    forest.estimator_.estimators_[0].tree_.feature[0] = 10**6
    boosted.estimator_._predictors[0][0].nodes["left"][0] = 10**6
    for model in (forest, boosted):
        with pytest.raises(ValueError, match="points outside"):
            load_estimator(dump_estimator(model))


def test_the_compressors_classifiers_do_not_import_the_compiler():
    code = (
        "import sys; from sentprune.classifiers.registry import make_classifier as make;"
        "make('gradient-boosting', [0]); make('smo-npk', [0]); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "False\n"
