import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from sentprune.classifiers.registry import BUILT_IN, make_classifier
from sentprune.datasets.load import load_table
from sentprune.datasets.table import Attribute, Table

FEW = ("--features", "dependency,length,punct_out", "--folds", 3)


def test_scores_are_those_of_plain_cross_validation(bench, mixed, save):
    (row,) = bench("classifiers", save(mixed), "--classifiers", "j48", "--positive", "large")
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    model = make_classifier("j48", mixed.cardinalities)
    predicted = cross_val_predict(model, mixed.values, mixed.labels, cv=folds)
    assert float(row["accuracy"]) == pytest.approx(np.mean(predicted == mixed.labels))
    assert float(row["precision"]) == pytest.approx(
        precision_score(mixed.labels == 1, predicted == 1)
    )


def test_a_users_table_gets_every_classifier_and_no_selection(bench, mixed, save):
    rows = bench("classifiers", save(mixed), "--folds", 3, "--baseline", "zero-r")
    verdicts = {row["classifier"]: row["verdict"] for row in rows}
    assert list(verdicts) == list(BUILT_IN)
    assert (verdicts["zero-r"], verdicts["lr"]) == ("baseline", "better")
    assert "gain_ratio_precision" not in rows[0]


def test_the_papers_tables_with_its_figures_alongside(cli, bench):
    options = (*FEW, "--classifiers", "lr,smo-npk")
    text = cli("bench", "classifiers", *options, "--jobs", 1).out
    order = ["Classifiers on", "By kind", "Table 2", "Table 3", "Table 4", "Table 5", "Chosen"]
    assert sorted(order, key=text.index) == order
    assert "The data differ" in text
    _, smo = bench("classifiers", *options)
    line = next(line for line in text.splitlines() if line.startswith("Backward elimination"))
    assert line.split()[2:] == ["-", "-", f"{float(smo['backward_precision']):.3f}", "0.802"]
    assert float(smo["backward_precision"]) >= float(smo["precision"])


def test_an_exported_table_gives_the_same_scores(bench, save):
    options = ("--classifiers", "naive-bayes", "--protocol", "grouped", "--no-selection")
    (bundled,) = bench("classifiers", *options)
    (exported,) = bench("classifiers", save(load_table(None)), *options)
    assert exported["f0.5"] == bundled["f0.5"]


def test_selection_finds_the_features_that_matter(cli, mixed, save):
    options = ("--classifiers", "j48", "--folds", 3, "--protocol", "paper", "--jobs", 1)
    text = cli("bench", "select", save(mixed), *options).out
    assert text.splitlines()[1] == "size, colour"
    assert {line.split()[0] for line in text.splitlines() if "← chosen" in line} == {
        "size",
        "colour",
    }
    assert all(f"Figure {number}" in text for number in (3, 4, 5))
    found = json.loads(cli("bench", "select", save(mixed), *options, "--format", "json").out)
    ranking, subsets = (table["rows"] for table in found["tables"])
    assert {row["feature"] for row in ranking[:2]} == {"size", "colour"}
    assert [row["features"] for row in subsets] == ["size, colour"] * 3


def test_on_shuffled_labels_the_grouped_protocol_reports_chance(bench, save):
    random = np.random.default_rng(5)
    groups = np.arange(800) // 2
    # A group's rows are twins, so a fold that splits them has seen the answer.
    values = np.column_stack([groups, random.random((400, 4))[groups]])
    attributes = tuple(map(Attribute, ["sentence", *"abcd"]))
    labels = random.permutation(np.arange(400) % 2)[groups]
    path = save(Table("noise", attributes, values, ("N", "Y"), labels))
    options = (path, "--group", "sentence", "--classifiers", "ibk", "--folds", 3)
    honest = bench("classifiers", *options) + bench("select", *options)
    assert [abs(float(row["kappa"])) < 0.1 for row in honest] == [True] * 4
    assert float(bench("classifiers", *options, "--protocol", "paper")[0]["kappa"]) > 0.5


def test_balancing_touches_the_training_folds_only(cli, mixed, save):
    table = replace(mixed, classes=("N", "Y"), labels=(np.arange(150) < 15).astype(int))
    options = ("--classifiers", "ibk", "--balance", "oversample", "--format", "json", "--jobs", 1)
    scores, _, matrix = json.loads(cli("bench", "classifiers", save(table), *options).out)["tables"]
    assert [row["as N"] + row["as Y"] for row in matrix["rows"]] == [135, 15]
    assert scores["rows"][0]["recall"] < 0.5


def test_the_learning_curve_rises_with_the_sentences(bench):
    rows = bench("classifiers", "--learning-curve", "--classifiers", "naive-bayes", "--folds", 3)
    sizes = [int(row["sentences"]) for row in rows]
    assert sizes == sorted(set(sizes))
    assert sizes[-1] == pytest.approx(len(set(load_table(None).groups)) * 2 / 3, rel=0.15)
    assert float(rows[-1]["f0.5"]) > float(rows[0]["f0.5"])
    assert "protocol:grouped" in rows[0]["signature"]


def test_with_a_positive_class_its_f1_picks_the_winner(cli, save):
    random = np.random.default_rng(0)
    labels = (np.arange(400) < 40).astype(int)
    values = (random.normal(size=400) + 0.7 * labels)[:, None]
    path = save(Table("rare", (Attribute("x"),), values, ("common", "rare"), labels))
    options = ("bench", "classifiers", path, "--classifiers", "zero-r,ibk", "--jobs", 1)
    assert cli(*options).out.startswith("On rare.arff, zero-r has the best accuracy")
    assert cli(*options, "--positive", "rare").out.startswith("On rare.arff, ibk has the best F1")
    by_recall = cli(*options, "--positive", "common", "--metric", "Recall").out
    assert "zero-r has the best recall of class common, 1.000" in by_recall


def test_tuning_finds_a_better_parameter_and_says_which(bench, save):
    random = np.random.default_rng(0)
    values = random.random((300, 1))
    labels = (values[:, 0] > 0.5) ^ (random.random(300) < 0.2)
    path = save(Table("noisy", (Attribute("x"),), values, ("a", "b"), labels.astype(int)))
    (plain,) = bench("classifiers", path, "--classifiers", "ibk", "--folds", 3)
    (tuned,) = bench("classifiers", path, "--classifiers", "ibk", "--folds", 3, "--tune")
    assert tuned["tuned"] in ("ibk:k=7", "ibk:k=15")
    assert float(tuned["accuracy"]) > float(plain["accuracy"]) + 0.05


def test_folds_of_one_row_still_tell_classifiers_apart(bench, mixed, save):
    options = ("--classifiers", "zero-r,naive-bayes", "--folds", 30, "--metric", "kappa")
    _, bayes = bench("classifiers", save(mixed.with_rows(np.arange(30))), *options)
    assert bayes["verdict"] == "better"


def test_several_tables_are_ranked_by_their_own_folds(bench, mixed, save):
    tables = [replace(mixed.with_rows(np.arange(n, 150)), name=f"t{n}") for n in (0, 20, 40, 60)]
    options = ("--classifiers", "zero-r,j48,ibk", "--metric", "kappa", "--folds", 3)
    rows = bench("classifiers", *map(save, tables), *options)
    assert [row["data"] for row in rows[::3]] == [f"{table.name}.arff" for table in tables]
    assert rows[1]["kappa"] == bench("classifiers", save(mixed), *options)[1]["kappa"]
    means = np.array([float(row["mean"]) for row in rows]).reshape(4, 3)
    ranks = stats.rankdata(-means, axis=1).mean(axis=0)
    assert [float(row["mean_rank"]) for row in rows[:3]] == ranks.tolist()
    assert float(rows[0]["p_friedman"]) == pytest.approx(stats.friedmanchisquare(*means.T).pvalue)
    assert [rows[1][key] for key in ("wins", "ties", "losses")] == ["4", "0", "0"]


def test_the_saved_winner_compresses(cli, tmp_path):
    model = tmp_path / "best.model"
    options = (*FEW, "--classifiers", "zero-r,j48", "--no-selection", "--jobs", 1)
    assert "Wrote j48" in cli("bench", "classifiers", *options, "--save-best", model).err
    text = "A woman was injured by a tree in the Gresham neighborhood, according to the police."
    shorter = cli("compress", "--model", model, "--text", text).out
    assert 1 < len(shorter.split()) < len(text.split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--classifiers", "j84"), "Did you mean 'j48'"),
        (("--folds", 151), "150 rows, fewer than the 151 folds"),
        (("--protocol", "fair"), "paper, grouped"),
        (("--balance", "smot"), "Did you mean 'smote'"),
        (("--format", "xml"), "Unknown format"),
        (("--positive", "huge"), "Unknown class"),
        (("--target", "size"), "the class 'size' is numeric"),
        (("--group", "coin", "--folds", 100), "groups, fewer than"),
        (("--metric", "f2"), "Unknown metric"),
        (("--classifiers", "j48:depth=3"), "confidence"),
        (("--test", "absent.csv"), "absent.csv"),
        (("default", "--save-best", "m.model"), "Leave out --save-best"),
        (("--learning-curve", "--selection"), "a run of its own"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, mixed, save, options, message):
    outcome = cli("bench", "classifiers", save(mixed), *options)
    outcome.assert_refused(message)
    assert not outcome.out
