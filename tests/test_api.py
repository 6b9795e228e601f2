"""Many texts at once, and the results that they give."""

import itertools
import sys
from html.parser import HTMLParser

import pytest

from sentprune import SentpruneError
from sentprune.compressors import streaming
from sentprune.compressors.pipeline import Pipeline

GRADES = {"padding", "detail", "content", "essential", "core"}
GERMAN = "Die alte Mühle wurde am Freitag nach einem langen Streik für immer geschlossen."


@pytest.fixture(scope="module")
def texts(sample):
    sentences = [pair.text for pair in sample[:12]]
    paragraphs = [" ".join(sentences[:3]), "\r\n\r\n".join(sentences[3:6]) + "\r\n"]
    return [*sentences[6:], *paragraphs, "", "SELECT name FROM mills;", " \n"]


@pytest.mark.filterwarnings("ignore::sentprune.SentpruneWarning")
@pytest.mark.parametrize(
    "options", [{}, {"ratio": 0.7}, {"max_words": 8, "runs": 2}, {"total_words": 14}]
)
def test_each_result_is_what_compress_gives(compressor, texts, options):
    results = list(compressor.compress_many(iter(texts), **options))
    assert [short.text for short in results] == [compressor.compress(t, **options) for t in texts]
    assert [short.source for short in results] == texts
    spans = [(short, span) for short in results for span in short.removed]
    assert spans
    for short, span in spans:
        assert short.source[span.start : span.end] == span.text
        assert span.grade in GRADES


def test_sentences_come_out_as_from_the_command_line(compressor, cli, sample):
    sentences = [pair.text for pair in sample[:30]]
    lines = cli("compress", "--lines", "--jobs", 1, stdin="\n".join(sentences)).out.splitlines()
    assert [str(short) for short in compressor.compress_many(sentences)] == lines


def test_lines_that_are_no_plain_sentences_do_too_when_declared(compressor, cli):
    odd = ["BEIJING // Smugglers dug a very long tunnel.", "It rained a lot. So we stayed at home."]
    lines = cli("compress", "--lines", "--ratio", 0.8, stdin="\n".join(odd)).out.splitlines()
    results = compressor.compress_many(odd, ratio=0.8, input_format="lines")
    assert [short.text for short in results] == lines


def test_texts_share_a_batch(compressor, texts, monkeypatch):
    sizes, parse = [], Pipeline.parse

    def counting(self, drafts, run):
        sizes.append(len(drafts))
        return parse(self, drafts, run)

    monkeypatch.setattr(Pipeline, "parse", counting)
    list(compressor.compress_many(texts[:6], ratio=0.8))
    assert sizes == [6]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_input_streams_in_order(compressor, monkeypatch, jobs):
    monkeypatch.setattr(streaming, "WINDOW_CHARS", 60)
    endless = (f"The old mill sold {count} sacks." for count in itertools.count(2))
    results = itertools.islice(compressor.compress_many(endless, jobs=jobs), 8)
    assert all(f" {count} " in short.text for count, short in enumerate(results, 2))


@pytest.mark.filterwarnings("error::sentprune.SentpruneWarning")
def test_a_warning_is_in_the_result_of_its_own_text(compressor):
    texts = ["It closed.", GERMAN, "Nobody has ever repaired the mill."]
    fits, foreign, too_long = compressor.compress_many(texts, max_words=2)
    assert fits.warnings == []
    assert foreign.text == GERMAN
    assert "texts[1] does not seem to be in the model's language" in foreign.warnings[0]
    assert too_long.warnings[0].startswith("texts[2], line 1: no safe cut fits")


def test_removed_spans_count_in_the_source_with_its_markup(compressor):
    source = "# Mill\n\nThe *old* mill closed. Prices &amp; wages fell.\n"
    (short,) = compressor.compress_many([source], total_words=2, input_format="markdown")
    assert short.text == "# Mill\n"
    assert "".join(span.text for span in short.removed) == (
        "The old mill closed.Prices &amp; wages fell."
    )


def test_a_notebook_shows_the_deletions_and_the_text_stays_text(compressor):
    class Page(HTMLParser):
        tags, text = (), ""

        def handle_starttag(self, tag, _):
            self.tags += (tag,)

        def handle_data(self, data):
            self.text += data

    source = "<script>alert(1)</script>\n\nThe old mill & its yard closed. Call <b>the owner</b>."
    (short,) = compressor.compress_many([source], total_words=2)
    page = Page()
    page.feed(short._repr_html_())
    assert set(page.tags) <= {"div", "del", "small", "br"}
    assert page.tags.count("del") == len(short.removed) > 0
    assert page.text.startswith(source)
    assert short.warnings[0] in page.text


def test_texts_together_share_a_ratio(compressor, sample):
    texts = [pair.text for pair in sample[:8]]
    results = compressor.compress_together(texts, ratio=0.8)
    whole = compressor.compress("\n\n".join(texts), ratio=0.8)
    assert "\n\n".join(short.text for short in results) == whole


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("The mill closed.", {}, "one str"),
        (7, {}, "one int"),
        ([], {"ratio": 2}, "not a share"),
        ([], {"ratio": 0.5, "total_words": 9}, "Ratio and total-words exclude"),
        ([], {"total_words": 0}, "at least 1"),
        ([], {"total_tokens": 9}, "--tokenizer"),
        ([], {"total_words": 9, "tokenizer": "gpt2"}, "only counts --total-tokens"),
        ([], {"total_tokens": 9, "tokenizer": len}, "length="),
        ([], {"query": " "}, "Give a question"),
    ],
)
def test_bad_arguments_are_refused_at_the_call(compressor, texts, options, message):
    with pytest.raises(SentpruneError, match=message):
        compressor.compress_many(texts, **options)


def test_what_is_no_string_is_named(compressor):
    with pytest.raises(SentpruneError, match=r"texts\[1\] is a float"):
        list(compressor.compress_many(["The mill closed.", float("nan")]))


def test_a_query_without_its_extra_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    outcome = cli("compress", "--text", "The mill closed.", "--query", "When?", "--ranker", "a/b")
    outcome.assert_refused('pip install ".[query]"')
