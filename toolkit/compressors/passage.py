"""What goes into a compressor and what comes out: the boundary between it and documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sentprune.syntax.sentence import Sentence, Span


@dataclass(frozen=True)
class Region:
    """A stretch of a passage that must keep a word, such as a subtitle cue."""

    start: int
    end: int
    max_chars: int | None = None
    """If any region of a passage has one, words go only where that is needed to fit."""


@dataclass(frozen=True)
class Passage:
    """Running prose without markup: a paragraph, a field, a line. It may hold line breaks."""

    text: str
    where: str = ""
    """Its place in the input, for warnings: "notes.md, line 12"."""
    one_sentence: bool = False
    """Parse it as one tree, and hold it to `ratio` by itself."""
    atoms: Sequence[Span] = ()
    """Kept whole or dropped whole."""
    pinned: Sequence[Span] = ()
    """Always kept."""
    regions: Sequence[Region] = ()
    tree: Sentence | None = None
    """A ready parse of `text`, from CoNLL-U."""


@dataclass(frozen=True)
class Settings:
    runs: int = 1
    ratio: float | None = None
    max_words: int | None = None
    max_chars: int | None = None
    keep: Sequence[str] = ()
    """Regular expressions whose matches always stay."""
    guards: bool = True
    length: Callable[[str], int] | None = None
    """Measures text for `ratio` and `max_words` in other units, such as a model's tokens."""


@dataclass(frozen=True)
class Removal:
    start: int
    end: int
    score: float
    """The mean probability, by the method's word scores, that these words should go."""
    run: int


@dataclass(frozen=True)
class Compression:
    source: str
    text: str
    origins: Sequence[int]
    """For each character of `text`, its offset in `source`; they never decrease.

    Mending changes a few characters (a capital, a space for a dash, a/an), so the two may differ,
    and the "n" added to "a" shares that letter's offset.
    """
    removed: Sequence[Removal] = ()
    warnings: Sequence[str] = ()
