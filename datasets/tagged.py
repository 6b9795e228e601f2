"""Pairs stored as `{tokens, keep}` JSON Lines, in which numbers and rare words may be masked."""

import json
import random
import re
from pathlib import Path

from sentprune.datasets.pairs import Pair
from sentprune.errors import SentpruneError
from sentprune.storage.files import open_text

_NUMBER, _RARE_WORD = "##", "<unk>"
_MONTH = re.compile(
    r"january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(jan|feb|aug|sept?|oct|nov|dec)\."
)
_BEFORE_YEARS = frozenset({"in", "since", "until", "by", "fiscal", "early", "late"})
_AFTER_YEARS = frozenset({"", ",", ".", "season", "and", "the", "when", "to", "with", "after"})
_UNITS = frozenset({"%", "percent", "per", "million", "billion"})


def read_tagged(path: Path, *, encoding: str | None = None) -> list[Pair]:
    """The pairs of a tagged file.

    Real text never holds `##` or `<unk>`, so each is replaced by an invented number or name,
    the same on every reading.
    """
    draw = random.Random(0)
    pairs: list[Pair] = []
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                tokens, keep = _row(line, f"{path}, line {number}")
                words = [_unmask(tokens, index, draw) for index in range(len(tokens))]
                kept = [word for word, flag in zip(words, keep, strict=True) if flag]
                pairs.append(Pair(str(len(pairs) + 1), " ".join(words), (" ".join(kept),)))
    if not pairs:
        raise SentpruneError(f"{path} holds no pairs. Give tokens and keep on each line.")
    return pairs


def _row(line: str, where: str) -> tuple[list[str], list[int]]:
    try:
        record = json.loads(line)
        tokens, keep = record["tokens"], record["keep"]
        has_words = isinstance(tokens, list) and "".join(tokens).strip()
        if has_words and len(tokens) == len(keep) and set(keep) <= {0, 1}:
            return tokens, keep
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise SentpruneError(
        f"{where} is not a tagged sentence. "
        'Write {"tokens": [...], "keep": [...]}, with a 0 or 1 for each token.'
    )


def _unmask(tokens: list[str], index: int, draw: random.Random) -> str:
    if tokens[index] == _RARE_WORD:
        syllables = range(draw.randint(2, 3))
        return "".join(draw.choice("bdghklmnprstvz") + draw.choice("aeiou") for _ in syllables)
    if tokens[index] != _NUMBER:
        return tokens[index]
    before = tokens[index - 1] if index else ""
    after = tokens[index + 1] if index + 1 < len(tokens) else ""
    year, small = str(draw.randint(1995, 2015)), draw.randint(4, 20)
    if _MONTH.fullmatch(before) or _MONTH.fullmatch(after):
        return str(small)
    if after in _UNITS or before in ("$", "£", "€"):
        return draw.choice((str(small), f"{small % 10}.{draw.randint(1, 9)}", f"{small}0"))
    if tokens[max(0, index - 2) : index] == [_NUMBER, ","]:
        return year
    if before in _BEFORE_YEARS and after in _AFTER_YEARS:
        return year
    if before in ("a", "an"):
        return draw.choice((f"{small}-year-old", f"{small}-year-old", f"{small}-day", f"{small}-1"))
    if before in ("the", "his", "her", "its", "their", "'s"):
        return draw.choice((year, year, f"{small}th", str(small)))
    return draw.choice((str(small), str(draw.randint(21, 99)), f"{small}0", f"{small},000"))
