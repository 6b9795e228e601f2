"""The shipped neural models, which need no extras."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sentprune.compressors.method import SHIPPED_MODELS, load_method, model_path
from sentprune.compressors.methods.neural.threshold import Adjustment, choose_tokens
from sentprune.datasets.corpora import load_pairs
from sentprune.encoder.pieces import WINDOW, word_scores
from sentprune.metrics.words import size, word_f1
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.normalise import normalise

NEWS = (
    "A local man was arrested on Tuesday after a long chase through the centre of Leeds, "
    "police said in a statement."
)


@pytest.fixture(scope="module")
def gentle():
    return load_method("gentle")


def test_all_models_fit_in_50_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED_MODELS.parents[1].rglob("*.model")) < 50e6


def test_headline_keeps_the_event_and_gentle_keeps_more(cli):
    headline, gentle = (
        cli("compress", "--model", model, "--text", NEWS).out for model in ("headline", "gentle")
    )
    assert "man was arrested" in headline
    assert "statement" not in headline
    assert len(headline) < len(gentle) < len(NEWS)


@pytest.mark.parametrize(
    ("model", "corpus", "least_f1", "ratios"),
    [
        ("headline", "google", 0.84, (0.36, 0.43)),
        ("gentle", "written", 0.80, (0.65, 0.73)),
        ("gentle", "broadcast", 0.85, (0.65, 0.75)),
    ],
)
def test_quality_on_dev_data_does_not_regress(cli, corpora, model, corpus, least_f1, ratios):
    pairs = load_pairs(corpus, "dev")[:500]
    lines = "".join(f"{pair.text}\n" for pair in pairs)
    command = ("compress", "--lines", "--no-guards", "--jobs", 1, "--model", model)
    outputs = cli(*command, stdin=lines).out.splitlines()
    scores = [
        np.mean([word_f1(output, reference) for reference in pair.references])
        for output, pair in zip(outputs, pairs, strict=True)
    ]
    assert np.mean(scores) >= least_f1
    assert ratios[0] <= size("".join(outputs)) / size(lines) <= ratios[1]


def test_scores_do_not_depend_on_other_sentences(gentle, parser):
    sentences = parser.parse([pair.text for pair in load_pairs("sample", "dev")])
    for sentence, together in zip(sentences, gentle.choose(sentences), strict=True):
        assert np.array_equal(gentle.choose([sentence])[0].scores, together.scores)
        assert np.array_equal(together.keep, together.scores > 0)


def test_typography_does_not_change_the_words_scores(gentle, parser):
    plain = '"We don\'t expect much more rain," she said on Monday.'
    spellings = [
        "“We don’t expect much\u00a0more rain,” she said on Monday.",
        "`` We do n't expect much more rain , '' she said on Monday .",
    ]
    expected, *others = gentle.choose(parser.parse([plain, *spellings]))
    for other in others:
        assert np.array_equal(other.scores, expected.scores)


@given(st.text(min_size=1, max_size=80).filter(str.strip))
@example("!?" * 1000)
@example("語" * 2000)
@example("x" * 2000)
@example("\x00\x07 \u200b [SEP] \ufffd")
def test_any_text_gets_finite_scores_and_keeps_something(gentle, parser, text):
    sentence = parser.parse([text])[0]
    choice = gentle.choose([sentence])[0]
    assert choice.scores.shape == choice.keep.shape == (len(sentence),)
    assert np.isfinite(choice.scores).all()
    assert choice.keep.any() or not len(sentence)


@given(st.integers(1, 5 * WINDOW))
@example(WINDOW)
@example(WINDOW + 1)
def test_windows_answer_for_each_piece_once(gentle, length):
    windows = gentle.splitter.windows("a " * length)
    answered = np.concatenate([window.starts[window.answers] for window in windows])
    assert answered.tolist() == list(range(0, 2 * length, 2))
    assert max(len(window.ids) for window in windows) <= WINDOW + 2


def test_a_word_scores_the_mean_of_its_pieces(gentle):
    text = normalise("a six-year-old won.").text
    outputs = [np.array([99, 1, 1, 2, 3, 4, 5, 7, 8, 99], np.float32)[:, None]]
    scores = word_scores(text, gentle.splitter.windows(text), outputs)
    assert scores.tolist() == [1, 0, *[3] * 12, 0, 7, 7, 7, 8]


@pytest.mark.parametrize(
    ("adjective", "odds", "stays"), [("old", -1, True), ("old", -9, False), ("new", -1, False)]
)
def test_a_cut_that_changes_an_article_has_to_be_surer(parser, adjective, odds, stays):
    (sentence,) = parser.parse(
        [f"She sold {'an' if adjective == 'old' else 'a'} {adjective} mill."]
    )
    scores = np.full(len(sentence.text), 2, np.float32)
    scores[sentence[3].start : sentence[3].end] = odds
    [choice] = choose_tokens([sentence], lambda _: [scores])
    assert choice.keep.tolist() == [True, True, True, stays, True, True]
    assert (choice.scores[3] > 0) == stays


def test_long_words_and_long_sentences_cost_more():
    def cost(text):
        return -Adjustment(sentence=1.0, word=2.0).apply(text, np.zeros(len(text), np.float32))

    assert cost("word " * 25) == pytest.approx(0)
    assert cost("word " * 50) == pytest.approx(np.log(2))
    assert cost("to absolute , " + "word " * 22)[[0, 3, 12]] == pytest.approx(
        [-2 * np.log(2), 2 * np.log(2), 0]
    )


@pytest.mark.parametrize("offset", [-5, 0, 5])
def test_full_levelling_keeps_the_same_share_whatever_the_scores(offset):
    text = " ".join("abcdefghij")
    scores = np.arange(len(text), dtype=np.float32) + offset
    assert (Adjustment(levelling=1.0).apply(text, scores)[::2] > 0).sum() == 7


@pytest.mark.parametrize("member", ["tagger.onnx", "tokenizer.json"])
def test_a_damaged_model_is_refused(cli, tmp_path, member):
    file = ModelFile.read(model_path("gentle"))
    file.members = dict.fromkeys(file.members, b"") | {member: file.members[member][:1000]}
    file.write(tmp_path / "cut.model")
    cli("compress", "--model", tmp_path / "cut.model", "--text", NEWS).assert_refused("damaged")


def test_scoring_imports_neither_torch_nor_transformers():
    code = (
        "import sys; from sentprune.compressors.method import load_method; load_method('gentle');"
        "print({'torch', 'transformers', 'onnx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "set()\n"
