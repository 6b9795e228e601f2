"""The subtree paper's Algorithm 1: classify every candidate, and remove those classed Y."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sentprune.classifiers.portable import PortableClassifier, export_classifier
from sentprune.compressors.method import Choice, Method, Training
from sentprune.datasets.bundled_tables import DEFAULT_TABLE
from sentprune.datasets.candidate_table import FeatureMatrix, candidate_table
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.graded import candidates_with_spans
from sentprune.datasets.load import label_pairs
from sentprune.datasets.pairs import Pair
from sentprune.datasets.table import CANDIDATE_CLASSES, Attribute, Table
from sentprune.encoder.costs import costs_of
from sentprune.errors import SentpruneError
from sentprune.features.registry import all_features, get_feature
from sentprune.features.sets import COST_FEATURES, EXTENDED_FEATURES, expand
from sentprune.metrics.words import size
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.candidates import Candidate, candidates
from sentprune.syntax.lines import parse_lines
from sentprune.syntax.parser import DEFAULT_PARSER, MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence
from sentprune.text.lexicon import load_lexicon
from sentprune.text.mending import mend

DEFAULT_CLASSIFIER = "gradient-boosting"
_NEWS_RATIO = 2 / 3
_MAX_MARGIN = 12.0
_BISECTIONS = 11
_MAX_CALIBRATION_SENTENCES = 2000
_GROUPS_THAT_READ_ENTITIES = ("ner", "lexical", "semantics")
_PRIORITY_OF_GRADE = np.array([0.02, 0.2, 2.0, 4.0, 4.0])
_ARRAYS, _ESTIMATOR = "classifier.npz", "estimator.skops"

Scored = tuple[Sentence, list[Candidate], NDArray[np.float64]]


@dataclass
class Subtree(Method):
    estimator: Any
    classifier: str
    attributes: Sequence[Attribute]
    threshold: float = 0.0
    """A candidate is classed Y where its margin, the log-odds of Y, is above this."""
    takes_spans: bool = False
    """Whether the cost encoder's phrases are candidates too, as in the table it learnt from."""

    def __post_init__(self) -> None:
        self._features = FeatureMatrix(self.attributes)
        features = [get_feature(attribute.name) for attribute in self.attributes]
        self._reads_costs = any(feature.name in COST_FEATURES for feature in features)
        self.needs_entities = any(
            feature.is_plugin or feature.group in _GROUPS_THAT_READ_ENTITIES for feature in features
        )

    def choose(self, sentences: Sequence[Sentence]) -> list[Choice]:
        choices = [_remove(*each, self.threshold) for each in self._score(sentences)]
        return list(map(_by_grade, sentences, choices)) if self._reads_costs else choices

    def _score(self, sentences: Sequence[Sentence]) -> list[Scored]:
        found = [(candidates_with_spans if self.takes_spans else candidates)(s) for s in sentences]
        flat = [candidate for each in found for candidate in each]
        margins = self._margins(self._features(flat)) if flat else np.zeros(0)
        parts = np.split(margins, np.cumsum([len(each) for each in found]))
        return list(zip(sentences, found, parts, strict=False))

    def _margins(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        if hasattr(self.estimator, "predict_proba"):
            probabilities = self.estimator.predict_proba(values)[:, 1]
            with np.errstate(divide="ignore"):
                scores = np.log(probabilities) - np.log1p(-probabilities)
        else:
            from sentprune.classifiers.base import class_scores

            scores = class_scores(self.estimator, values)[:, 1]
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
        # Compressing needs no scikit-learn, which takes a second to import.
        from sentprune.classifiers.encoding import fit_weighted
        from sentprune.classifiers.registry import make_classifier

        if table.classes != CANDIDATE_CLASSES or len(set(table.labels)) < len(CANDIDATE_CLASSES):
            raise SentpruneError(
                f"{table.name} does not hold candidates of both classes, Y and N. "
                "Train on pairs or labels in which something is deleted and something kept."
            )
        estimator = make_classifier(classifier, table.cardinalities, seed)
        takes_spans = any(row.kind == "span" for row in table.candidates or ())
        method = cls(estimator, classifier, table.attributes, takes_spans=takes_spans)
        fit_weighted(estimator, table.values, table.labels, table.weights)
        method.parser, method.data = table.parser or DEFAULT_PARSER, table.name
        if table.name == DEFAULT_TABLE:
            # That table has three times the natural share of Y, so an even threshold deletes most.
            method.aim_at(load_pairs("sample", "all"), _NEWS_RATIO)
        return method

    def aim_at(self, pairs: Sequence[Pair], ratio: float | None) -> None:
        """Set the threshold at which an unguarded run keeps `ratio`, or as much as the gold."""
        pairs = [pair for pair in pairs if len(pair.text) <= MAX_SENTENCE_CHARS]
        pairs = pairs[:: 1 + len(pairs) // _MAX_CALIBRATION_SENTENCES]
        if ratio is None:
            wanted = sum(np.mean([size(each) for each in pair.references]) for pair in pairs)
        else:
            wanted = np.float64(ratio * sum(size(pair.text) for pair in pairs))
        parser, texts = load_parser(self.parser), [pair.text for pair in pairs]
        starts = [*map(load_lexicon(parser.language).dateline_end, texts)]
        scored = self._score(parse_lines(parser, texts, starts, entities=self.needs_entities))
        low, high = -_MAX_MARGIN, _MAX_MARGIN
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            kept = sum(size(mend(each[0], _remove(*each, middle).keep).text) for each in scored)
            low, high = (low, middle) if kept > wanted else (middle, high)
        self.threshold = (low + high) / 2

    def to_file(self) -> ModelFile:
        settings = {
            "classifier": self.classifier,
            "threshold": self.threshold,
            "spans": self.takes_spans,
            "features": {attribute.name: attribute.values for attribute in self.attributes},
            "plugins": [a.name for a in self.attributes if get_feature(a.name).is_plugin],
        }
        return ModelFile("subtree", self.parser, self.data, settings, _store(self.estimator))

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
        estimator = _restore(file.members)
        if estimator.n_features_in_ != len(attributes):
            raise ValueError("the classifier was fitted on other features")
        threshold, takes_spans = float(settings["threshold"]), bool(settings.get("spans"))
        return cls(estimator, settings["classifier"], attributes, threshold, takes_spans)


def _store(estimator: Any) -> dict[str, bytes]:
    """As plain arrays where the classifier allows, so that loading it needs numpy alone."""
    is_portable = isinstance(estimator, PortableClassifier)
    if portable := estimator if is_portable else export_classifier(estimator):
        return {_ARRAYS: portable.to_bytes()}
    from sentprune.classifiers.persistence import dump_estimator

    return {_ESTIMATOR: dump_estimator(estimator)}


def _restore(members: dict[str, bytes]) -> Any:
    if _ARRAYS in members:
        return PortableClassifier.from_bytes(members[_ARRAYS])
    from sentprune.classifiers.persistence import load_estimator

    return load_estimator(members[_ESTIMATOR])


def _by_grade(sentence: Sentence, choice: Choice) -> Choice:
    """Have a budget take padding first, then detail, then content."""
    if (costs := costs_of(sentence)) is None:
        return choice
    priorities = np.exp(costs.cheapest @ np.log(_PRIORITY_OF_GRADE))
    return replace(choice, priorities=priorities[np.maximum(costs.last_word, 0)])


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
