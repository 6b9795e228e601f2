"""One text's result, as Python programs and notebooks get it."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from sentprune.documents.block import Piece, removed_spans

# Translucent, so that they suit light and dark themes alike.
_COLOURS = {"padding": "#8883", "detail": "#e9a20040", "content": "#e0502040"}
_GRAVE_COLOUR = "#e0002070"


@dataclass(frozen=True)
class RemovedSpan:
    """A stretch of the source that was deleted.

    Attributes
    ----------
    start, end
        Offsets into the source, so that `source[start:end] == text`.
    text
        The deleted characters.
    grade
        What the loss costs: "padding", "detail", "content", "essential" or "core". It is None in
        other languages than English.
    score
        From 0 to 1; above 0.5 where the model itself wanted these words gone.
    run
        The run that deleted them, from 1.

    Examples
    --------
    >>> from sentprune import Compressor
    >>> (short,) = Compressor.load().compress_many(["The old mill closed."], max_words=3)
    >>> [(span.start, span.end, span.text) for span in short.removed]
    [(4, 7, 'old')]
    """

    start: int
    end: int
    text: str
    grade: str | None
    score: float
    run: int


@dataclass(frozen=True)
class CompressedText:
    """A shorter text, with what went. In a notebook it shows its deletions struck out.

    Attributes
    ----------
    text
        The result, which `str` gives too.
    source
        The text as it was given.
    removed
        A `RemovedSpan` for each deletion, in order.
    warnings
        Whatever did not go as asked, such as a missed budget.

    Examples
    --------
    >>> from sentprune import Compressor
    >>> (short,) = Compressor.load().compress_many(["The old mill closed."], max_words=3)
    >>> short.text, short.warnings
    ('The mill closed.', [])
    """

    text: str
    source: str = field(repr=False)
    removed: list[RemovedSpan]
    warnings: list[str]

    @classmethod
    def from_pieces(cls, pieces: Sequence[Piece], warnings: Sequence[str]) -> Self:
        source = "".join(piece.source for piece in pieces)
        removed = [
            RemovedSpan(r.start, r.end, source[r.start : r.end], r.grade, r.score, r.run)
            for r in removed_spans(pieces)
        ]
        return cls("".join(piece.text for piece in pieces), source, removed, list(warnings))

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        parts, position = [], 0
        for span in self.removed:
            colour = _COLOURS.get(span.grade or "detail", _GRAVE_COLOUR)
            parts += [
                html.escape(self.source[position : span.start]),
                f'<del title="{span.grade or "removed"}" style="background: {colour}">'
                f"{html.escape(span.text)}</del>",
            ]
            position = span.end
        parts.append(html.escape(self.source[position:]))
        counts = f"{len(self.text.split()):,} of {len(self.source.split()):,} words kept."
        notes = "<br>".join(html.escape(note) for note in (counts, *self.warnings))
        # The classes stop notebooks from reading a dollar sign as the start of a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f'<div dir="auto" style="white-space: pre-wrap">{"".join(parts)}</div>'
            f'<small style="opacity: 0.7">{notes}</small></div>'
        )
