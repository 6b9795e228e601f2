from dataclasses import replace

import numpy as np
import pytest

from sentprune.selection.folds import assign_folds


@pytest.mark.parametrize("rows", [12, 150])
def test_folds_are_stratified_and_keep_groups_whole(mixed, rows):
    table = replace(mixed, groups=np.arange(150) % 11).with_rows(np.arange(rows))
    folds = assign_folds(table, 10, seed=1)
    for label in range(3):
        assert np.ptp(np.bincount(folds[table.labels == label], minlength=10)) <= 1
    grouped = assign_folds(table, 10, seed=1, grouped=True)
    assert len(set(zip(table.groups, grouped, strict=True))) == 11
    assert len(set(grouped)) == 10


def test_very_many_groups_stay_whole_and_stratified(mixed):
    table = mixed.with_rows(np.arange(24_000) % 150)
    table = replace(table, groups=np.arange(24_000) % 12_000)
    folds = assign_folds(table, 10, seed=1, grouped=True)
    assert (folds[:12_000] == folds[12_000:]).all()
    assert np.ptp(np.bincount(folds[table.labels == 0])) <= 2
