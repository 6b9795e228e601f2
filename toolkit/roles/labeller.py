"""Finding verbal predicates, then the role of each token that could be an argument."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sentprune.errors import SentpruneError
from sentprune.progress import track
from sentprune.roles.evidence import argument_features, possible_predicates, predicate_features
from sentprune.roles.frames import Annotated, Argument, Frame
from sentprune.roles.linear import LinearModel
from sentprune.storage.model_file import ModelFile, reporting_damage
from sentprune.syntax.sentence import Sentence

SHIPPED_LABELLER = Path(__file__).parent / "labeller.model"
LANGUAGE = "en"
_KIND = "role-labeller"
_NONE, _PREDICATE = "", "predicate"
# Chosen on the dev split of the English Web Treebank.
_PREDICATE_COST, _ARGUMENT_COST = 0.1, 0.05


@dataclass(frozen=True)
class Labeller:
    predicates: LinearModel
    arguments: LinearModel
    parser: str
    data: str

    def label(self, sentence: Sentence) -> tuple[Frame, ...]:
        """The sentence's frames in order; none if it is not in English."""
        if sentence.language != LANGUAGE:
            return ()
        tokens = possible_predicates(sentence)
        verdicts = _best(self.predicates, [predicate_features(sentence, i) for i in tokens])
        return tuple(
            self._frame(sentence, index)
            for index, verdict in zip(tokens, verdicts, strict=True)
            if verdict == _PREDICATE
        )

    def _frame(self, sentence: Sentence, predicate: int) -> Frame:
        features = dict(argument_features(sentence, predicate))
        roles = zip(features, _best(self.arguments, list(features.values())), strict=True)
        return Frame(predicate, tuple(Argument(head, role) for head, role in roles if role))

    @classmethod
    def train(cls, corpus: Sequence[Annotated], parser: str, data: str, seed: int = 1) -> Self:
        if not any(frame.arguments for item in corpus for frame in item.frames):
            raise SentpruneError(f"{data} has no verb with an argument. Give PropBank frames.")
        return cls(
            LinearModel.fit(_predicate_examples(corpus), _PREDICATE_COST, seed),
            LinearModel.fit(_argument_examples(corpus), _ARGUMENT_COST, seed),
            parser,
            data,
        )

    def write(self, path: Path) -> None:
        members = {
            "predicates.npz": self.predicates.to_bytes(),
            "arguments.npz": self.arguments.to_bytes(),
        }
        ModelFile(_KIND, self.parser, self.data, members=members).write(path)

    @classmethod
    def read(cls, path: Path) -> Self:
        file = ModelFile.read(path)
        if file.method != _KIND:
            raise SentpruneError(
                f"{path} is not a role labeller. Make one with sentprune train-roles."
            )
        with reporting_damage(path):
            predicates, arguments = (
                LinearModel.from_bytes(file.members[name])
                for name in ("predicates.npz", "arguments.npz")
            )
        return cls(predicates, arguments, file.parser, file.data)


def _best(model: LinearModel, rows: Sequence[Sequence[str]]) -> list[str]:
    if not model.labels:
        return [_NONE] * len(rows)
    return [model.labels[column] for column in model.scores(rows).argmax(axis=1)]


def _predicate_examples(corpus: Sequence[Annotated]) -> Iterator[tuple[list[str], str]]:
    for item in track(corpus, "Reading predicates", "sentences"):
        predicates = {frame.predicate for frame in item.frames}
        for index in possible_predicates(item.sentence):
            label = _PREDICATE if index in predicates else _NONE
            yield predicate_features(item.sentence, index), label


def _argument_examples(corpus: Sequence[Annotated]) -> Iterator[tuple[list[str], str]]:
    for item in track(corpus, "Reading arguments", "sentences"):
        for frame in item.frames:
            roles = {argument.head: argument.role for argument in frame.arguments}
            for index, features in argument_features(item.sentence, frame.predicate):
                yield features, roles.get(index, _NONE)


@functools.cache
def shipped_labeller() -> Labeller:
    return Labeller.read(SHIPPED_LABELLER)


def label_roles(sentence: Sentence) -> tuple[Frame, ...]:
    """The frames of a parsed sentence, by the labeller that ships with sentprune."""
    return shipped_labeller().label(sentence)
