"""The labelling page: questions on the candidates of some sentences, and their trees."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import regex

from sentprune.annotation.page import Item, batch_id, check_replaceable, read_page, write_page
from sentprune.compressors.passage import Passage
from sentprune.datasets.labelled import LabelledSentence, LabelledSet
from sentprune.errors import SentpruneError, warn
from sentprune.syntax.candidates import Candidate, candidates
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence
from sentprune.text.mending import mend

# Scripts that are written without spaces may be cut between any two letters.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\w\p{{Sc}}%‰°&]--[{_UNSPACED}]]"
_WORD = regex.compile(rf"[{_UNSPACED}]|{_LETTER}+(?:[-‐‑'’./]{_LETTER}+)*", regex.VERSION1)


def draw_sentences(
    passages: Iterable[Passage], count: int, parser: str, seed: int
) -> tuple[list[Sentence], bool]:
    """Up to `count` different sentences that give questions, and whether any were left over.

    Passages are drawn at random, and only those drawn are parsed.
    """
    pool = [(place, passage) for place, passage in enumerate(passages) if passage.text.strip()]
    random.Random(seed).shuffle(pool)
    drawn: dict[str, tuple[int, Sentence]] = {}
    is_sample = False
    for place, sentence in (
        (place, sentence) for place, passage in pool for sentence in _parse(passage, parser)
    ):
        if sentence.text not in drawn and _questions(sentence):
            if is_sample := len(drawn) == count:
                break
            drawn[sentence.text] = (place, sentence)
    return [sentence for _, sentence in sorted(drawn.values(), key=lambda d: d[0])], is_sample


def _parse(passage: Passage, parser: str) -> Iterable[Sentence]:
    texts = [passage.text]
    if not passage.one_sentence:
        texts = [passage.text[start:end] for start, end in load_parser(parser).split(texts[0])]
    for text in texts:
        if len(text) > MAX_SENTENCE_CHARS:
            warn(f"{passage.where}: a sentence over {MAX_SENTENCE_CHARS} characters is left out.")
        else:
            yield passage.tree or load_parser(parser).parse([text])[0]


def write_label_page(path: Path, sentences: Sequence[Sentence], parser: str) -> int:
    """Write the page, and return the number of its questions."""
    found = [_questions(sentence) for sentence in sentences]
    items = [item for questions in found for item in questions.values()]
    # The labels are placeholders: they record which candidate each question is about.
    blanks = [
        LabelledSentence(str(number), sentence, dict.fromkeys(questions, False))
        for number, (sentence, questions) in enumerate(zip(sentences, found, strict=True), 1)
    ]
    record = LabelledSet(parser, blanks).to_json()
    batch = batch_id("label", record)
    check_replaceable(path, batch)
    write_page(path, batch, items, language=sentences[0].language, record=record)
    return len(items)


def read_label_page(path: Path) -> tuple[LabelledSet, list[bool]]:
    """The page's sentences, with a label for each question, and whether each question is fair."""
    try:
        items, record = read_page(path)
        blank = LabelledSet.from_json(record)
        if len(items) != sum(len(each.labels) for each in blank.sentences):
            raise ValueError("the questions are not those of the record")
        return blank, list(map(is_fair, items))
    except (ValueError, LookupError, TypeError) as error:
        raise SentpruneError(
            f"{path} is damaged or is not a labelling page. Give the page that label new wrote."
        ) from error


def is_fair(item: Item) -> bool:
    """Whether whole words are struck out, and the result lacks those and no others.

    Otherwise the answer is about another deletion than the one that it would be stored for.
    """
    original = "".join(item.parts)
    by_part = [_words(part) for part in item.parts]
    cuts_a_word = [word for part in by_part for word in part] != _words(original)
    kept = [word for part in by_part[::2] for word in part]
    return not cuts_a_word and item.shorter != original and kept == _words(item.shorter)


def _words(text: str) -> list[str]:
    """The words as mending leaves them: it may change case, punctuation and a/an."""
    # Upper case first, as a new capital need not fold back to its letter (Turkish ı).
    return ["a" if word == "an" else word for word in _WORD.findall(text.upper().casefold())]


def _questions(sentence: Sentence) -> dict[tuple[int, ...], Item]:
    """The fair questions, by the token indices of their candidates."""
    items = {candidate.indices: _item(candidate) for candidate in candidates(sentence)}
    return {indices: item for indices, item in items.items() if is_fair(item)}


def _item(candidate: Candidate) -> Item:
    sentence = candidate.sentence
    keep = np.ones(len(sentence), dtype=bool)
    keep[list(candidate.indices)] = False
    edges = [0]
    for token in candidate:
        if token.index and not keep[token.index - 1]:
            edges[-1] = token.end
        else:
            edges += [token.start, token.end]
    parts = [sentence.text[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True)]
    return Item(parts, mend(sentence, keep).text)
