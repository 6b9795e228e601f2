import gzip
import json

import pytest

from sentprune.datasets.alignment import kept_characters
from sentprune.datasets.pair_files import read_pairs
from sentprune.datasets.tagged import read_tagged
from sentprune.errors import SentpruneError

ROWS = [
    {"tokens": ["the", "café", "closed", "today", "."], "keep": [1, 1, 1, 0, 1]},
    {"tokens": ["<unk>", "left", "in", "##", "with", "##", "%"], "keep": [1, 1, 1, 1, 0, 0, 0]},
]
TEXT = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def written(tmp_path, body):
    path = tmp_path / "tagged.jsonl"
    path.write_bytes(body)
    return path


def test_tags_become_a_compression(tmp_path):
    pair = read_pairs(written(tmp_path, TEXT.encode()))[0]
    assert (pair.text, pair.references) == ("the café closed today .", ("the café closed .",))


def test_masks_become_the_same_words_on_both_sides(tmp_path):
    pair = read_tagged(written(tmp_path, TEXT.encode()))[1]
    name, _, _, year, _, share, _ = pair.text.split()
    assert name.isalpha()
    assert 1900 < int(year) < 2100
    assert float(share) >= 0
    assert pair.references == (f"{name} left in {year}",)
    assert kept_characters(pair.text, pair.references[0]) is not None


@pytest.mark.parametrize(
    "body",
    [
        gzip.compress(TEXT.encode()),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    ],
    ids=["gzip", "utf-16", "cp1252", "bom-crlf-blank"],
)
def test_saved_differently_reads_the_same(tmp_path, body):
    encoding = "cp1252" if body == TEXT.encode("cp1252") else None
    found = read_tagged(written(tmp_path, body), encoding=encoding)
    assert found == read_tagged(written(tmp_path, TEXT.encode()))


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        '{"tokens": ["a"]}',
        '{"tokens": ["a", "b"], "keep": [1]}',
        '{"tokens": ["a"], "keep": [2]}',
        '{"tokens": [1], "keep": [1]}',
        '{"tokens": "a", "keep": [1]}',
        '{"tokens": [], "keep": []}',
    ],
)
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(SentpruneError, match="line 3"):
        read_tagged(written(tmp_path, (TEXT + line).encode()))
