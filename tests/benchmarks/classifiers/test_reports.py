import html
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from sentprune.benchmarks.classifiers.reports import FILE_STEMS
from sentprune.datasets.table import Attribute


@pytest.fixture
def run(cli, tmp_path):
    def with_out(command, *arguments):
        outcome = cli("bench", command, *arguments, "--out", tmp_path / "out", "--jobs", 1)
        assert outcome.status == 0, outcome.err
        assert {file.stem for file in (tmp_path / "out").glob("*.csv")} <= FILE_STEMS
        return outcome.out, (tmp_path / "out" / "report.html").read_text()

    return with_out


def test_the_answer_names_the_winner_and_its_ties_and_rows_are_ranked(cli, bench, mixed, save):
    options = (save(mixed), "--classifiers", "j48:leaf_size=3,zero-r,j48", "--folds", 5)
    rows = bench("classifiers", *options)
    assert [row["verdict"] for row in rows] == ["baseline", "worse", "no difference"]
    best, second, last = sorted(rows, key=lambda row: -float(row["accuracy"]))
    answer, _, _, _, _, _, *lines = cli(
        "bench", "classifiers", *options, "--jobs", 1
    ).out.splitlines()
    assert answer.startswith(f"On mixed.arff, {best['classifier']} has the best accuracy")
    assert f"but {second['classifier']} cannot be told from it." in answer
    assert [line.split()[0] for line in lines[:3]] == [
        r["classifier"] for r in (best, second, last)
    ]
    assert lines[0].endswith("best")


def test_the_files_agree_with_the_scores(run, mixed, save, tmp_path):
    options = ("--classifiers", "naive-bayes,smo-linear", "--folds", 3, "--repeats", 2)
    text, page = run("classifiers", save(mixed), *options, "--positive", "large")
    assert text.splitlines()[0] in html.unescape(page)
    scores, rows, folds, importances, mistakes = (
        pd.read_csv(tmp_path / "out" / f"{stem}.csv")
        for stem in ("classifiers", "predictions", "folds", "importances", "mistakes")
    )
    rows["right"] = rows["actual"] == rows["prediction"]
    by_fold = rows.groupby(["classifier", "repeat", "fold"])["right"].mean()
    assert by_fold.tolist() == pytest.approx(folds["accuracy"].tolist())
    assert rows.filter(like="probability").sum(axis=1).tolist() == pytest.approx([1] * 600)
    bayes = rows.query("classifier == 'naive-bayes'")
    assert bayes["row"].tolist() == list(range(1, 151)) * 2
    assert bayes["actual"][:150].tolist() == [mixed.classes[label] for label in mixed.labels]
    area = roc_auc_score(bayes["actual"] == "large", bayes["probability_large"])
    assert area == pytest.approx(scores["roc_area"][0])
    assert importances["name"][:2].tolist() == ["size", "colour"]
    wrong = rows[(rows["classifier"] == text.split()[2]) & ~rows["right"]]
    assert set(mistakes["row"]) <= set(wrong["row"])
    assert mistakes.iloc[:, 3].is_monotonic_decreasing


def test_names_stay_text_in_every_picture(run, mixed, save, tmp_path):
    attributes = (Attribute("<script>alert(1)</script>"), *mixed.attributes[1:])
    path = save(replace(mixed, attributes=attributes, classes=("=1+1", "<img src=x>", "$x_1$")))
    options = ("--classifiers", "j48", "--folds", 2, "--selection", "--tune", "--show-model")
    _, page = run("classifiers", path, *options)
    for title in ("ROC curves", "confusion", "importances", "The tree", "mistakes", "Figure 3"):
        assert title in page
    assert "&lt;script&gt;alert(1)" in page
    assert "$x_1$" in page
    assert not any(text in page for text in ("<script", "<img src=x"))
    assert ",=1+1" not in (tmp_path / "out" / "predictions.csv").read_text()


def test_the_other_reports_open_with_their_answers(run, mixed, save):
    paths = save(mixed), save(replace(mixed, name="again"))
    options = ("--classifiers", "zero-r,j48", "--folds", 3)
    for arguments, answer in (
        (("classifiers", *paths), "j48 ranks best by accuracy over 2 tables"),
        (("features", paths[0], "--added", "coin"), "by no more than chance would"),
    ):
        text, page = run(*arguments, *options)
        assert answer in text.splitlines()[0]
        assert answer in page


def test_a_report_never_overwrites_its_own_table(cli, tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_text(text := "x,class\n" + "1,a\n2,b\n" * 10)
    cli("bench", "classifiers", path, "--out", tmp_path).assert_refused("would overwrite")
    cli("bench", "classifiers", path, "--save-best", path).assert_refused("would overwrite")
    assert path.read_text() == text
