"""From labelled candidates to a table of their feature values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sentprune.datasets.labelled import LabelledSet
from sentprune.datasets.table import CANDIDATE_CLASSES, Attribute, CandidateRow, Table
from sentprune.errors import SentpruneError
from sentprune.features.registry import Feature, get_feature
from sentprune.progress import track
from sentprune.syntax.candidates import Candidate

_BOOLEAN_VALUES = ("false", "true")


class FeatureMatrix:
    """Computes attributes as numbers: a nominal value's index, or NaN for one not among them."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        self._features = [get_feature(attribute.name) for attribute in attributes]
        self._codes = [_codes(attribute) for attribute in attributes]

    def __call__(self, candidates: Sequence[Candidate]) -> NDArray[np.float64]:
        matrix = np.empty((len(candidates), len(self._features)))
        for column, (feature, codes) in enumerate(zip(self._features, self._codes, strict=True)):
            matrix[:, column] = _as_numbers(feature, feature.values(candidates), codes)
        return matrix


def _codes(attribute: Attribute) -> dict[str, int]:
    return {value: code for code, value in enumerate(attribute.values or ())}


def _as_numbers(feature: Feature, values: list[Any], codes: dict[str, int]) -> NDArray[np.float64]:
    return np.array(list(map(codes.get, values)) if feature.kind == "nominal" else values, float)


def candidate_table(name: str, labelled: LabelledSet, features: Sequence[str]) -> Table:
    rows = [
        (group, each.id, candidate, label)
        for group, each in enumerate(labelled.sentences)
        for candidate, label in each.labelled_candidates()
    ]
    if not rows:
        raise SentpruneError(f"{name} has no candidates to learn from. Add longer sentences.")
    groups, ids, found, labels = zip(*rows, strict=True)
    attributes, matrix = [], np.empty((len(rows), len(features)))
    for column, feature in enumerate(track([*map(get_feature, features)], "Computing", "features")):
        values = feature.values(found)
        if feature.kind == "nominal":
            attribute = Attribute(feature.name, tuple(sorted(set(values) - {None})) or ("-",))
        else:
            attribute = Attribute(
                feature.name, _BOOLEAN_VALUES if feature.kind == "boolean" else None
            )
        attributes.append(attribute)
        matrix[:, column] = _as_numbers(feature, values, _codes(attribute))
    return Table(
        name,
        tuple(attributes),
        matrix,
        CANDIDATE_CLASSES,
        np.array(labels, np.intp),
        groups=np.array(groups, np.intp),
        candidates=tuple(
            CandidateRow(i, c.kind, c.indices) for i, c in zip(ids, found, strict=True)
        ),
        parser=labelled.parser,
    )
