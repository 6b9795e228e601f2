import itertools
import random
import re

import pytest

from sentprune.compressors.passage import Compression, Removal
from sentprune.compressors.pipeline import Pipeline
from sentprune.documents import ReadOptions, compress_document, text_document


class FakePipeline:
    """Deletes the words in `drop` and a random share of all words, as far as a real one may."""

    def __init__(self, drop="", share=0.0, seed=0, language="en"):
        self.language = language
        self._drop, self._share, self._chance = drop.split(), share, random.Random(seed)

    def compress_passages(self, passages, settings=None, jobs=1):
        return map(self._cut, passages)

    def _goes(self, word):
        return word in self._drop or self._chance.random() < self._share

    def _cut(self, passage):
        text, words = passage.text, []
        for word in re.finditer(r"[\S\xa0]+", text):
            if words and any(start <= words[-1][1] < end for start, end in passage.atoms):
                words[-1] = (words[-1][0], word.end())
            else:
                words.append(word.span())
        kept = {
            (start, end)
            for start, end in words
            if not self._goes(text[start:end])
            or any(a < end and start < b for a, b in passage.pinned)
        }
        for low, high in [(r.start, r.end) for r in passage.regions] or [(0, len(text))]:
            inside = [
                (a, b) for a, b in words if re.search(r"\w", text[max(a, low) : min(b, high)])
            ]
            if not kept.intersection(inside):
                kept.update(inside[:1] or words[:1])
        if len(kept) == len(words):
            return Compression(text, text, range(len(text)))
        origins = [at for start, end in sorted(kept) for at in range(start, end + 1)][:-1]
        gone = [
            list(run) for stays, run in itertools.groupby(words, kept.__contains__) if not stays
        ]
        removed = [Removal(run[0][0], run[-1][1], 0.9, 1, "detail") for run in gone]
        ends = {end for _, end in kept}
        shown = "".join(" " if at in ends else text[at] for at in origins)
        return Compression(text, shown, origins, removed)


@pytest.fixture
def fake_model(monkeypatch):
    """Make every model that a command or `Compressor` loads a fake one."""

    def install(*given, **options):
        monkeypatch.setattr(Pipeline, "load", lambda *_: FakePipeline(*given, **options))

    return install


@pytest.fixture(scope="session")
def pieces():
    """A document's pieces when the words in `drop`, or a random share of all words, go."""

    def run(text, input_format, drop="", share=0.0, seed=0, language="en", **options):
        document = text_document(text, "input", ReadOptions(input_format, **options), language)
        fake = FakePipeline(drop, share, seed)
        found = list(compress_document(document, fake.compress_passages, language))
        if input_format != "conllu":
            assert "".join(piece.source for piece in found) == text
        return found

    return run


@pytest.fixture(scope="session")
def output(pieces):
    return lambda *given, **options: "".join(piece.text for piece in pieces(*given, **options))


@pytest.fixture(scope="session")
def passages():
    def find(text, input_format="text", **options):
        document = text_document(text, "input", ReadOptions(input_format, **options), "en")
        return [passage for block in document.blocks for passage in block.passages]

    return find
