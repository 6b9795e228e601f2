"""Scoring compressions against graded marks: how often they mislead, and how much they find."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sentprune.encoder.marks import Grade, Marked

_WORD = re.compile(r"\w+")
_MATCH = 1000


class Losses(NamedTuple):
    """What one compression lost, in counts that add up over sentences."""

    misleads: int
    """1 if a word of an essential phrase went, though the phrase around that one stays."""
    cuts_core: int
    spare_cut: int
    spare: int
    """Words of padding and detail."""
    content_cut: int
    content: int


def losses(marked: Marked, output: str) -> Losses:
    """Compare any system's output, word by word, with the marks of its source.

    >>> from sentprune.encoder.marks import parse_marks
    >>> losses(parse_marks("Take {2 the} pill {! with food}."), "Take pill.")
    Losses(misleads=1, cuts_core=0, spare_cut=1, spare=1, content_cut=0, content=0)
    """
    words = list(_WORD.finditer(marked.text))
    # For each word, the phrases around it, the outermost first.
    nests = [[p for p in marked.phrases if p.start <= word.start() < p.end] for word in words]
    cheapest = [min((p.grade for p in nest), default=Grade.CORE) for nest in nests]
    kept = _align(
        [_form(word[0]) for word in words], cheapest, [*map(_form, _WORD.findall(output))]
    )
    standing = {phrase for index in kept for phrase in nests[index]}
    cut = [index for index in range(len(words)) if index not in kept]
    return Losses(
        misleads=int(
            any(
                nest[-1].grade == Grade.ESSENTIAL and standing.issuperset(nest[-2:-1])
                for index in cut
                if (nest := nests[index])
            )
        ),
        cuts_core=int(any(not nests[index] for index in cut)),
        spare_cut=sum(cheapest[index] <= Grade.DETAIL for index in cut),
        spare=sum(grade <= Grade.DETAIL for grade in cheapest),
        content_cut=sum(cheapest[index] == Grade.CONTENT for index in cut),
        content=cheapest.count(Grade.CONTENT),
    )


def rates(all_losses: Sequence[Losses]) -> dict[str, float]:
    """The shares of sentences that mislead or lose core, and of spare and content words cut."""
    total = Losses(*np.sum(all_losses, axis=0).tolist())
    return {
        "misleading": total.misleads / len(all_losses),
        "core_cut": total.cuts_core / len(all_losses),
        "found": total.spare_cut / total.spare if total.spare else np.nan,
        "content_cut": total.content_cut / total.content if total.content else np.nan,
    }


def _form(word: str) -> str:
    return "a" if (lower := word.lower()) == "an" else lower


def _align(source: Sequence[str], grades: Sequence[Grade], output: Sequence[str]) -> set[int]:
    """A longest common subsequence. Of repeated words, the dearest and then the last is matched."""
    worth = [_MATCH + min(grade, Grade.ESSENTIAL) for grade in grades]
    # At [i, j]: the best alignment of the source from word i on with the output from word j on.
    table = np.zeros((len(source) + 1, len(output) + 1), int)
    forms = np.array(output, str)
    for index in reversed(range(len(source))):
        below = table[index + 1]
        here = np.maximum(below[:-1], (forms == source[index]) * (below[1:] + worth[index]))
        table[index, :-1] = np.maximum.accumulate(here[::-1])[::-1]
    kept, position = set(), 0
    for index in range(len(source)):
        if table[index, position] > table[index + 1, position]:
            kept.add(index)
            position = output.index(source[index], position) + 1
    return kept
