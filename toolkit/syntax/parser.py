"""What every parser back end offers, and how one is chosen by name."""

import functools
import re
from collections.abc import Sequence
from typing import Protocol

from sentprune.errors import SentpruneError
from sentprune.syntax.sentence import Sentence, Span

DEFAULT_PARSER = "spacy:en_core_web_sm"
MAX_SENTENCE_CHARS, MAX_SENTENCE_TOKENS = 2000, 300
"""Longer sentences are left alone: candidates and decoding grow with the square of the length."""


class Parser(Protocol):
    name: str
    language: str

    def split(self, text: str) -> list[Span]:
        """Where the sentences of a paragraph lie, without the space around them."""

    def parse(self, texts: Sequence[str], *, entities: bool = True) -> list[Sentence]:
        """Exactly one tree for each text. The entity recogniser loads when first asked for."""


def language_of(name: str) -> str:
    """The language of a parser, without loading it where its name tells."""
    named = re.fullmatch(r"(?:spacy|stanza):([a-z]{2,3})(?:_\w+_\w+)?", name)
    return named[1] if named else load_parser(name).language


def load_parser(name: str = DEFAULT_PARSER) -> Parser:
    """The parser `spacy:MODEL` or `stanza:LANG`, loaded once a process.

    >>> (sentence,) = load_parser().parse(["She left."], entities=False)
    >>> [(token.text, token.deprel) for token in sentence]
    [('She', 'nsubj'), ('left', 'root'), ('.', 'punct')]
    """
    return _load(name)


@functools.cache
def _load(name: str) -> Parser:
    back_end, _, model = name.partition(":")
    if back_end == "spacy" and model:
        from sentprune.syntax.spacy_parser import SpacyParser

        return SpacyParser(model)
    if back_end == "stanza" and model:
        from sentprune.syntax.stanza_parser import StanzaParser

        return StanzaParser(model)
    raise SentpruneError(
        f"Unknown parser {name!r}. Write spacy:MODEL or stanza:LANG, such as {DEFAULT_PARSER}."
    )
