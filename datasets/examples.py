"""Turning pairs into parsed sentences with a keep-or-drop label on each token."""

from collections.abc import Sequence

import numpy as np

from sentprune.datasets.alignment import kept_tokens
from sentprune.datasets.pairs import Example, Pair
from sentprune.errors import SentpruneError, warn
from sentprune.progress import track
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, load_parser

_BATCH = 256


def make_examples(pairs: Sequence[Pair], parser_name: str) -> list[Example]:
    """Parse and align `pairs`. What cannot be learnt from is skipped and counted in a warning."""
    parser = load_parser(parser_name)
    usable = [pair for pair in pairs if len(pair.text) <= MAX_SENTENCE_CHARS]
    if len(usable) < len(pairs):
        warn(f"Skipped {len(pairs) - len(usable)} sentences over {MAX_SENTENCE_CHARS} characters.")
    examples, rewritten = [], 0
    for first in track(range(0, len(usable), _BATCH), "Parsing", "batches"):
        batch = usable[first : first + _BATCH]
        for pair, sentence in zip(batch, parser.parse([p.text for p in batch]), strict=True):
            aligned = [kept_tokens(sentence, reference) for reference in pair.references]
            rows = [row for row in aligned if row is not None]
            rewritten += len(aligned) - len(rows)
            if rows and len(sentence):
                examples.append(Example(pair, sentence, np.array(rows)))
    if pairs and not examples:
        raise SentpruneError(
            "No compression can be made by deleting words of its sentence. "
            "Check that the sentence comes first and the compression second."
        )
    if rewritten:
        warn(f"Skipped {rewritten} compressions that are not pure deletions.")
    return examples
