import json
from itertools import islice

import numpy as np
import pytest

from sentprune.compressors.method import load_method, model_path
from sentprune.compressors.methods.margin.chain import Chain
from sentprune.compressors.methods.margin.mira import mira
from sentprune.compressors.methods.mln.formulae import SYNTACTIC
from sentprune.compressors.methods.mln.method import MarkovLogic
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.examples import make_examples
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.sentence import Sentence

METHODS = ["mln", "mln-no-srl", "mcdonald"]
TEXT = "However, the council finally approved the new bridge on Tuesday, after a long debate."
NOUNS = ["driver", "teacher", "doctor", "farmer", "pilot", "judge", "nurse", "artist"]


class OneWeightAToken:
    def features(self, keep):
        return np.flatnonzero(keep), np.ones(keep.sum())

    def decoder(self, weights):
        steps = np.triu(np.tile(np.pad(weights, 1), (len(weights) + 2, 1)), 1)
        return Chain(np.where(np.tri(len(steps)), -np.inf, steps))


@pytest.mark.parametrize(
    ("max_step", "expected"), [(10, [1, 1, 1]), (0.25, [0.25, 0.375, 0.5])], ids=["free", "capped"]
)
def test_mira_takes_the_smallest_sufficient_step_and_averages(max_step, expected):
    examples = [(OneWeightAToken(), np.array([True, False]))]
    passes = list(islice(mira(examples, 2, max_step, seed=1), 3))
    assert np.array(passes) == pytest.approx(np.outer(expected, [1, -1]))


@pytest.fixture
def pairs(tmp_path):
    rows = [
        f"The {a} met the {b} yesterday.\tThe {a} met the {b}.\n" for a in NOUNS for b in NOUNS[:3]
    ]
    (tmp_path / "pairs.tsv").write_text("".join(rows))
    return tmp_path / "pairs.tsv"


@pytest.mark.parametrize("method", METHODS)
def test_training_learns_a_rule_and_repeats_exactly(cli, tmp_path, pairs, method):
    for name in ("a.model", "b.model"):
        trained = cli("train", pairs, "--method", method, "--epochs", 4, "-o", tmp_path / name)
        assert trained.status == 0, trained
    assert (tmp_path / "a.model").read_bytes() == (tmp_path / "b.model").read_bytes()
    text = "The baker met the mayor yesterday."
    shown = cli("compress", "--model", tmp_path / "a.model", "--no-guards", "--text", text)
    assert shown.out.strip() == "The baker met the mayor."


def test_a_new_formula_is_one_line_and_travels_with_its_model(cli, parser, tmp_path):
    train, dev = (
        make_examples(load_pairs("sample", s)[:20], parser.name) for s in ("train", "dev")
    )
    formulae = SYNTACTIC | {"next": "pos(i, +p) & inComp(i) => inComp(i + 1)"}
    network = MarkovLogic(formulae).fit(train, dev, ratio=0.5, max_passes=2)
    network.to_file().write(tmp_path / "own.model")
    sentences = [example.sentence for example in dev]
    choices = load_method(tmp_path / "own.model").choose(sentences)
    for ours, stored in zip(network.choose(sentences), choices, strict=True):
        assert stored.scores == pytest.approx(ours.scores, abs=0.01)
    sizes = np.array([token.end - token.start for sentence in sentences for token in sentence])
    kept = np.concatenate([choice.keep for choice in choices])
    assert sizes[kept].sum() / sizes.sum() == pytest.approx(0.5, abs=0.04)
    listed = cli(
        "bench", "roles", "weights", "--model", tmp_path / "own.model", "--formula", "next"
    )
    assert "inComp(i + 1)" in listed.out


@pytest.mark.parametrize("name", METHODS)
def test_shipped_models_keep_the_core_and_score_what_they_choose(parser, name):
    (sentence,) = parser.parse([TEXT])
    choice, empty = load_method(name).choose([sentence, Sentence("", ())])
    kept = {token.text for token in sentence if choice.keep[token.index]}
    assert kept >= {"council", "approved", "bridge"}
    assert "However" not in kept
    assert ((choice.scores > 0) == choice.keep).all()
    assert len(empty.keep) == len(empty.scores) == 0


@pytest.mark.parametrize("name", METHODS)
def test_budgets_serve_these_methods_too(cli, name):
    words = cli("compress", "--model", name, "--max-words", 5, "--text", TEXT).out.split()
    assert len(words) <= 5
    assert "approved" in words


def test_mcdonald_meets_a_length(parser):
    (sentence,) = parser.parse([TEXT])
    method = load_method("mcdonald")
    assert [method.choose_length(sentence, n).sum() for n in (1, 6, 99)] == [1, 6, len(sentence)]


def test_core_roles_weigh_more_than_modifiers(cli):
    shown = cli("bench", "roles", "weights", "--formula", 3, "--top", 0, "--format", "json")
    weights = {row["binding"]: row["weight"] for row in json.loads(shown.out)["tables"][0]["rows"]}
    assert min(weights["A0"], weights["A1"]) > max(weights["AM-TMP"], weights["AM-DIS"])
    cli("bench", "roles", "weights", "--formula", 99).assert_refused("Unknown formula")
    cli("bench", "roles", "weights", "--model", "mcdonald").assert_refused("no formulae")


@pytest.mark.parametrize(
    "damage",
    [{"weights": {"1": {"": "heavy"}}}, {"tuning": {"offset": None}}, {"formulae": {"1": 2}}],
)
def test_a_damaged_network_is_refused(cli, tmp_path, damage):
    file = ModelFile.read(model_path("mln"))
    file.settings |= damage
    file.write(tmp_path / "bad.model")
    cli("compress", "--model", tmp_path / "bad.model", "--text", TEXT).assert_refused("damaged")
