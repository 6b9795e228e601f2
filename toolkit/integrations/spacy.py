"""A spaCy component. spaCy imports this module whenever it builds a pipeline, so it stays light."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

import sentprune
from sentprune.errors import warn

NAME = "sentprune"


class SentpruneComponent:
    """Sets `doc._.compressed`, and `doc.spans["sentprune"]` to what went, labelled by grade.

    It parses with the model's own parser, so it works in any pipeline, and at any place in it.

    Examples
    --------
    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("sentprune", config={"max_words": 3})
    >>> doc = nlp("The old mill closed.")
    >>> doc._.compressed, list(doc.spans["sentprune"])
    ('The mill closed.', [old])
    """

    def __init__(self, compressor: "sentprune.Compressor", options: dict[str, Any]) -> None:
        self._compressor, self._options = compressor, options
        compressor.compress_many([], **options)  # refuses bad options now, not at the first text

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """spaCy passes `batch_size`, but the compressor batches by length."""
        _add_extension()  # a spawned process has none yet
        docs, ahead = itertools.tee(docs)
        results = self._compressor.compress_many((doc.text for doc in ahead), **self._options)
        for short, doc in zip(results, docs, strict=True):
            doc._.compressed = short.text
            spans = (
                doc.char_span(span.start, span.end, span.grade or "", alignment_mode="expand")
                for span in short.removed
            )
            doc.spans[NAME] = [span for span in spans if span is not None]
            for message in short.warnings:
                warn(message)
            yield doc


@Language.factory(NAME, assigns=["doc._.compressed", "doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str = "subtree",
    parser: str | None = None,
    ranker: str | None = None,
    runs: int = 1,
    ratio: float | None = None,
    max_words: int | None = None,
    max_chars: int | None = None,
    total_words: int | None = None,
    total_tokens: int | None = None,
    tokenizer: str | None = None,
    query: str | None = None,
    keep: str | list[str] | None = None,
    guards: bool = True,
    input_format: str = "text",
) -> SentpruneComponent:
    """The settings of `config` are the arguments of `Compressor.load` and `Compressor.compress`."""
    _add_extension()
    options = {
        "runs": runs,
        "ratio": ratio,
        "max_words": max_words,
        "max_chars": max_chars,
        "total_words": total_words,
        "total_tokens": total_tokens,
        "tokenizer": tokenizer,
        "query": query,
        "keep": keep or (),
        "guards": guards,
        "input_format": input_format,
    }
    compressor = sentprune.Compressor.load(model, parser=parser, ranker=ranker)
    return SentpruneComponent(compressor, options)


def _add_extension() -> None:
    if not Doc.has_extension("compressed"):
        Doc.set_extension("compressed", default=None)
