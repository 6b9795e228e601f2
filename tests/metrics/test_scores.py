import numpy as np
import pytest
from sklearn import metrics

from sentprune.classifiers.balance import balance
from sentprune.metrics.classification import Confusion, roc_areas


@pytest.mark.parametrize("seed", range(5))
def test_scores_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    labels, predicted, weights = (
        random.integers(3, size=40),
        random.integers(2, size=40),
        random.random(40),
    )
    confusion = Confusion.of(labels, predicted, 3, weights)
    pair, weighted = (labels, predicted), {"sample_weight": weights}
    options = {"beta": 0.5, "zero_division": 0, **weighted}
    expected = metrics.precision_recall_fscore_support(*pair, **options)[:3]
    ours = (confusion.precision, confusion.recall, confusion.f_score(0.5))
    np.testing.assert_allclose(ours, expected)
    mean = metrics.fbeta_score(*pair, average="weighted", **options)
    assert confusion.summary(confusion.f_score(0.5), None) == pytest.approx(mean)
    assert confusion.accuracy == pytest.approx(metrics.accuracy_score(*pair, **weighted))
    assert confusion.kappa == pytest.approx(metrics.cohen_kappa_score(*pair, **weighted))
    mcc = metrics.matthews_corrcoef(labels == 1, predicted == 1, **weighted)
    assert confusion.mcc[1] == pytest.approx(mcc)


def test_roc_area_counts_rightly_ordered_pairs():
    scores = np.array([0.1, 0.4, 0.35, 0.8])
    areas = roc_areas(np.array([0, 0, 1, 1]), np.column_stack([1 - scores, scores, scores]))
    np.testing.assert_array_equal(areas, [0.75, 0.75, np.nan])


@pytest.mark.parametrize("method", ["undersample", "oversample", "smote"])
@pytest.mark.parametrize("columns", [["size", "colour"], ["size"], ["colour"]])
def test_balancing_evens_out_the_classes_and_keeps_codes_whole(mixed, method, columns):
    balanced = balance(mixed.with_attributes(columns), method, seed=1)
    size = (min if method == "undersample" else max)(np.bincount(mixed.labels))
    assert np.bincount(balanced.labels).tolist() == [size] * 3
    codes = balanced.values[:, np.array(balanced.cardinalities) > 0]
    assert set(codes[~np.isnan(codes)]) <= {0, 1, 2, 3}
