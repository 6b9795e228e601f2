"""The stanza back end: the Stanford tools of the subtree paper, constituency included."""

from collections.abc import Sequence
from typing import Any, Self

from sentprune.errors import SentpruneError, import_extra
from sentprune.syntax.normalise import Normalised, normalise
from sentprune.syntax.sentence import Sentence, Span, Token
from sentprune.syntax.tree import one_tree


class StanzaParser:
    def __init__(self, language: str, pipeline: Any, splitter: Any) -> None:
        """`pipeline` must not split sentences (`tokenize_no_ssplit`); `splitter` does that."""
        self.name = f"stanza:{language}"
        self.language = language
        self._pipeline, self._splitter = pipeline, splitter

    @classmethod
    def download(cls, language: str) -> Self:
        """Stanza's default models for `language`, fetched once into stanza's own folder."""
        stanza = import_extra("stanza", "stanza")
        options = {"download_method": "reuse_resources", "logging_level": "ERROR"}
        try:
            splitter = stanza.Pipeline(language, processors="tokenize", **options)
            resources = stanza.resources.common.load_resources_json()
            offered = stanza.resources.common.get_language_resources(resources, language)
            wanted = ("tokenize", "mwt", "pos", "lemma", "depparse", "ner", "constituency")
            processors = ",".join(name for name in wanted if name in offered["packages"]["default"])
            pipeline = stanza.Pipeline(
                language, processors=processors, tokenize_no_ssplit=True, **options
            )
        except (OSError, ValueError, KeyError) as error:
            raise SentpruneError(
                f"Could not load stanza's models for {language!r} ({type(error).__name__}). "
                "Check the language code and the connection."
            ) from error
        return cls(language, pipeline, splitter)

    def split(self, text: str) -> list[Span]:
        plain = normalise(text)
        return [
            plain.source_span(each.tokens[0].start_char, each.tokens[-1].end_char)
            for each in (self._splitter(plain.text).sentences if plain.text else ())
        ]

    def parse(self, texts: Sequence[str], entities: bool = True) -> list[Sentence]:
        plain = [normalise(text) for text in texts]
        filled = [each.text for each in plain if each.text]
        documents = iter(self._pipeline.bulk_process(filled) if filled else ())
        return [
            from_stanza(text, each, next(documents).sentences if each.text else (), self.language)
            for text, each in zip(texts, plain, strict=True)
        ]


def from_stanza(text: str, plain: Normalised, parts: Sequence[Any], language: str) -> Sentence:
    """One tree from the stanza sentences that cover `plain`."""
    tokens: list[Token] = []
    constituents: dict[Span, str] = {}
    for part in parts:
        first = len(tokens)
        for surface in part.tokens:
            prefix, _, kind = (surface.ner or "O").partition("-")
            for position, word in enumerate(surface.words):
                begins = prefix in ("B", "S") and position == 0
                tokens.append(
                    Token(
                        len(tokens),
                        word.text,
                        *plain.source_span(surface.start_char, surface.end_char),
                        head=first + word.head - 1 if word.head else -1,
                        deprel=word.deprel,
                        upos=word.upos,
                        xpos=(word.xpos or "") if language == "en" else "",
                        lemma=word.lemma or "",
                        feats=word.feats or "",
                        entity=f"{'B' if begins else 'I'}-{kind}" if kind else "",
                    )
                )
        if getattr(part, "constituency", None) is not None:
            _collect_phrases(part.constituency, first, constituents)
    return one_tree(text, tokens, language, constituents or None)


def _collect_phrases(tree: Any, start: int, phrases: dict[Span, str]) -> int:
    """Record each phrase under `tree`, the innermost where spans coincide; return its end."""
    if tree.is_preterminal():
        return start + 1
    end = start
    for child in tree.children:
        end = _collect_phrases(child, end, phrases)
    phrases.setdefault((start, end), tree.label)
    return end
