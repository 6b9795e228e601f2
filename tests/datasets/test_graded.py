from pathlib import Path

import numpy as np
import pytest

from sentprune.compressors.method import load_method
from sentprune.datasets.bundled_tables import BUNDLED_TABLES
from sentprune.datasets.graded import label_marks, unseen
from sentprune.datasets.load import load_table
from sentprune.encoder import marks
from sentprune.encoder.marks import parse_marks, read_marks
from sentprune.syntax.parser import DEFAULT_PARSER

MARKED = "{2 Police said that} the {2 old} mill {3 in {2 northern} Kent} will {! not} close."


@pytest.mark.parametrize("spans", [False, True])
def test_padding_and_detail_are_y_and_spans_are_opt_in(spans):
    (sentence,) = label_marks({"1": parse_marks(MARKED)}, DEFAULT_PARSER, spans=spans).sentences
    labels = {each.text: (each.kind, label) for each, label in sentence.labelled_candidates()}
    assert {text for text, (_, label) in labels.items() if label} >= {"old", "northern"}
    assert labels["in northern Kent"] == ("subtree", False)
    assert labels["not"] == ("word", False)
    assert labels.get("Police said that") == (("span", True) if spans else None)


def test_sentences_that_the_encoder_learnt_are_skipped():
    learnt = read_marks(Path(marks.__file__).parent / "training" / "corrections.txt")[0]
    assert list(unseen([learnt, parse_marks(MARKED)])) == ["2"]


def test_the_bundled_table_has_the_papers_shape_and_needs_no_corpus(monkeypatch):
    monkeypatch.delenv("SENTPRUNE_DATA", raising=False)
    table = load_table("graded", features=["paper", "cost"])
    assert (table.values.shape, int(table.labels.sum())) == ((1494, 32), 690)
    assert load_table("graded").values.shape == (1494, 25)


def test_a_feature_that_the_table_lacks_needs_the_corpus(cli, monkeypatch):
    monkeypatch.delenv("SENTPRUNE_DATA", raising=False)
    cli("data", "export", "graded", "--features", "head_word").assert_refused("SENTPRUNE_DATA")


def test_the_bundled_cost_features_are_those_of_the_shipped_encoder(corpora):
    bundled, rebuilt = (
        load(["is_phrase", "is_spare"])
        for load in (BUNDLED_TABLES["graded"].load, BUNDLED_TABLES["graded"].build)
    )
    assert bundled.candidates == rebuilt.candidates
    assert np.abs(np.asarray(bundled.values) - np.asarray(rebuilt.values)).mean() < 0.1


def test_a_model_trained_on_marks_records_its_kind_of_candidate(cli, tmp_path):
    places = ("mill", "bank", "school", "harbour", "station", "market")
    (data := tmp_path / "marks.txt").write_text(
        "\n".join(MARKED.replace("mill", p) for p in places)
    )
    for features, takes_spans in (("cost", True), ("six", False)):
        model = tmp_path / f"{features}.model"
        options = ("--classifier", "lr", "--features", features, "-o", model)
        assert cli("train", data, *options).status == 0
        assert load_method(model).takes_spans is takes_spans
    text = "Police said that the old shop in Kent will not close."
    out = cli("compress", "--model", tmp_path / "cost.model", "--text", text).out
    assert out.startswith("The shop ")
    assert out.endswith(" will not close.\n")
