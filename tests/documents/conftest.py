import io
import random
import re

import pytest

from sentprune.compressors.passage import Compression
from sentprune.documents import compress_document


def _cut(passage, goes):
    """Delete the words that `goes` picks, under the same contract as a real compressor."""
    text = passage.text
    words = []
    for word in re.finditer(r"\S+", text):
        if words and any(start < words[-1][1] < end for start, end in passage.atoms):
            words[-1][1] = word.end()
        else:
            words.append([*word.span()])
    kept = [
        (start, end)
        for start, end in words
        if not goes(text[start:end]) or any(a < end and start < b for a, b in passage.pinned)
    ]
    for low, high in [(r.start, r.end) for r in passage.regions] or [(0, len(text))]:
        inside = [(a, b) for a, b in words if low <= a < high and re.search(r"\w", text[a:b])]
        if inside and not set(inside) & set(kept):
            kept.append(inside[0])
    if len(kept) == len(words):
        return Compression(text, text, range(len(text)))
    origins = [at for start, end in sorted(kept) for at in range(start, end + 1)][:-1]
    shown = "".join(" " if text[at : at + 1].isspace() else text[at] for at in origins)
    return Compression(text, shown, origins)


@pytest.fixture(scope="session")
def pieces():
    """A document's pieces when the words in `drop`, or a random share of all words, go."""

    def run(text, input_format, drop="", share=0.0, seed=0, language="en", **options):
        chance = random.Random(seed)

        def goes(word):
            return word in drop.split() or chance.random() < share

        def compress(passages):
            return (_cut(passage, goes) for passage in passages)

        found = list(
            compress_document(
                io.StringIO(text), "input", input_format, compress, language=language, **options
            )
        )
        if input_format != "conllu":
            assert "".join(piece.source for piece in found) == text
        return found

    return run


@pytest.fixture(scope="session")
def output(pieces):
    return lambda *given, **options: "".join(piece.text for piece in pieces(*given, **options))


@pytest.fixture(scope="session")
def passages(pieces):
    return lambda *given, **options: [
        passage for piece in pieces(*given, **options) for passage, _ in piece.compressions
    ]
