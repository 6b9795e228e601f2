import json

import numpy as np
import pytest

from sentprune.datasets.propbank import read_propbank
from sentprune.datasets.role_examples import annotate, short_role
from sentprune.features.registry import get_feature
from sentprune.roles.frames import Argument, Frame
from sentprune.roles.labeller import SHIPPED_LABELLER, label_roles
from sentprune.roles.linear import LinearModel
from sentprune.syntax.candidates import candidates
from sentprune.syntax.sentence import Sentence


def record(subject="Dogs", verb="chased", thing="cats"):
    return {
        "id": "1",
        "tokens": [subject, "have", verb, "the", thing, "today", "."],
        "upos": ["NOUN", "AUX", "VERB", "DET", "NOUN", "NOUN", "PUNCT"],
        "xpos": ["NNS", "VBP", "VBN", "DT", "NNS", "NN", "."],
        "heads": [2, 2, -1, 4, 2, 2, 2],
        "deprels": ["nsubj", "aux", "root", "det", "obj", "obl", "punct"],
        "brackets": ["(TOP(S(NP*)", "(VP*", "(VP*", "(NP*", "*)", "(ADVP(NP*))))", "*))"],
        "frames": [
            {"predicate": 1, "roleset": "have.01", "arguments": []},
            {"predicate": 4, "roleset": "cat.01", "arguments": []},
            {
                "predicate": 2,
                "roleset": "chase.01",
                "arguments": [
                    {"role": "ARG0", "start": 0, "end": 1},
                    {"role": "ARG1", "start": 3, "end": 5},
                    {"role": "ARGM-TMP", "start": 5, "end": 6},
                ],
            },
        ],
    }


def write(path, *records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


def triples(parser, text):
    (sentence,) = parser.parse([text])
    return {
        (sentence[frame.predicate].text, argument.role, sentence[argument.head].text)
        for frame in label_roles(sentence)
        for argument in frame.arguments
    }


def test_the_papers_example(parser):
    found = triples(parser, "Harari left the bank and became a businessman shortly afterward")
    assert found == {
        ("left", "A0", "Harari"),
        ("left", "A1", "bank"),
        ("became", "A1", "Harari"),
        ("became", "A2", "businessman"),
        ("became", "AM-TMP", "afterward"),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The bridge was built by soldiers.",
            {("built", "A1", "bridge"), ("built", "A0", "soldiers")},
        ),
        ("She tried to sell the house.", {("sell", "A0", "She"), ("sell", "A1", "house")}),
        ("They asked him to write a letter.", {("write", "A0", "him")}),
        ("I know the man who bought the farm.", {("bought", "A0", "man")}),
        ("The soup is cold.", {("is", "A1", "soup"), ("is", "A2", "cold")}),
    ],
)
def test_arguments_beyond_the_predicates_dependents(parser, text, expected):
    assert triples(parser, text) >= expected


def test_no_frames_without_english_words(parser):
    (sentence,) = parser.parse(["She sold the house."])
    assert label_roles(sentence)
    assert label_roles(Sentence(sentence.text, sentence.tokens, "pt")) == ()
    assert label_roles(Sentence("", ())) == ()


def test_the_role_feature(parser):
    role = get_feature("role")
    for text, expected in [
        ("Dogs chased cats yesterday.", "AM-TMP"),
        ("Dogs chased big cats.", "A1"),
    ]:
        found = [c for c in candidates(parser.parse([text])[0]) if c.head.index == 3]
        assert role.values(found) == [expected]


def test_the_shipped_labeller_is_small():
    assert SHIPPED_LABELLER.stat().st_size < 5_000_000


def test_reading_propbank(tmp_path):
    (read,) = read_propbank(write(tmp_path / "frames.jsonl", record()))
    assert read.sentence.text == "Dogs have chased the cats today ."
    assert read.sentence.constituents == {
        (0, 1): "NP",
        (3, 5): "NP",
        (5, 6): "NP",
        (2, 6): "VP",
        (1, 6): "VP",
        (0, 7): "S",
    }
    arguments = (Argument(0, "A0"), Argument(4, "A1"), Argument(5, "AM-TMP"))
    assert annotate(read).frames == (Frame(2, arguments),)


def test_role_names():
    names = ["ARG0", "R-ARG1", "C-ARGM-LOC", "ARG1-DSP", "ARG5", "ARGA"]
    assert list(map(short_role, names)) == ["A0", "A1", "AM-LOC", "A1", "", ""]


@pytest.mark.parametrize("labels", ["a", "ab", "abc"])
def test_a_linear_model_learns_and_survives_storage(labels):
    examples = [(["bias", f"sign {label}"], label) for label in labels] * 5
    model = LinearModel.from_bytes(LinearModel.fit(examples, 1.0, 1).to_bytes())
    scores = model.scores([[f"sign {label}", "never seen"] for label in labels])
    assert np.array(model.labels)[scores.argmax(axis=1)].tolist() == list(labels)


def test_retraining_and_scoring(cli, tmp_path):
    verbs = ("chased", "watched", "followed", "bitten")
    data = write(tmp_path / "train.jsonl", *(record(verb=verb) for verb in verbs * 3))
    assert cli("train-roles", data, "-o", tmp_path / "roles.model").status == 0
    unseen = record("Police", "stopped", "cars")
    unseen["frames"][2]["arguments"][2]["role"] = "ARGM-LOC"
    test = write(tmp_path / "test.jsonl", unseen)
    shown = cli(
        "bench", "roles", "labeller", test, "--model", tmp_path / "roles.model", "--format", "json"
    )
    recall = {row["role"]: row["recall"] for row in json.loads(shown.out)["tables"][0]["rows"]}
    assert recall == {"all arguments": 2 / 3, "predicates": 1, "A0": 1, "A1": 1, "AM-LOC": 0}


@pytest.mark.parametrize(
    "fault",
    [
        {"heads": [2, 2, 0, 4, 2, 2, 2]},
        {"heads": [-1, 2, -1, 4, 2, 2, 2]},
        {"heads": [9, 2, -1, 4, 2, 2, 2]},
        {"upos": []},
        {"tokens": None},
        {"brackets": ["*))"]},
        {"frames": [{"predicate": 7, "arguments": []}]},
    ],
)
def test_a_faulty_record_is_refused_by_line(cli, tmp_path, fault):
    data = write(tmp_path / "frames.jsonl", record(), record() | fault)
    cli("train-roles", data, "-o", tmp_path / "roles.model").assert_refused("line 2")
    assert not (tmp_path / "roles.model").exists()


def test_data_without_frames_is_refused(cli, tmp_path):
    model = tmp_path / "roles.model"
    cli("train-roles", write(tmp_path / "none.jsonl"), "-o", model).assert_refused("empty")
    data = write(tmp_path / "bare.jsonl", record() | {"frames": []})
    cli("train-roles", data, "-o", model).assert_refused("no verb")
