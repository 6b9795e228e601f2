"""Documents through the real command and the default model."""

import csv
import io
import json
import re
import textwrap

import pysubs2
import pytest
from markdown_it import MarkdownIt

from sentprune.datasets.corpora import load_pairs


@pytest.fixture(scope="module")
def sentences():
    return [pair.text for pair in load_pairs("sample", "all")[:8]]


@pytest.fixture
def compress(cli, tmp_path):
    def run(name, content, *options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        outcome = cli("compress", path, "--jobs", 1, *options)
        assert outcome.status == 0, outcome
        return outcome

    return run


def test_wrapping_and_encoding_do_not_change_the_words(compress, sentences):
    text = " ".join(sentences) + "\n"
    expected = compress("a.txt", text).out
    assert len(expected) < len(text)
    wrapped = textwrap.fill(text, 60, break_on_hyphens=False).replace("\n", "\r\n")
    shorter = compress("b.txt", wrapped.encode("utf-16")).out
    assert shorter.split() == expected.split()
    assert max(map(len, shorter.splitlines())) <= 60


def test_markdown_keeps_its_structure_and_links(compress, sentences):
    text = "# News\n\n{}\n\n- {}\n- {}\n\n> {}\n".format(*sentences)
    text = text.replace("ageing river", "*ageing river*").replace("hills", "[hills](h.md)")
    shorter = compress("a.md", text, "--ratio", 0.7).out
    kinds = [[token.type for token in MarkdownIt().parse(each)] for each in (text, shorter)]
    assert kinds[0] == kinds[1]
    assert "[hills](h.md)" in shorter
    assert shorter.count("*") in (0, 2)
    assert len(shorter) < 0.8 * len(text)


def test_cues_fit_the_reading_speed_or_are_named(compress, sentences):
    cues = textwrap.wrap(" ".join(sentences), 70, break_on_hyphens=False)
    subtitles = pysubs2.SSAFile()
    for index, text in enumerate(cues):
        subtitles.append(pysubs2.SSAEvent(4000 * index, 4000 * index + 4000, text))
    source = subtitles.to_string("srt")
    assert compress("a.srt", source, "--max-cps", 18).out == source
    outcome = compress("a.srt", source, "--max-cps", 14)
    assert re.findall(".*-->.*", outcome.out) == re.findall(".*-->.*", source)
    lengths = [len(cue.plaintext) for cue in pysubs2.SSAFile.from_string(outcome.out)]
    assert min(lengths) > 0
    assert sum(length > 56 for length in lengths) == outcome.err.count("warning:") < len(cues) / 3


def test_a_field_is_compressed_as_its_text_would_be(compress, sentences):
    expected = compress("a.txt", "\n\n".join(sentences)).out.split("\n\n")
    lines = "".join(json.dumps({"body": text, "copy": text}) + "\n" for text in sentences)
    records = map(json.loads, compress("a.jsonl", lines, "--field", "body").out.splitlines())
    assert [(r["body"], r["copy"]) for r in records] == list(zip(expected, sentences, strict=True))
    table = io.StringIO()
    csv.writer(table).writerows([["id", "body"], *enumerate(sentences)])
    rows = csv.DictReader(io.StringIO(compress("a.csv", table.getvalue(), "--field", "body").out))
    assert [row["body"] for row in rows] == expected
