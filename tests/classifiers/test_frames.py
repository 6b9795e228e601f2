import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sentprune import read_table
from sentprune.classifiers import classifier
from sentprune.classifiers.base import class_scores
from sentprune.classifiers.registry import BUILT_IN, make_classifier
from sentprune.datasets.frames import to_frame
from sentprune.datasets.load import load_table
from sentprune.errors import SentpruneError

FILES = Path(__file__).parents[1] / "datasets" / "files"
QUICK = {"random-forest": ":trees=5", "gradient-boosting": ":rounds=8", "mlp": ":epochs=20"}


@pytest.fixture(scope="module")
def data(mixed):
    frame = to_frame(mixed.values, mixed.attributes)
    return frame, pd.Series(np.array(mixed.classes)[mixed.labels], dtype="category")


@pytest.mark.parametrize("name", BUILT_IN)
def test_columns_and_values_are_matched_by_name(name, data):
    frame, classes = data
    texts = frame.astype({"colour": object})
    model = make_classifier(name + QUICK.get(name, "")).fit(texts, classes)
    expected = class_scores(model, texts)

    other = frame.iloc[:, ::-1].assign(
        extra="x", coin=frame["coin"].cat.reorder_categories(["tails", "heads"])
    )
    assert np.array_equal(class_scores(model, other), expected)
    unseen, missing = (class_scores(model, texts.assign(colour=each)) for each in ("teal", None))
    assert np.array_equal(unseen, missing)
    with pytest.raises(SentpruneError, match="lacks the column 'colour'"):
        model.predict(frame.drop(columns="colour"))


def test_fits_in_a_pipeline_in_a_grid_search(data):
    scale = make_column_transformer((StandardScaler(), ["size"]), remainder="passthrough")
    grid = {"c45__confidence": [0.05, 0.25]}
    search = GridSearchCV(make_pipeline(scale, make_classifier("j48")), grid, cv=2).fit(*data)
    assert search.best_score_ > 0.85
    assert set(search.predict(data[0])) == {"small", "large", "blue"}


def test_values_match_whatever_type_a_parser_gave_them():
    frame = pd.DataFrame({"doors": ["02", "4", "more"] * 4, "open": ["TRUE", "FALSE"] * 6})
    by_doors = make_classifier("j48").fit(frame, frame["doors"])
    by_state = make_classifier("j48").fit(frame, frame["open"])
    new = pd.DataFrame({"doors": [4.0, 2.0], "open": [False, True]})
    assert by_doors.predict(new).tolist() == ["4", "02"]
    assert by_state.predict(new).tolist() == ["FALSE", "TRUE"]


def test_dates_and_nullable_numbers_are_numbers():
    days = pd.date_range("2024-01-01", periods=8)
    frame = pd.DataFrame({"day": days, "n": pd.array([1, None] * 4, "Int64")})
    model = make_classifier("j48").fit(frame, days.day > 4)
    new = pd.DataFrame({"day": ["2024-01-02", "2024-01-07"], "n": None})
    assert model.predict(new).tolist() == [False, True]
    with pytest.raises(ValueError, match="column 'n', where 'many' is no number"):
        model.predict(new.assign(n="many"))


@pytest.mark.parametrize("name", ["j48", "counts"])
def test_a_model_of_one_loaded_table_reads_another(name):
    @classifier
    def counts(cardinalities):
        return CategoricalNB(min_categories=cardinalities)

    train = load_table(FILES / "train_colours.csv")
    new = load_table(FILES / "new_colours.csv", target="ripe")
    model = make_classifier(name, train.cardinalities).fit(train.values[:-1], train.labels[:-1])
    for values in (new.values, new.values.copy(), pickle.loads(pickle.dumps(new.values))):
        assert model.score(values, new.labels) == 1
    assert model.score(new.values[::2, :], new.labels[::2]) == 1

    frames = [read_table(FILES / f"{part}_colours.csv") for part in ("train", "new")]
    model = make_classifier(name).fit(frames[0][["colour"]], frames[0]["ripe"])
    assert model.score(frames[1], frames[1]["ripe"]) == 1


def test_a_table_that_numbers_its_classes_differently_is_refused(tmp_path):
    train = load_table(FILES / "train_colours.csv")
    (tmp_path / "t.csv").write_text("colour,ripe\nred,yes\ngreen,maybe\nblue,no\n")
    model = make_classifier("j48").fit(train.values, train.labels)
    with pytest.raises(SentpruneError, match="no, yes, and this table's for maybe, no, yes"):
        model.predict(load_table(tmp_path / "t.csv").values)


def test_chosen_columns_keep_their_names_and_arithmetic_gives_a_plain_array(mixed):
    assert mixed.values[:, [3, 1]].attributes == (mixed.attributes[3], mixed.attributes[1])
    assert type(mixed.values * 2) is type(mixed.values[:, 0]) is np.ndarray
