"""The stanza back end: the Stanford tools of the subtree paper, constituency included."""

import functools
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sentprune.errors import SentpruneError, import_extra, unknown_name
from sentprune.syntax.normalise import Normalised, normalise
from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token, one_tree

_TREE_STEPS = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")


class StanzaParser:
    """Stanza's default models for a language, fetched once into stanza's own folder."""

    def __init__(self, language: str) -> None:
        self._stanza = import_extra("stanza", "stanza")
        self._folder = self._stanza.resources.common.DEFAULT_MODEL_DIR
        self._code, self._offered = _resolve(language, self._catalogue())
        self.name = f"stanza:{self._code}"
        self.language = self._code.partition("-")[0]  # the script of "zh-hans" is no language
        self._splitter = self._pipeline(["tokenize"])
        self._parser = self._pipeline(_TREE_STEPS, tokenize_no_ssplit=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the models for itself."""
        return StanzaParser, (self._code,)

    def _catalogue(self) -> Any:
        resources = self._stanza.resources.common
        with _loading("list of models"):
            if not Path(self._folder, "resources.json").is_file():
                print(f"Downloading stanza's models, once, to {self._folder}", file=sys.stderr)
                resources.download_resources_json(self._folder)
            return resources.load_resources_json(self._folder)

    def _pipeline(self, steps: Sequence[str], **options: Any) -> Any:
        with _loading(f"models for {self._code!r}"):
            return self._stanza.Pipeline(
                self._code,
                dir=self._folder,
                processors=",".join(step for step in steps if step in self._offered),
                download_method="reuse_resources",
                logging_level="ERROR",
                **options,
            )

    @functools.cached_property
    def _entity_recogniser(self) -> Any:
        return self._pipeline(["tokenize", "ner"])

    def split(self, text: str) -> list[Span]:
        plain = normalise(text)
        return [
            plain.source_span(each.tokens[0].start_char, each.tokens[-1].end_char)
            for each in (self._splitter(plain.text).sentences if plain.text else ())
        ]

    def parse(self, texts: Sequence[str], *, entities: bool = True) -> list[Sentence]:
        plain = [normalise(text) for text in texts]
        filled = [each.text for each in plain if each.text]
        parsed = self._parser.bulk_process(filled) if filled else []
        if entities and parsed and "ner" in self._offered:
            parsed = self._entity_recogniser.bulk_process(parsed, processors=["ner"])
        documents = iter(parsed)
        return [
            from_stanza(text, each, next(documents).sentences if each.text else (), self.language)
            for text, each in zip(texts, plain, strict=True)
        ]


def _resolve(language: str, catalogue: Mapping[str, Any]) -> tuple[str, Collection[str]]:
    """Stanza's code for a language's code or name, in any case, and the steps that it offers."""
    languages = {name: entry for name, entry in catalogue.items() if isinstance(entry, dict)}
    code = language.strip().lower()
    while "alias" in languages.get(code, ()):
        code = languages[code]["alias"]
    steps = {
        name: entry.get("packages", {}).get("default", {}) for name, entry in languages.items()
    }
    with_parser = sorted(name for name in steps if "depparse" in steps[name])
    if code not in languages:
        raise unknown_name("stanza language", language, with_parser)
    if code not in with_parser:
        raise SentpruneError(
            f"Stanza has no dependency parser for {language!r}. "
            f"Choose from: {', '.join(with_parser)}."
        )
    return code, steps[code]


@contextmanager
def _loading(what: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise SentpruneError(f"Stanza's {what} need another package. {error}") from error
    except Exception as error:  # stanza's, torch's and its downloaders' share no narrower class
        raise SentpruneError(
            f"Could not load stanza's {what} ({type(error).__name__}). "
            "Check the connection and try again."
        ) from error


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
                        head=first + word.head - 1 if word.head else NO_HEAD,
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
