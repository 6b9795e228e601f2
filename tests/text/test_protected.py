import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.errors import SentpruneError
from sentprune.text import protected
from sentprune.text.protected import check_pattern, keep_spans

PATTERNS = [
    r"\d+ ?i",
    r"(?i)\bA\w*",
    "{i}",
    r"a{2}",
    r"a{,2}i",
    r"\{i\}|[{]",
    r"(?<=a)1|\N{EM DASH}",
]


@given(st.lists(st.sampled_from(["a", "i", "1", " ", "{i}", "{", "—", "é"])).map("".join))
def test_patterns_mean_what_they_mean_to_python(text):
    expected = [match.span() for pattern in PATTERNS for match in re.finditer(pattern, text)]
    assert keep_spans(PATTERNS, text) == expected


@pytest.mark.parametrize("pattern", ["(", "a{99999999999}"])
def test_a_faulty_pattern_is_named(pattern):
    with pytest.raises(SentpruneError, match="not a regular expression"):
        check_pattern(pattern)


def test_a_pattern_that_backtracks_without_end_times_out(monkeypatch):
    monkeypatch.setattr(protected, "_MATCH_SECONDS", 0.05)
    with pytest.raises(SentpruneError, match="timed out"):
        keep_spans([r"(\w+\s?)+:"], "The old mill closed and " * 40 + "then, at last: silence.")


def test_the_command_names_the_pattern_that_timed_out(cli, monkeypatch):
    monkeypatch.setattr(protected, "_MATCH_SECONDS", 0.01)
    text = f"She said {'a' * 30} to him: twice."
    cli("compress", "--text", text, "--keep", "(a|aa)+:").assert_refused("(a|aa)+:", "timed out")
