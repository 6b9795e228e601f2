"""Finding which words of a sentence its compression kept."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sentprune.syntax.normalise import normalise
from sentprune.syntax.sentence import Sentence

_UNIT = re.compile(r"\w+|[^\w\s]")
_UNREACHABLE = 1 << 30
_EDGE_GAP_COST, _GAP_COST, _SKIPPED_MARK_COST = 2, 3, 9


def kept_characters(text: str, compression: str) -> NDArray[np.bool_] | None:
    """For each character of `text`, whether it stays; None if this is not a pure deletion.

    Case, spacing and the style of quotes are ignored, and so is punctuation that the compression
    adds. Where a word repeats, the reading with the fewest deletions wins, and then
    the one that deletes at the sentence's edges.
    """
    source = normalise(text)
    units = list(_UNIT.finditer(source.text))
    wanted = _UNIT.findall(normalise(compression).text)
    chosen = _match([unit.group() for unit in units], wanted)
    if chosen is None:
        return None
    kept = np.zeros(len(text), dtype=bool)
    for index in chosen:
        start, end = source.source_span(*units[index].span())
        kept[start:end] = True
    return kept


def kept_tokens(sentence: Sentence, compression: str) -> NDArray[np.bool_] | None:
    kept = kept_characters(sentence.text, compression)
    if kept is None:
        return None
    return np.array([2 * kept[t.start : t.end].sum() >= t.end - t.start for t in sentence], bool)


def _match(source: Sequence[str], wanted: Sequence[str]) -> list[int] | None:
    """The cheapest embedding of `wanted` in `source`, as indices into `source`."""
    places: dict[str, list[int]] = {}
    for index, unit in enumerate(source):
        places.setdefault(unit.casefold(), []).append(index)
    # The best (cost, path) that ends at each source position.
    paths: dict[int, tuple[int, tuple[int, ...]]] = {-1: (0, ())}
    for unit in wanted:
        following = {}
        for place in places.get(unit.casefold(), ()):
            cost, path = min(
                (
                    (c + (_GAP_COST if p else _EDGE_GAP_COST) * (place > last + 1), p)
                    for last, (c, p) in paths.items()
                    if last < place
                ),
                default=(_UNREACHABLE, ()),
            )
            if cost < _UNREACHABLE:
                following[place] = (cost, (*path, place))
        if not unit[0].isalnum():
            for last, (cost, path) in paths.items():
                skipped = (cost + _SKIPPED_MARK_COST, path)
                following[last] = min(following.get(last, skipped), skipped)
        if not following:
            return None
        paths = following
    end = len(source) - 1
    return list(min((c + _EDGE_GAP_COST * (last < end), p) for last, (c, p) in paths.items())[1])
