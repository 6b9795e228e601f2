import tracemalloc

import numpy as np

from sentprune.classifiers.balance import balance
from sentprune.datasets.table import Attribute, Table


def test_smote_blends_the_other_classes_when_one_has_a_single_row():
    labels = np.array([0] * 20 + [1] * 4 + [2])
    values = np.column_stack([np.arange(25.0), np.arange(25) % 4])
    attributes = (Attribute("x"), Attribute("letter", tuple("abcd")))
    even = balance(Table("t", attributes, values, ("p", "q", "r"), labels), "smote", seed=1)
    assert np.bincount(even.labels).tolist() == [20, 20, 20]
    blends = even.values[25:][even.labels[25:] == 1]
    assert np.all((blends[:, 0] > 20) & (blends[:, 0] < 23) & (blends[:, 0] % 1 > 0))
    assert set(blends[:, 1]) == {0, 1, 2, 3}
    assert np.unique(even.values[even.labels == 2], axis=0).tolist() == [[24, 0]]


def test_smote_takes_little_memory_on_a_nominal_of_many_values():
    import imblearn.over_sampling  # noqa: F401  (loading it is not the work that is measured)

    rows = np.arange(8000)
    attributes = (Attribute("x"), Attribute("word", tuple(map(str, rows))))
    labels = (rows < 500).astype(np.intp)
    table = Table("wide", attributes, np.column_stack([np.sin(rows), rows]), ("a", "b"), labels)
    tracemalloc.start()
    even = balance(table, "smote", seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert set(even.values[even.labels == 1, 1]) == set(range(500))
