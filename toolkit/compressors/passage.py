"""What goes into a compressor and what comes out: the boundary between it and documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

from sentprune.errors import SentpruneError, warn
from sentprune.metrics.words import size
from sentprune.syntax.sentence import Sentence, Span
from sentprune.text.protected import check_pattern

_CEILINGS = ("max_words", "max_chars", "total_words", "total_tokens")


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

    @cached_property
    def has_limits(self) -> bool:
        return any(region.max_chars is not None for region in self.regions)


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
    """Measures text for the budget in other units, such as a language model's tokens."""
    total_words: int | None = None
    total_tokens: int | None = None
    query: str | None = None

    def __post_init__(self) -> None:
        if len(self._budgets) > 1:
            raise SentpruneError(
                f"{' and '.join(self._budgets).capitalize()} exclude each other. Give one."
            )
        if self.ratio is not None and not 0 < self.ratio <= 1:
            raise SentpruneError(
                f"The ratio {self.ratio} is not a share to keep. Give one above 0 and at most 1."
            )
        for name in ("runs", *_CEILINGS):
            count = getattr(self, name)
            if count is not None and (not isinstance(count, Integral) or count < 1):
                raise SentpruneError(f"{name} is {count!r}. Give a whole number of at least 1.")
        for pattern in self.keep:
            check_pattern(pattern)
        if self.total_tokens and self.length is None:
            raise SentpruneError(
                "A total of tokens needs a way to count them. Give a --tokenizer, such as "
                "openai-community/gpt2, or in Python a length function."
            )
        if self.query is not None and not (isinstance(self.query, str) and self.query.strip()):
            raise SentpruneError(f"The query is {self.query!r}. Give a question, or leave it out.")

    @property
    def _budgets(self) -> list[str]:
        given = (name for name in ("ratio", *_CEILINGS) if getattr(self, name) is not None)
        return [name.replace("_", "-") for name in given]

    @property
    def total(self) -> int | None:
        return self.total_words or self.total_tokens

    @property
    def needs_whole_text(self) -> bool:
        return bool(self.total or self.query)

    @property
    def measure(self) -> Callable[[str], int]:
        """Gives a text's length in the budget's unit."""
        in_words = self.max_words or self.total_words
        return self.length or (size if self.ratio else count_words if in_words else len)

    def check_reading_speed(self, max_cps: float | None) -> None:
        if max_cps is not None and self._budgets:
            raise SentpruneError("Max-cps is a budget of its own. Give it or the other, not both.")


@dataclass(frozen=True)
class Removal:
    start: int
    end: int
    score: float
    """The mean probability, by the method's word scores, that these words should go."""
    run: int
    grade: str | None = None
    """What the loss costs: padding, detail, content, essential or core. Only English is graded."""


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


def count_words(text: str) -> int:
    return len(text.split())


def warn_about(results: Iterable[tuple[Passage, Compression]]) -> None:
    for passage, compression in results:
        for warning in compression.warnings:
            warn(f"{passage.where}: {warning}.")
