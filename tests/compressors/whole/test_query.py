import pytest

from sentprune import Compressor
from sentprune.compressors.pipeline import Pipeline
from sentprune.metrics.words import size

QUERY = "When was the mill closed?"
ANSWER = "The mill closed in 1987 after a long strike."


@pytest.mark.parametrize("ratio", [0.12, 0.2, 0.5, 0.9])
def test_the_answer_stays_within_the_ratio(compressor, retrieved, ratio):
    text = "\n\n".join(retrieved)
    short = compressor.compress(text, ratio=ratio, query=QUERY)
    assert "mill closed in 1987" in short
    assert 0.75 * ratio <= size(short) / size(text) <= ratio


def test_other_sentences_and_passages_are_reported_as_removed(compressor, retrieved):
    (short,) = compressor.compress_many(["\n\n".join(retrieved)], total_words=9, query=QUERY)
    assert (short.text, short.warnings) == (ANSWER, [])
    assert [span.grade for span in short.removed] == ["content"] * 5


def test_without_a_total_no_sentence_goes_and_the_answer_keeps_its_detail(compressor, retrieved):
    short = compressor.compress("\n\n".join(retrieved), query=QUERY)
    assert short.count(".") == 6
    assert ANSWER in short


@pytest.mark.parametrize(
    ("query", "wanted"), [("Was the mill closed by a strike?", "strike"), (QUERY, "1987")]
)
def test_a_ceiling_spares_the_phrase_that_the_query_needs(compressor, query, wanted):
    assert wanted in compressor.compress(ANSWER, max_words=6, query=query)


def test_only_what_may_stay_is_parsed(compressor, sample, monkeypatch):
    parsed, parse = [], Pipeline.parse

    def recording(self, drafts):
        parsed.extend(drafts)
        return parse(self, drafts)

    monkeypatch.setattr(Pipeline, "parse", recording)
    others = [pair.text for pair in sample[:80]]
    text = "\n\n".join([*others[:40], ANSWER, *others[40:]])
    assert ANSWER in compressor.compress(text, total_words=25, query=QUERY)
    assert len(parsed) < 20


def test_a_prompts_instruction_stays_beside_the_answer(compressor, retrieved):
    prompt = "\n\n".join(["Reply with a single number.", *retrieved])
    short = compressor.compress(prompt, total_words=14, query=QUERY)
    assert short == f"Reply with a single number.\n\n{ANSWER}"


def test_a_long_passage_is_scored_in_parts(overlap, sample):
    lengths = []

    def ranker(query, texts):
        lengths.extend(map(len, texts))
        return overlap(query, texts)

    text = " ".join([*(pair.text for pair in sample[:40]), ANSWER])
    assert ANSWER in Compressor.load(ranker=ranker).compress(text, total_words=12, query=QUERY)
    assert max(lengths) < 2000 < len(text)


@pytest.mark.filterwarnings("ignore::sentprune.SentpruneWarning")
@pytest.mark.parametrize("options", [{}, {"ratio": 0.1}, {"total_words": 1}])
@pytest.mark.parametrize("text", ["", "SELECT name FROM mills;"])
def test_a_text_without_prose_is_copied(compressor, text, options):
    assert compressor.compress(text, query=QUERY, **options) == text


@pytest.mark.torch
def test_the_published_cross_encoder_finds_an_answer_in_other_words(cli, retrieved):
    pytest.importorskip("sentence_transformers")
    arguments = "compress", "--text", "\n\n".join(retrieved), "--ratio", 0.2, "--query"
    assert "1987" in cli(*arguments, "When did the factory shut down?").out
    assert "library" in cli(*arguments, "Where can I see old charts and atlases?").out
    cli(*arguments, "When?", "--ranker", "/no/such/folder").assert_refused("does not exist")
