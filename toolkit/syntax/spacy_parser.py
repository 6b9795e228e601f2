"""The spaCy back end."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.tokens import Doc
from thinc.api import NumpyOps, get_current_ops, set_current_ops

from sentprune.errors import SentpruneError
from sentprune.syntax import english_ud
from sentprune.syntax.normalise import Normalised, normalise
from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token, one_tree
from sentprune.syntax.spacy_models import loading_error, locate
from sentprune.syntax.spacy_rules import index_rules

_BATCH = 64
_REMEMBERED_WORDS = 10_000
_ATTRIBUTES: list[int | str] = [
    "DEP",
    "POS",
    "TAG",
    "LEMMA",
    "ORTH",
    "IDX",
    "LENGTH",
    "MORPH",
    "ENT_IOB",
    "ENT_TYPE",
]
_ENTITIES = "ner"
_BEGINS = 3
_STOP = re.compile(r"[.!?…。][\"')\]»*_]*\s+")
_STOP_BEFORE = re.compile(rf"{_STOP.pattern}\Z")
_CERTAIN_BREAK = re.compile(r"(?<=\w)[.!?][\"')\]]*\s+(?=[\"'(\[]*[^\W\d_])")
_INSIDE_BRACKETS = re.compile(r"[^()]{0,200}(?<![.!?])\)")
_SPLIT_CHARS = 50_000
_EMPTY_TOKENIZER = "sentprune.EmptyTokenizer.v1"


def _empty_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda nlp: Tokenizer(nlp.vocab)


spacy.util.registry.tokenizers.register(_EMPTY_TOKENIZER, func=_empty_tokenizer)


def _load(folder: Path) -> Language:
    """The model without its entity recogniser, and with no default tokeniser built in vain."""
    overrides = {}
    if '"spacy.Tokenizer.v1"' in (folder / "config.cfg").read_text("utf-8"):
        overrides = {"nlp": {"tokenizer": {"@tokenizers": _EMPTY_TOKENIZER}}}
    return spacy.load(folder, exclude=[_ENTITIES], config=overrides)


def _add_entity_recogniser(nlp: Language, folder: Path) -> None:
    """Put back what `_load` left out, if the model has it."""
    config = spacy.util.load_config(folder / "config.cfg", interpolate=True)
    steps = config["nlp"]["pipeline"]
    if _ENTITIES in steps and _ENTITIES not in config["nlp"].get("disabled", ()):
        settings = config["components"][_ENTITIES]
        next_step = next(iter(steps[steps.index(_ENTITIES) + 1 :]), None)
        component: Any = nlp.add_pipe(
            settings.pop("factory"), _ENTITIES, before=next_step, config=settings
        )
        component.from_disk(folder / _ENTITIES, exclude=["vocab"])


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    """Build networks on numpy's BLAS, which parses 40% faster than BLIS, and explain failures."""
    ops = get_current_ops()
    set_current_ops(NumpyOps(use_blis=False))
    try:
        yield
    except (ImportError, OSError, ValueError) as error:
        raise loading_error(folder, error) from error
    finally:
        set_current_ops(ops)


class SpacyParser:
    def __init__(self, model: str) -> None:
        self.name = f"spacy:{model}"
        self._folder = locate(model)
        with _loading(self._folder):
            self._nlp = _load(self._folder)
        self._entities_loaded = False
        if "parser" not in self._nlp.pipe_names:
            raise SentpruneError(f"{self.name} has no dependency parser. Choose a core model.")
        self.language = str(self._nlp.lang)
        self._is_clearnlp = "pobj" in self._nlp.pipe_labels["parser"]
        self._vocabulary_limit = len(self._nlp.vocab) + _REMEMBERED_WORDS
        self._label = functools.cache(self._string)
        index_rules(self._nlp)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the model for itself."""
        return SpacyParser, (self.name.removeprefix("spacy:"),)

    def split(self, text: str) -> list[Span]:
        plain = normalise(text)
        starts = [0]
        for offset in range(0, len(plain.text), _SPLIT_CHARS):
            starts += (offset + s for s in self._starts(plain.text[offset : offset + _SPLIT_CHARS]))
        ends = [*starts[1:], len(plain.text)]
        return [
            plain.source_span(start, start + len(plain.text[start:end].rstrip()))
            for start, end in zip(starts, ends, strict=True)
            if start < end
        ]

    def _starts(self, text: str) -> list[int]:
        """Where sentences after the first begin: always at a space after a final stop."""
        if not _STOP.search(text):
            return []
        with self._bounded_vocabulary():
            doc = self._nlp.make_doc(text)
            if "senter" in self._nlp.component_names:
                doc = self._nlp.get_pipe("senter")(doc)
            else:
                doc = self._nlp(doc, disable=[_ENTITIES])
            proposed = [token.idx for token in doc[1:] if token.is_sent_start]
            # The tokeniser leaves an abbreviation's stop attached, so a lone one ends a sentence.
            stops = {token.idx for token in doc if token.text == "."}
        for match in _CERTAIN_BREAK.finditer(text):
            word = text[match.end() : match.end() + 3].lstrip("\"'([")
            if match.start() in stops and word[:1].isupper():
                proposed.append(match.end())
        starts = {text.rfind(" ", 0, start) + 1 for start in proposed}
        return [
            start
            for start in sorted(starts)
            if _STOP_BEFORE.search(text, max(0, start - 8), start)
            and not _INSIDE_BRACKETS.match(text, start)
        ]

    def parse(self, texts: Sequence[str], *, entities: bool = True) -> list[Sentence]:
        if entities and not self._entities_loaded:
            with _loading(self._folder):
                _add_entity_recogniser(self._nlp, self._folder)
            self._entities_loaded = True
        steps = [step for step in self._nlp.pipe_names if entities or step != _ENTITIES]
        with self._bounded_vocabulary():
            batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
            return [tree for batch in batches for tree in self._parse_batch(batch, steps)]

    def _parse_batch(self, texts: Sequence[str], steps: Sequence[str]) -> list[Sentence]:
        """Each step takes the whole batch in turn, and so stays in the processor's cache."""
        plain = [normalise(text) for text in texts]
        docs = [self._as_one_sentence(each.text) for each in plain]
        for step in steps:
            others = [other for other in self._nlp.pipe_names if other != step]
            docs = list(self._nlp.pipe(docs, batch_size=_BATCH, disable=others))
        return [self._sentence(*each) for each in zip(texts, plain, docs, strict=True)]

    def _string(self, key: int) -> str:
        return self._nlp.vocab.strings[key]

    def _bounded_vocabulary(self) -> AbstractContextManager[object]:
        """spaCy remembers each new word, which is quick but grows forever; a zone forgets them."""
        is_full = len(self._nlp.vocab) > self._vocabulary_limit
        return self._nlp.memory_zone() if is_full else nullcontext()

    def _as_one_sentence(self, text: str) -> Doc:
        doc = self._nlp.make_doc(text)
        starts: Any = np.full((len(doc), 1), -1)
        starts[:1] = 1
        return doc.from_array(["SENT_START"], starts.astype(np.uint64)) if len(doc) else doc

    def _sentence(self, text: str, plain: Normalised, doc: Doc) -> Sentence:
        # One array is several times quicker to read than each token's properties.
        rows, name = doc.to_array(_ATTRIBUTES).tolist(), self._nlp.vocab.strings
        offsets = doc.to_array("HEAD").astype(np.int64).tolist()
        label = self._label
        nodes = [
            english_ud.ParsedWord(
                i + step if step else NO_HEAD, label(dep), label(pos), label(tag), name[lemma]
            )
            for i, (step, (dep, pos, tag, lemma, *_)) in enumerate(zip(offsets, rows, strict=True))
        ]
        if self._is_clearnlp:
            english_ud.convert(nodes)
        tokens = []
        for index, (node, row) in enumerate(zip(nodes, rows, strict=True)):
            form, start, length, morph, iob, entity = row[4:]
            feats = label(morph)
            tokens.append(
                Token(
                    index,
                    name[form],
                    *plain.source_span(start, start + length),
                    node.head,
                    node.label.lower(),
                    node.upos,
                    node.xpos if self.language == "en" else "",
                    node.lemma,
                    "" if feats == "_" else feats,
                    f"{'B' if iob == _BEGINS else 'I'}-{label(entity)}" if entity else "",
                )
            )
        return one_tree(text, tokens, self.language)
