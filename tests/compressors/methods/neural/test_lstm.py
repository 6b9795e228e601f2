import itertools
import random

import numpy as np
import pytest

from sentprune.compressors.methods.lstm import words
from sentprune.compressors.methods.lstm.method import Lstm

VOCABULARY = ["the", "dog", "barked", "loudly", "."]
SENTENCE = ["the", "old", "dog", "barked", "loudly", "."]


@pytest.fixture(scope="module")
def random_lstm():
    draw, width = np.random.default_rng(1), 4
    shapes = {"embedding.weight": (7, width), "head.weight": (1, width), "head.bias": (1,)}
    for layer, side in itertools.product(range(3), ("ih", "hh")):
        inputs = width + 3 * (layer == 0 and side == "ih")
        shapes[f"lstm.weight_{side}_l{layer}"] = (4 * width, inputs)
        shapes[f"lstm.bias_{side}_l{layer}"] = (4 * width,)
    weights = {name: draw.normal(size=shape).astype(np.float16) for name, shape in shapes.items()}
    return Lstm(VOCABULARY, weights)


def test_the_sentence_is_read_backwards_then_forwards():
    found, starts = words.split_words("Dog 42.")
    assert (found, starts) == (["dog", "0", "."], [0, 4, 6])
    order = words.reading_order(found, words.number_words(VOCABULARY))
    assert order.tolist() == [6, words.UNKNOWN, 3, words.GO, 3, words.UNKNOWN, 6]


@pytest.mark.torch
def test_a_full_beam_finds_the_labels_that_torch_scores_best(monkeypatch):
    torch = pytest.importorskip("torch")
    from sentprune.compressors.methods.lstm import network

    monkeypatch.setattr(network, "WIDTH", 8)
    torch.manual_seed(3)
    model = network.Network(words.RESERVED + len(VOCABULARY)).eval()
    for weight in model.parameters():
        torch.nn.init.normal_(weight)
    labels = torch.tensor(list(itertools.product([0.0, 1.0], repeat=len(SENTENCE))))
    ids = torch.tensor(words.reading_order(SENTENCE, words.number_words(VOCABULARY))).long()
    targets = torch.nn.functional.pad(labels, (len(SENTENCE) + 1, 0), value=-1)
    logits = model(ids.expand(len(labels), -1), None, targets)[:, -len(SENTENCE) :].detach()
    best = torch.nn.functional.logsigmoid(logits * (2 * labels - 1)).sum(1).argmax()

    method = Lstm(VOCABULARY, {name: w.numpy() for name, w in model.state_dict().items()})
    keep, odds = method.label(SENTENCE, beam=len(labels))
    assert keep.tolist() == labels[best].bool().tolist()
    assert odds == pytest.approx(logits[best].numpy(), abs=1e-4)


def test_a_saved_model_chooses_the_same_without_torch(random_lstm, parser):
    sentences = parser.parse(["The old dog barked loudly.", "?", "“Dog”  42"])
    loaded = Lstm.from_file(random_lstm.to_file())
    for found, expected in zip(
        loaded.choose(sentences), random_lstm.choose(sentences), strict=True
    ):
        assert np.array_equal(found.scores, expected.scores)
        assert found.keep.any()


def test_weights_that_do_not_fit_are_refused(cli, random_lstm, tmp_path):
    file = random_lstm.to_file()
    file.settings["vocabulary"] += ["one", "too", "many"]
    file.write(tmp_path / "odd.model")
    cli("compress", "--model", tmp_path / "odd.model", "--text", "A dog.").assert_refused("damaged")


@pytest.mark.torch
def test_it_learns_to_drop_what_follows_a_cue(cli, tmp_path):
    pytest.importorskip("torch")
    draw, nouns = random.Random(0), ["dogs", "cats", "birds", "foxes", "mice", "owls"]
    rows = []
    for _ in range(200):
        first, second, third = draw.sample(nouns, 3)
        phrase = f"near {third} "
        parts = [f"{first} ", "chase ", f"{second} ", "."]
        parts.insert(draw.choice([1, 3]), phrase)
        rows.append(f"{''.join(parts)}\t{first} chase {second} .\n")
    data, model = tmp_path / "pairs.tsv", tmp_path / "lstm.model"
    data.write_text("".join(rows))
    assert cli("train", data, "--method", "lstm", "--epochs", 12, "-o", model).status == 0
    result = cli(
        "compress", "--no-guards", "--model", model, "--text", "Owls near dogs chase mice."
    )
    assert result.out == "Owls chase mice.\n"
