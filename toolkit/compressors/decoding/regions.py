"""Fitting a sentence to regions of its text, such as the subtitle cues that it spans."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.passage import Region
from sentprune.text.mending import Cut

_CLINGING_MARKS = re.compile(r"(?<=\S)[^\w\s]+")
_FIRST_RISE, _GROWTH, _MAX_STEPS = 0.004, 1.25, 56


def region_length(cut: Cut, region: Region) -> int:
    first, end = (_position(cut, edge) for edge in (region.start, region.end))
    return len(" ".join(cut.text[first:end].split()))


def _position(cut: Cut, edge: int) -> int:
    """A mark is shown with the word that it touches, even if it came from the next region."""
    position = bisect_left(cut.origins, edge)
    marks = _CLINGING_MARKS.match(cut.text, position)
    return marks.end() if marks else position


def fit_regions(decoder: Decoder, regions: Sequence[Region]) -> Cut:
    """Keep all that fits, by raising the price of a character in each region that is too long."""
    values = list(decoder.filling_values)
    for step in range(_MAX_STEPS):
        cut = decoder.mender.cut(decoder.search.best(values))
        over = [
            r for r in regions if r.max_chars is not None and region_length(cut, r) > r.max_chars
        ]
        if not over:
            break
        for word in decoder.words.touching((region.start, region.end) for region in over):
            values[word] -= _FIRST_RISE * _GROWTH**step * len(decoder.words.text(word))
    return cut
