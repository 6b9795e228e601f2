import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import sentprune
from sentprune.classifiers.registry import make_classifier


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    colour, size = random.choice(["red", "green", "blue"], 90), random.normal(size=90)
    ripe = ((colour == "red") | (size > 1)).astype(int) * 7
    columns = {"colour": colour, "size": size, "waxed": random.random(90) < 0.5, "ripe": ripe}
    return pd.DataFrame(columns, index=[f"fruit {n}" for n in range(90)])


@pytest.fixture
def pipeline():
    columns = make_column_transformer(
        (OneHotEncoder(), ["colour"]),
        ("passthrough", make_column_selector(dtype_include=["number", "bool"])),
    )
    return make_pipeline(columns, LogisticRegression(class_weight={0: 1, 7: 3}))


def test_it_gives_the_commands_scores(bench, mixed, save):
    rows = bench("classifiers", save(mixed), "--classifiers", "zero-r,ibk:k=3", "--folds", 3)
    frame = sentprune.read_table(save(mixed))
    scores = sentprune.benchmark(frame, classifiers=["zero-r", "ibk:k=3"], folds=3).scores
    assert scores["f1"].to_dict() == {row["classifier"]: float(row["f1"]) for row in rows}


def test_a_pipeline_gets_the_frames_own_columns_and_labels(frame, pipeline):
    result = sentprune.benchmark(frame, "ripe", classifiers=["zero-r", pipeline], folds=3)
    folds = StratifiedKFold(3, shuffle=True, random_state=1)
    columns, labels = frame.drop(columns="ripe"), frame["ripe"]
    expected = np.empty((90, 2))
    for train, test in folds.split(columns, labels):
        fitted = clone(pipeline).fit(columns.iloc[train], labels.iloc[train])
        expected[test] = fitted.predict_proba(columns.iloc[test])
    found = result.predictions.query("classifier == 'LogisticRegression'")
    assert found.index.equals(frame.index)
    assert found["actual"].tolist() == labels.tolist()
    np.testing.assert_allclose(found["probability_7"], expected[:, 1])
    assert not hasattr(pipeline[-1], "coef_")
    reordered = frame[frame.columns[::-1]]
    assert (result.best.predict(reordered) == pipeline.fit(columns, labels).predict(columns)).all()
    assert result.importances.index[0] == "colour"


@pytest.mark.parametrize("balance", ["none", "oversample", "smote"])
def test_an_estimator_that_knows_only_numbers_takes_text_and_gaps(frame, balance):
    frame.iloc[5, 1] = np.nan
    entries = {"ridge": RidgeClassifier(), "tree": make_classifier("j48")}
    result = sentprune.benchmark(frame, classifiers=entries, folds=3, balance=balance, positive=7)
    assert (result.scores["f1"] > 0.8).all()
    assert (result.best.predict(frame) == frame["ripe"]).mean() > 0.9


def test_a_test_frame_is_matched_by_name_and_may_hold_a_new_class(frame, pipeline):
    test = frame[60:].query("colour != 'blue'")[["ripe", "waxed", "size", "colour"]]
    test.iloc[0, 0] = 9
    result = sentprune.benchmark(frame[:60], test=test, classifiers=["j48", pipeline])
    tree = result.predictions.query("classifier == 'j48'")
    expected = make_classifier("j48").fit(frame[:60].drop(columns="ripe"), frame["ripe"][:60])
    assert tree["prediction"].tolist() == expected.predict(test).tolist()
    assert tree.index.equals(test.index)
    assert result.scores["accuracy"]["j48"] == np.mean(expected.predict(test) == test["ripe"])
    assert result.scores["accuracy"]["LogisticRegression"] > 0.7


def test_rows_without_a_class_do_not_shift_the_others(frame, pipeline):
    frame["ripe"] = frame["ripe"].where(np.arange(90) % 9 > 0)
    with pytest.warns(sentprune.SentpruneWarning, match="10 rows"):
        result = sentprune.benchmark(frame, classifiers=pipeline, folds=3)
    assert result.predictions["actual"].to_dict() == frame["ripe"].dropna().to_dict()
    assert result.scores["accuracy"].item() > 0.8


def test_selection_names_the_columns_that_matter(frame, tmp_path):
    result = sentprune.benchmark(frame, classifiers=["j48"], selection=True, folds=3)
    assert result.subsets["features"].tolist() == ["colour, size"] * 2
    assert result.scores["info_gain_size"]["j48"] == 2
    result.save_report(tmp_path / "report")
    assert len(pd.read_csv(tmp_path / "report" / "predictions.csv")) == 90
    assert "Table 3" in (tmp_path / "report" / "report.html").read_text()


def test_it_shows_as_text_and_in_a_notebook(frame):
    entries = [DummyClassifier(), DummyClassifier(), "j48"]
    result = sentprune.benchmark(frame, classifiers=entries, folds=3)
    assert result.scores.index.tolist() == ["DummyClassifier", "DummyClassifier-2", "j48"]
    assert (result.winner, result.ties, len(result.folds)) == ("j48", [], 9)
    assert "j48 has the best accuracy" in repr(result)
    assert "The tree of j48" in result._repr_html_()
    assert "colour = red: 7" in str(result.best)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classifiers": [RidgeClassifier]}, "is no classifier"),
        ({"classifiers": []}, "is empty"),
        ({"classifiers": ["j84"]}, "Did you mean 'j48'"),
        ({"target": "rip"}, "Did you mean 'ripe'"),
        ({"folds": 1}, "at least 2 folds"),
        ({"test": pd.DataFrame({"ripe": [0]})}, "lacks the columns 'colour'"),
    ],
)
def test_bad_arguments_are_named(frame, options, message):
    with pytest.raises(sentprune.SentpruneError, match=message):
        sentprune.benchmark(frame, **options)
