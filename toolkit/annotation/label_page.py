"""The labelling page: every candidate of some sentences, and the trees that they come from."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from sentprune.annotation.page import Item, batch_id, check_replaceable, read_record, write_page
from sentprune.compressors.passage import Passage
from sentprune.datasets.labelled import LabelledSentence, LabelledSet
from sentprune.errors import SentpruneError, warn
from sentprune.syntax.candidates import Candidate, candidates
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence
from sentprune.text.mending import mend


def draw_sentences(
    passages: Iterable[Passage], count: int, parser: str, seed: int
) -> tuple[list[Sentence], bool]:
    """Up to `count` different sentences that have candidates, and whether any were left over.

    Passages are drawn at random, and only those drawn are parsed.
    """
    pool = [(place, passage) for place, passage in enumerate(passages) if passage.text.strip()]
    random.Random(seed).shuffle(pool)
    drawn: dict[str, tuple[int, Sentence]] = {}
    is_sample = False
    for place, sentence in (
        (place, sentence) for place, passage in pool for sentence in _parse(passage, parser)
    ):
        if sentence.text not in drawn and candidates(sentence):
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
    found = [candidates(sentence) for sentence in sentences]
    items = [_item(candidate) for each in found for candidate in each]
    # The labels are placeholders: they record which candidate each question is about.
    blanks = [
        LabelledSentence(str(number), sentence, {c.indices: False for c in each})
        for number, (sentence, each) in enumerate(zip(sentences, found, strict=True), 1)
    ]
    record = LabelledSet(parser, blanks).to_json()
    batch = batch_id("label", record)
    check_replaceable(path, batch)
    write_page(path, batch, items, language=sentences[0].language, record=record)
    return len(items)


def read_label_page(path: Path) -> LabelledSet:
    """The page's sentences, whose labels stand in the order of its questions."""
    try:
        return LabelledSet.from_json(read_record(path))
    except (ValueError, LookupError, TypeError) as error:
        raise SentpruneError(
            f"{path} is damaged or is not a labelling page. Give the page that label new wrote."
        ) from error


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
