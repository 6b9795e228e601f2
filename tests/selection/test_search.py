import numpy as np

from sentprune.selection.search import first_best, subset_path


def test_backward_elimination_drops_the_least_useful_feature_first(mixed):
    merit = np.array([1, 3, -1, 0])
    path = subset_path(mixed, "backward", lambda subset: merit[list(subset)].sum())
    assert path == [(1,), (0, 1), (0, 1, 3), (0, 1, 2, 3)]
    assert path[first_best([merit[list(subset)].sum() for subset in path])] == (0, 1)
