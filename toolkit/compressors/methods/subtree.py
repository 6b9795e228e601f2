"""The subtree paper's Algorithm 1: classify every candidate, and remove those classed Y."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sentprune.classifiers.base import class_scores
from sentprune.classifiers.encoding import fit_weighted
from sentprune.classifiers.persistence import dump_estimator, load_estimator
from sentprune.classifiers.registry import make_classifier
from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.method import Choice, Method, Training
from sentprune.datasets import default_table
from sentprune.datasets.candidate_table import Encoder, candidate_table
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.load import label_pairs
from sentprune.datasets.pairs import Pair
from sentprune.datasets.table import CANDIDATE_CLASSES, Attribute, Table
from sentprune.errors import SentpruneError
from sentprune.features.registry import all_features, get_feature
from sentprune.features.sets import EXTENDED_FEATURES, expand
from sentprune.metrics.words import size
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.candidates import Candidate, candidates
from sentprune.syntax.lines import parse_lines
from sentprune.syntax.parser import DEFAULT_PARSER, MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence
from sentprune.text.lexicon import load_lexicon
from sentprune.text.words import Words

DEFAULT_CLASSIFIER = "gradient-boosting"
_NEWS_RATIO = 2 / 3
_MAX_MARGIN = 12.0
_BISECTIONS = 11
_MAX_CALIBRATION_SENTENCES = 2000

Scored = tuple[Sentence, list[Candidate], NDArray[np.float64]]


class Subtree(Method):
    needs_entities = True

    def __init__(
        self, estimator: Any, classifier: str, attributes: Sequence[Attribute], threshold: float
    ) -> None:
        """A candidate is classed Y where its margin, the log-odds of Y, is above `threshold`."""
        self.estimator, self.classifier = estimator, classifier
        self.attributes, self.threshold = attributes, threshold
        self._encode = Encoder(attributes)

    def choose(self, sentences: Sequence[Sentence]) -> list[Choice]:
        return [_remove(*each, self.threshold) for each in self._score(sentences)]

    def _score(self, sentences: Sequence[Sentence]) -> list[Scored]:
        found = [candidates(sentence) for sentence in sentences]
        flat = [candidate for each in found for candidate in each]
        margins = self._margins(self._encode(flat)) if flat else np.zeros(0)
        parts = np.split(margins, np.cumsum([len(each) for each in found]))
        return list(zip(sentences, found, parts, strict=False))

    def _margins(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        scores = class_scores(self.estimator, values)[:, 1]
        if hasattr(self.estimator, "predict_proba"):
            with np.errstate(divide="ignore"):
                scores = np.log(scores) - np.log1p(-scores)
        return np.asarray(scores.clip(-_MAX_MARGIN, _MAX_MARGIN), float)

    @classmethod
    def train(cls, training: Training) -> Self:
        features = expand(training.features, EXTENDED_FEATURES)
        table = candidate_table(
            training.data, label_pairs(training.train, training.parser), features
        )
        method = cls.from_table(table, training.classifier or DEFAULT_CLASSIFIER, training.seed)
        method.aim_at(training.dev or training.train, training.ratio)
        return method

    @classmethod
    def from_table(cls, table: Table, classifier: str, seed: int = 1) -> Self:
        if table.classes != CANDIDATE_CLASSES or len(set(table.labels)) < len(CANDIDATE_CLASSES):
            raise SentpruneError(
                f"{table.name} does not hold candidates of both classes, Y and N. "
                "Train on pairs or labels in which something is deleted and something kept."
            )
        estimator = make_classifier(classifier, table.cardinalities, seed)
        method = cls(estimator, classifier, table.attributes, 0.0)
        fit_weighted(estimator, table.values, table.labels, table.weights)
        method.parser, method.data = table.parser or DEFAULT_PARSER, table.name
        if table.name == default_table.NAME:
            # That table has three times the natural share of Y, so an even threshold deletes most.
            method.aim_at(load_pairs("sample", "all"), _NEWS_RATIO)
        return method

    def aim_at(self, pairs: Sequence[Pair], ratio: float | None) -> None:
        """Set the threshold so that one run keeps `ratio` of `pairs`, or what their gold does."""
        pairs = [pair for pair in pairs if len(pair.text) <= MAX_SENTENCE_CHARS]
        pairs = pairs[:: 1 + len(pairs) // _MAX_CALIBRATION_SENTENCES]
        if ratio is None:
            wanted = sum(np.mean([size(each) for each in pair.references]) for pair in pairs)
        else:
            wanted = np.float64(ratio * sum(size(pair.text) for pair in pairs))
        parser, texts = load_parser(self.parser), [pair.text for pair in pairs]
        starts = [*map(load_lexicon(parser.language).dateline_end, texts)]
        scored = self._score(parse_lines(parser, texts, starts, self.needs_entities))
        words = [Words(each[0], [(0, start)]) for each, start in zip(scored, starts, strict=True)]
        low, high = -_MAX_MARGIN, _MAX_MARGIN
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            decoders = (
                Decoder(each, _remove(*scores, middle), (), self, guards=True)
                for each, scores in zip(words, scored, strict=True)
                if each
            )
            kept = sum(size(decoder.mender.cut(decoder.best()).text) for decoder in decoders)
            low, high = (low, middle) if kept > wanted else (middle, high)
        self.threshold = (low + high) / 2

    def to_file(self) -> ModelFile:
        settings = {
            "classifier": self.classifier,
            "threshold": self.threshold,
            "features": {attribute.name: attribute.values for attribute in self.attributes},
            "plugins": [a.name for a in self.attributes if get_feature(a.name).is_plugin],
        }
        members = {"estimator.skops": dump_estimator(self.estimator)}
        return ModelFile("subtree", self.parser, self.data, settings, members)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        settings = file.settings
        if absent := sorted(set(settings["plugins"]) - {each.name for each in all_features()}):
            raise SentpruneError(
                f"This model needs the plugin features {', '.join(absent)}. "
                "Name the file that defines them with --plugin."
            )
        attributes = [
            Attribute(name, values and tuple(values))
            for name, values in settings["features"].items()
        ]
        estimator = load_estimator(file.members["estimator.skops"])
        if estimator.n_features_in_ != len(attributes):
            raise ValueError("the classifier was fitted on other features")
        return cls(estimator, settings["classifier"], attributes, float(settings["threshold"]))


def _remove(
    sentence: Sentence, found: Sequence[Candidate], margins: NDArray[np.float64], threshold: float
) -> Choice:
    """Surest first, unless no word would be left. A word scores by its riskiest candidate."""
    words = {token.index for token in sentence if not token.is_punct}
    keep, risks = [True] * len(sentence), [-_MAX_MARGIN] * len(sentence)
    for position in np.argsort(-margins, kind="stable").tolist():
        indices, margin = found[position].indices, float(margins[position])
        if margin > threshold:
            if words.issubset(indices):
                continue
            words.difference_update(indices)
            for index in indices:
                keep[index] = False
        for index in indices:
            if margin > risks[index]:
                risks[index] = margin
    return Choice(np.array(keep, bool), threshold - np.array(risks, float))
