"""Reading CoNLL-U files, one tree at a time."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import conllu
from conllu.exceptions import ParseException

from sentprune.errors import SentpruneError
from sentprune.storage.files import open_text
from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token, one_tree

_COLUMNS = 10
_AS_WRITTEN: dict[str, Any] = {"feats": lambda cells, column: cells[column].strip("_")}


def read_conllu(
    path: Path, language: str = "en", *, encoding: str | None = None
) -> Iterator[Sentence]:
    with open_text(path, encoding) as file:
        yield from parse_conllu(file, str(path), language)


def parse_conllu(lines: Iterable[str], name: str, language: str = "en") -> Iterator[Sentence]:
    for filled, group in itertools.groupby(enumerate(lines, 1), lambda line: bool(line[1].strip())):
        block = [(number, line.strip()) for number, line in group] if filled else []
        rows = [(number, line) for number, line in block if not line.startswith("#")]
        for number, line in rows:
            if line.count("\t") != _COLUMNS - 1:
                raise SentpruneError(
                    f"{name}, line {number} is not CoNLL-U. Give ten columns, separated by tabs."
                )
        if not rows:
            continue
        try:
            source = "\n".join(_single_spaced(line) for _, line in block)
            yield _sentence(conllu.parse(source, field_parsers=dict(_AS_WRITTEN))[0], language)
        except (ParseException, ValueError) as error:
            raise SentpruneError(
                f"{name}, line {rows[0][0]} starts a faulty tree ({error}). Correct or remove it."
            ) from None


def _single_spaced(line: str) -> str:
    """The conllu library would take two spaces inside a cell for a tab."""
    return line if line.startswith("#") else re.sub(" {2,}", " ", line)


def _sentence(rows: conllu.TokenList, language: str) -> Sentence:
    words = [row for row in rows if isinstance(row["id"], int)]
    heads = [row["head"] for row in words]
    if [row["id"] for row in words] != list(range(1, len(words) + 1)):
        raise ValueError("its words are not numbered 1, 2, 3")
    if not all(head is not None and 0 <= head <= len(words) for head in heads):
        raise ValueError("a word has no head in the sentence")
    for word in heads:
        for _ in words:
            word = word and heads[word - 1]
        if word:
            raise ValueError("its heads form a cycle")
    text, spans = _place_words(rows)
    # spaCy writes extra white space as words. They are left out, and their children move up.
    kept = [position for position, row in enumerate(words) if row["form"].strip()]
    if not kept:
        raise ValueError("it has no words")
    index_of = {NO_HEAD: NO_HEAD} | {position: index for index, position in enumerate(kept)}
    tokens = []
    for index, position in enumerate(kept):
        row = words[position]
        head = row["head"] - 1
        while head not in index_of:
            head = heads[head] - 1
        tokens.append(
            Token(
                index,
                row["form"].strip(),
                *spans[position],
                head=index_of[head],
                deprel=row["deprel"],
                upos=row["upos"],
                xpos=(row["xpos"] or "") if language == "en" else "",
                lemma="" if row["lemma"] == "_" else row["lemma"],
                feats=row["feats"],
            )
        )
    return one_tree(text, tokens, language)


def _place_words(rows: conllu.TokenList) -> tuple[str, list[Span]]:
    """The sentence's text, rebuilt if its comment is absent or differs, and each word's span."""
    surface: list[tuple[conllu.Token, int]] = []
    covered = 0
    for row in rows:
        first, mark, last = (
            row["id"] if isinstance(row["id"], tuple) else (row["id"], "-", row["id"])
        )
        if mark == "-" and first > covered:
            surface.append((row, last - first + 1))
            covered = last
    text = rows.metadata.get("text") or ""
    forms = "".join(row["form"] for row, _ in surface)
    if "".join(text.split()) != "".join(forms.split()) or any(
        r["form"].strip() not in text for r, _ in surface
    ):
        text = "".join(
            row["form"] + ("" if (row["misc"] or {}).get("SpaceAfter") == "No" else " ")
            for row, _ in surface
        ).strip()
    spans: list[Span] = []
    end = 0
    for row, word_count in surface:
        form = row["form"].strip()
        start = text.index(form, end)
        end = start + len(form)
        spans += [(start, end)] * word_count
    if len(spans) != sum(isinstance(row["id"], int) for row in rows):
        raise ValueError("a multi-word token reaches past its words")
    return text, spans
