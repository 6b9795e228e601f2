import subprocess
import sys

import numpy as np
import pytest

from sentprune.classifiers.portable import PortableClassifier, export_classifier
from sentprune.classifiers.registry import make_classifier

CARDINALITIES = (0, 400, 5, 2, 0, 60, 0, 3)


def rows(count, seed):
    random = np.random.default_rng(seed)
    columns = [
        random.integers(size, size=count) if size else random.normal(3, 2, count).round(1)
        for size in CARDINALITIES
    ]
    values = np.column_stack(columns)
    signal = (
        values[:, 0] / 2 + values[:, 1] % 3 + values[:, 2] % 2 + values[:, 3] + values[:, 5] % 2
    )
    values[random.random(values.shape) < 0.05] = np.nan
    values[:, 6:] = [np.nan, 1]
    return values, signal + np.isnan(values[:, 4]) * 2 + random.normal(size=count)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("lr", {"ridge": 1.0}),
        ("gradient-boosting", {"rounds": 12}),
        ("gradient-boosting", {"rounds": 4, "leaves": 70}),
    ],
)
def test_gives_the_estimators_probabilities(name, parameters, classes):
    values, signal = rows(2000, 0)
    labels = np.digitize(signal, [3.5, 5][: classes - 1])
    estimator = make_classifier(name, CARDINALITIES).set_params(**parameters).fit(values, labels)
    stored = export_classifier(estimator).to_bytes()
    unusual = [[np.nan] * 8, [1e6, 400, -1, 2, -1e6, 99, 4, 0]]
    new = np.vstack([rows(300, 1)[0], unusual])

    portable = PortableClassifier.from_bytes(stored)
    assert portable.predict_proba(new) == pytest.approx(estimator.predict_proba(new), abs=1e-9)
    assert portable.predict(new).tolist() == estimator.predict(new).tolist()
    assert portable.predict_proba(new[:0]).shape == (0, classes)
    assert portable.to_bytes() == stored


def test_another_kind_is_not_exported(mixed):
    estimator = make_classifier("naive-bayes", mixed.cardinalities).fit(mixed.values, mixed.labels)
    assert export_classifier(estimator) is None


def test_damaged_arrays_are_refused(mixed):
    estimator = make_classifier("lr", mixed.cardinalities).fit(mixed.values, mixed.labels)
    stored = export_classifier(estimator).to_bytes()
    for damaged in (stored[:-40], stored[:200] + b"\xff" * 300 + stored[500:], b""):
        with pytest.raises(ValueError, match="damaged"):
            PortableClassifier.from_bytes(damaged)


def test_what_compression_imports_needs_no_heavy_library():
    code = (
        "import sys, sentprune.classifiers.portable, sentprune.datasets.load;"
        "print(*{'sklearn', 'skops', 'numba', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "\n"
