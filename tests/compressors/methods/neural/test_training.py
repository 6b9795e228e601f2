"""Training the neural method, which needs the `train` extra."""

import json

import numpy as np
import pytest

from sentprune.compressors.method import load_method
from sentprune.compressors.methods.neural.labels import label_pairs
from sentprune.compressors.methods.neural.method import Neural
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.pairs import Pair
from sentprune.encoder.pieces import word_scores
from sentprune.errors import SentpruneError, SentpruneWarning
from sentprune.metrics.words import size

pytestmark = pytest.mark.torch
TEXTS = [pair.text for pair in load_pairs("sample", "dev")]


@pytest.fixture
def tagger(tiny_encoder):
    import torch

    from sentprune.encoder.training.tagger import Tagger

    tagger = Tagger.pretrained(tiny_encoder)
    torch.manual_seed(0)
    torch.nn.init.normal_(tagger.head.weight, std=0.3)
    return tagger


def test_a_label_is_the_share_of_references_that_keep_it():
    pairs = [Pair("1", "a  b c", ("a b", "a c", "a z")), Pair("2", "a b", ("z",))]
    with pytest.warns(SentpruneWarning, match="1 of 2"):
        (labelled,) = label_pairs(pairs)
    assert labelled.text == "a b c"
    assert labelled.keep[::2].tolist() == [1, 0.5, 0.5]
    with pytest.raises(SentpruneError, match="only delete"):
        label_pairs(pairs[1:])


def test_the_int8_graph_scores_as_torch_does_and_converts_back(tagger):
    import torch

    from sentprune.encoder.training.graph import from_graph, to_graph

    def by_torch(reference, text):
        windows = reference.splitter.windows(text)
        outputs = [reference.eval()(torch.tensor(w.ids[None]), None)[0].detach() for w in windows]
        return word_scores(text, windows, [output.numpy()[:, None] for output in outputs])

    texts = [*TEXTS, " ".join(TEXTS)]
    graph = to_graph(tagger)
    method = Neural(graph, tagger.splitter.definition)
    found = np.concatenate([method.score(text) for text in texts])
    for reference, tolerance in ((tagger, 0.06), (from_graph(graph, tagger.splitter), 0.02)):
        expected = np.concatenate([by_torch(reference, text) for text in texts])
        assert np.abs(found - expected).mean() < tolerance * expected.std()


def test_an_interrupted_training_resumes_to_the_same_weights(tagger, checkpoints, monkeypatch):
    import copy

    from sentprune.encoder.training import fitting

    labelled, schedule = label_pairs(load_pairs("sample", "dev")), fitting.Schedule(2, 4, 1e-3)
    whole, interrupted, resumed = (copy.deepcopy(tagger) for _ in range(3))
    whole.fit(labelled, schedule)

    def stop_at_step_8(steps, *_):
        for _ in range(7):
            yield next(steps)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
        patch.setattr(fitting, "track", stop_at_step_8)
        with pytest.raises(KeyboardInterrupt):
            interrupted.fit(labelled, schedule)
    with pytest.warns(SentpruneWarning, match="step 7 of"):
        resumed.fit(labelled, schedule)
    for found, expected in zip(resumed.parameters(), whole.parameters(), strict=True):
        assert found.allclose(expected, atol=1e-6)
    assert not list(checkpoints.iterdir())


def test_fine_tuning_a_shipped_model_learns_a_house_style(cli, tiny_encoder, tmp_path):
    def without_articles(text):
        return " ".join(word for word in text.split() if word.lower() not in ("a", "an", "the"))

    texts = [" ".join(pair.text.split()[:9]) + "." for pair in load_pairs("sample", "all")]
    data, model = tmp_path / "pairs.tsv", tmp_path / "terse.model"
    data.write_text("".join(f"{text}\t{without_articles(text)}\n" for text in texts), "utf-8")
    assert cli("train", data, "--method", "neural", "--from", "gentle", "-o", model).status == 0
    text = "Yesterday a dog bit the postman."
    result = cli("compress", "--no-guards", "--model", model, "--text", text)
    assert result.out == "Yesterday dog bit postman.\n"


def test_training_from_an_encoder_meets_the_ratio_on_dev(cli, tiny_encoder, tmp_path, parser):
    options = ("--from", tiny_encoder, "--ratio", 0.5, "-o", tmp_path / "new.model")
    assert cli("train", "sample", "--method", "neural", *options).status == 0
    sentences = parser.parse(TEXTS)
    choices = load_method(tmp_path / "new.model").choose(sentences)
    kept = [t.text for s, c in zip(sentences, choices, strict=True) for t in s if c.keep[t.index]]
    assert size("".join(kept)) / size("".join(TEXTS)) == pytest.approx(0.5, abs=0.02)


def test_a_start_that_is_no_encoder_is_refused(cli, tiny_encoder, tmp_path):
    command = ("train", "sample", "--method", "neural", "-o", tmp_path / "new.model", "--from")
    cli(*command, "subtree").assert_refused("no encoder")
    cli(*command, tmp_path).assert_refused("Cannot load the encoder")
    cli(*command, tmp_path / "missing.model").assert_refused("Cannot read")


def test_narrowing_loses_nothing_where_units_repeat_others(tagger):
    import torch

    from sentprune.encoder.training.graph import to_graph
    from sentprune.encoder.training.pruning import narrow

    texts = [text.lower() for text in TEXTS]
    with torch.no_grad():
        for layer in tagger.encoder.encoder.layer:
            up = layer.intermediate.dense
            up.weight[-4:], up.bias[-4:] = up.weight[:4], up.bias[:4]
    before = np.concatenate(tagger.score(texts))
    narrow(tagger, 60, texts)
    assert tagger.encoder.encoder.layer[0].intermediate.dense.weight.shape == (60, 32)
    assert np.concatenate(tagger.score(texts)) == pytest.approx(before, abs=0.01)
    exported = Neural(to_graph(tagger), tagger.splitter.definition)
    assert np.corrcoef(np.concatenate([exported.score(t) for t in texts]), before)[0, 1] > 0.99


def test_the_recipe_builds_every_model_and_resumes(cli, tiny_encoder, tmp_path, monkeypatch):
    from sentprune.compressors.methods.neural import recipe

    sizes = {"LAYERS": 2, "FROZEN_LAYERS": 1, "GENTLE_LAYERS": 1, "GENTLE_WIDTH": 32}
    for name, value in (dict.fromkeys(("DEEP", "SMALL", "CASED"), tiny_encoder) | sizes).items():
        monkeypatch.setattr(recipe, name, value)
    monkeypatch.setattr(recipe, "load_pairs", lambda _, split: load_pairs("sample", split)[:20])
    news, prose = tmp_path / "news.jsonl", tmp_path / "prose.jsonl"
    news.write_text('{"tokens": ["the", "council", "met", "today"], "keep": [1, 1, 1, 0]}\n')
    tokens = TEXTS[0].split()
    record = {"tokens": tokens, "heads": [-1] + [0] * (len(tokens) - 1), "frames": []}
    prose.write_text(json.dumps(record | dict.fromkeys(("deprels", "upos", "xpos"), tokens)))
    build = ("train-neural", news, "--prose", prose, "-o", tmp_path)
    assert cli(*build).status == 0
    paths = [tmp_path / "headline.model", tmp_path / "gentle.model"]
    lines = "\n".join(TEXTS)
    command = ("compress", "--lines", "--no-guards", "--model")
    headline, gentle = (cli(*command, path, stdin=lines).out for path in paths)
    assert 0 < len(headline) < len(gentle) < len(lines)

    built = [path.read_bytes() for path in paths]
    for path in (*paths, tmp_path / "headline.safetensors", tmp_path / "cased-lessons.npy"):
        path.unlink()
    assert cli(*build).status == 0
    assert [path.read_bytes() for path in paths] == built
