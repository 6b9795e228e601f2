"""Lessons for the proofreader: sound sentences with words cut out, and marks where the cuts are.

A cut that leaves a sound sentence cannot be found, so it teaches next to nothing. The network
grows sure only of the cuts that show, and nobody has to say which those are.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from sentprune.compressors.methods.neural.labels import Labelled
from sentprune.encoder.pieces import WORD

_STOP, _SEPARATORS = ".", ",;:-"
_SHORT_SOURCE, _SOURCE_SHARE = 34, 0.4
_CUTS_IN_SOURCE, _CUTS_IN_COMPRESSION = (1, 2, 2, 3), (0, 0, 1, 1, 1, 1, 2)
_FEWEST_WORDS = 3
_PRIOR_WEIGHT = 20
_RARE_OPENER = 0.004
_SHARPNESS = (0.0, 0.5, 0.5, 1.0)
"""How closely a cut's edges follow those of real deletions. At 0, they fall anywhere."""

Deletion = tuple[list[str], list[bool]]


class _Edges:
    """How often each word stands on either side of either end of a real deletion."""

    def __init__(self, deletions: Sequence[Deletion]) -> None:
        self._seen = Counter(word for words, _ in deletions for word in words)
        self._openers = Counter(words[0] for words, _ in deletions)
        self._sides: list[Counter[str]] = [Counter() for _ in range(4)]
        for words, keep in deletions:
            for index in range(1, len(words)):
                if keep[index - 1] != keep[index]:
                    self._sides[2 * keep[index]][words[index - 1]] += 1
                    self._sides[2 * keep[index] + 1][words[index]] += 1
        self._usual = max(1, self._sides[0].total()) / max(1, self._seen.total())

    def can_open(self, word: str) -> bool:
        return self._openers[word] + 1 > _RARE_OPENER * self._seen[word]

    def draw(self, words: Sequence[str], random: np.random.Generator) -> range:
        """A stretch to cut, which spares the final stop and a few words."""
        seen = np.array([self._seen[word] for word in words]) + _PRIOR_WEIGHT
        before, first, last, after = (
            (np.array([side[word] for word in words]) / self._usual + _PRIOR_WEIGHT) / seen
            for side in self._sides
        )
        starts, stops = first * np.append(1, before[:-1]), after * np.append(1, last[:-1])
        places = np.arange(len(words))
        lengths = places - places[:, None]
        weights = np.outer(starts.clip(max=3), stops.clip(max=3)) ** random.choice(_SHARPNESS)
        weights *= (lengths > 0) & (lengths < len(words) - _FEWEST_WORDS)
        weights /= lengths.clip(1)
        chosen = random.choice(weights.size, p=weights.ravel() / weights.sum())
        return range(*divmod(chosen, len(words)))


def flawed(examples: Sequence[Labelled], seed: int = 1) -> Iterator[Labelled]:
    """Each sentence or its compression, cut. The target is 1 on the word that follows a cut."""
    random = np.random.default_rng(seed)
    deletions = [each for example in examples if (each := _deletion(example))]
    edges = _Edges(deletions)
    for words, keep in deletions:
        compression = _tidy([(word, False) for word in itertools.compress(words, keep)])
        # The headline's words often lack their subject, which must not pass for sound.
        is_sound = len(compression) > _FEWEST_WORDS and edges.can_open(compression[0][0])
        if len(words) <= _SHORT_SOURCE and (random.random() < _SOURCE_SHARE or not is_sound):
            marked, cuts = [(word, False) for word in words], random.choice(_CUTS_IN_SOURCE)
        elif is_sound:
            marked, cuts = compression, random.choice(_CUTS_IN_COMPRESSION)
        else:
            continue
        for _ in range(cuts):
            if len(marked) > _FEWEST_WORDS + 1:
                marked = _cut(marked, edges.draw([word for word, _ in marked], random))
        targets = [float(follows_cut) for word, follows_cut in marked for _ in f"{word} "]
        yield Labelled(" ".join(word for word, _ in marked), np.array(targets[:-1], np.float32))


def _deletion(example: Labelled) -> Deletion | None:
    """None unless the text is one whole sentence."""
    found = [m for m in WORD.finditer(example.text) if m[0] != '"']
    words = [m[0].lower() for m in found]
    ends = [after for before, after in itertools.pairwise(words[:-1]) if len(before) > 4]
    if words[-1:] != [_STOP] or _STOP in ends:
        return None
    return words, [*(bool(example.keep[m.start()] > 0.5) for m in found[:-1]), True]


def _cut(marked: list[tuple[str, bool]], gone: range) -> list[tuple[str, bool]]:
    if not any(marked[index][0][0].isalnum() for index in gone):
        return marked
    return _tidy([*marked[: gone.start], (marked[gone.stop][0], True), *marked[gone.stop + 1 :]])


def _tidy(marked: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Without the stray separators that would give a cut away, since mending leaves none."""
    tidy: list[tuple[str, bool]] = []
    carried = False
    for (word, follows_cut), (following, _) in itertools.pairwise([*marked, ("end", False)]):
        if word in _SEPARATORS and (not tidy or following in ",;:."):
            carried |= follows_cut
        else:
            tidy.append((word, follows_cut or carried))
            carried = False
    return tidy
