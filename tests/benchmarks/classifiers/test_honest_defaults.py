"""On noise, whatever its shape, a default benchmark reports chance."""

import numpy as np
import pandas as pd
import pytest

from sentprune.datasets.load import load_table

CHANCE = pytest.approx(0.5, abs=0.13)


@pytest.fixture
def write(tmp_path):
    def as_csv(frame, name="noise.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return as_csv


def noise(rows, columns, seed):
    """Sorted by class, as files often are."""
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("f")
    return frame.round(4).assign(label=np.repeat(["no", "yes"], rows // 2))


@pytest.mark.parametrize(("name", "first"), [("Unnamed: 0", 0), ("n", 1), ("patient_id", 5000)])
def test_a_sorted_identifier_is_left_out(cli, bench, write, name, first):
    frame = noise(200, 2, seed=1)
    frame.insert(0, name, first + np.arange(200))
    options = (write(frame), "--classifiers", "j48", "--folds", 3)
    (row,) = bench("classifiers", *options, "--tune")
    assert float(row["accuracy"]) == CHANCE
    assert name in cli("bench", "classifiers", *options, "--jobs", 1).err
    assert float(bench("classifiers", *options, "--features", name)[0]["accuracy"]) > 0.95


def test_copied_rows_share_a_fold_when_scoring_selecting_and_tuning(bench, write):
    path = write(pd.concat([noise(120, 3, seed=2)] * 3).sample(frac=1, random_state=0))
    options = ("classifiers", path, "--classifiers", "ibk", "--folds", 3)
    (row,) = bench(*options, "--selection", "--tune")
    keys = ("accuracy", "gain_ratio_recall", "info_gain_recall")
    assert [float(row[key]) for key in keys] == [CHANCE] * 3
    assert float(bench(*options, "--protocol", "paper")[0]["accuracy"]) > 0.85


def test_selection_among_many_features_is_nested(cli, bench, write):
    options = (write(noise(40, 12, seed=3)), "--method", "backward", "--classifiers", "naive-bayes")
    (nested,) = bench("select", *options, "--folds", 2)
    (flattered,) = bench("select", *options, "--folds", 2, "--protocol", "paper")
    assert float(nested["accuracy"]) == CHANCE
    assert float(flattered["accuracy"]) > 0.65
    assert "may be chance" in cli("bench", "select", *options, "--folds", 2, "--jobs", 1).out


def test_selection_does_not_see_the_test_set(bench, write):
    train = write(noise(60, 6, seed=4))
    options = ("--method", "backward", "--classifiers", "naive-bayes", "--protocol", "paper")
    tests = [write(noise(60, 6, seed), f"test{seed}.csv") for seed in (5, 6, 7)]
    chosen = {bench("select", train, "--test", test, *options)[0]["features"] for test in tests}
    assert len(chosen) == 1


def test_a_test_set_that_repeats_training_rows_is_warned_of(cli, write):
    frame = noise(60, 3, seed=4)
    test = write(pd.concat([frame[:7], noise(20, 3, seed=5)]), "test.csv")
    options = ("--test", test, "--classifiers", "zero-r", "--jobs", 1)
    assert "7 of the 27 rows" in cli("bench", "classifiers", write(frame), *options).err


def test_only_a_bundled_table_gets_the_papers_protocol(bench, save):
    options = ("--classifiers", "zero-r", "--folds", 2, "--no-selection")
    assert "protocol:paper" in bench("classifiers", *options)[0]["signature"]
    exported = save(load_table("default"))
    assert "protocol:grouped" in bench("classifiers", exported, *options)[0]["signature"]
