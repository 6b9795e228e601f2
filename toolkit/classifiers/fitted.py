"""A fitted classifier with its table's columns and classes: what is saved, and what predicts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sentprune.classifiers.base import Floats, Ints
from sentprune.classifiers.model_text import model_text
from sentprune.datasets.frames import encode
from sentprune.datasets.table import Attribute, CodedValues, Table
from sentprune.errors import SentpruneError, check_version
from sentprune.storage.model_file import ModelFile, reporting_damage

METHOD = "classifier"
VERSION = 1
_ESTIMATOR = "estimator.skops"


@dataclass(frozen=True, eq=False, repr=False)
class FittedClassifier:
    """A classifier that is ready for new rows. `str` of it is its tree or its coefficients.

    Rows are a DataFrame with the columns that it was fitted on, in any order and among any others.
    A value that it has not seen counts as missing.

    Attributes
    ----------
    name
        Such as "j48:confidence=0.1".
    estimator
        The scikit-learn estimator, whose classes are positions in `classes_`.
    attributes
        The columns that it takes, each with its `name` and, if nominal, its `values`.
    target
        The name of the class's column.
    classes_, class_names
        The classes as the data held them, and as text.

    Examples
    --------
    >>> import pandas as pd
    >>> from sentprune.classifiers.registry import make_classifier
    >>> from sentprune.datasets.columns import make_table
    >>> table = make_table(pd.DataFrame({"kg": [0.1, 0.2, 5.0, 6.0], "melon": [0, 0, 1, 1]}))
    >>> tree = make_classifier("j48").fit(table.values, table.labels)
    >>> FittedClassifier.of(tree, table, name="j48").save("fruit.model")
    >>> FittedClassifier.load("fruit.model").predict(pd.DataFrame({"kg": [4.2]})).tolist()
    [1]
    """

    name: str
    estimator: Any
    attributes: tuple[Attribute, ...]
    target: str
    classes_: NDArray[Any]
    class_names: tuple[str, ...]
    data: str = ""

    @classmethod
    def of(cls, estimator: Any, table: Table, *, name: str) -> Self:
        """An estimator that was fitted on the table's `values` and `labels`."""
        classes = _array(table.class_values or table.classes)
        return cls(
            name, estimator, table.attributes, table.target, classes, table.classes, table.name
        )

    def predict(self, rows: Any) -> NDArray[Any]:
        """The class of each row."""
        return self.classes_[self.classify(rows)[0]]

    def predict_proba(self, rows: Any) -> Floats:
        """Rows by `classes_`. A classifier that has no probabilities gives its choice a 1."""
        return self.classify(rows)[1]

    def classify(self, rows: Any) -> tuple[Ints, Floats]:
        """Each row's class as a position in `classes_`, and its probabilities."""
        coded = isinstance(rows, CodedValues) and rows.attributes is not None
        if not coded and not isinstance(rows, pd.DataFrame):
            names = ", ".join(attribute.name for attribute in self.attributes[:10])
            raise SentpruneError(f"Give the rows as a DataFrame, with columns such as {names}.")
        values = np.asarray(encode(rows, self.attributes))
        probabilities = np.zeros((len(values), len(self.classes_)))
        if not len(values):
            return np.empty(0, np.intp), probabilities
        if hasattr(self.estimator, "predict_proba"):
            probabilities[:, self.estimator.classes_] = self.estimator.predict_proba(values)
        else:
            probabilities[np.arange(len(values)), self.estimator.predict(values)] = 1
        return probabilities.argmax(axis=1), probabilities

    @property
    def coef_(self) -> Floats:
        """The coefficients of a linear model, in the data's units."""
        return np.asarray(self.estimator.coef_)

    @property
    def intercept_(self) -> Floats:
        return np.asarray(self.estimator.intercept_)

    @property
    def coef_names_(self) -> list[str]:
        return list(self.estimator.coef_names_)

    def __repr__(self) -> str:
        return (
            f"<{self.name}, fitted to predict {self.target!r} from {len(self.attributes)} columns>"
        )

    def __str__(self) -> str:
        return model_text(self.estimator) or repr(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file for `load` and `sentprune predict`. It holds data and no code."""
        from sentprune.classifiers.persistence import dump_estimator

        plain = (str, int, float, bool)
        classes = self.classes_.tolist()
        settings = {
            "version": VERSION,
            "classifier": self.name,
            "attributes": [vars(attribute) for attribute in self.attributes],
            "target": self.target,
            "classes": classes if all(type(c) in plain for c in classes) else self.class_names,
            "class_names": self.class_names,
        }
        members = {_ESTIMATOR: dump_estimator(self.estimator)}
        ModelFile(METHOD, "", self.data, settings, members).write(Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read what `save` or `bench classifiers --save-best` wrote."""
        from sentprune.classifiers.persistence import load_estimator

        file = ModelFile.read(Path(path))
        if file.method != METHOD:
            raise SentpruneError(
                f"{path} compresses sentences, and is no classifier of tables. "
                "Use it with sentprune compress --model."
            )
        with reporting_damage(Path(path)):
            settings = file.settings
            check_version(path, "classifier", settings["version"], VERSION)
            model = cls(
                str(settings["classifier"]),
                load_estimator(file.members[_ESTIMATOR]),
                tuple(map(Attribute.from_json, settings["attributes"])),
                str(settings["target"]),
                _array(settings["classes"]),
                tuple(settings["class_names"]),
                file.data,
            )
            known = set(model.estimator.classes_.tolist()) <= set(range(len(model.classes_)))
            width = getattr(model.estimator, "n_features_in_", len(model.attributes))
            if not known or width != len(model.attributes):
                raise ValueError("the classifier was fitted on another table")
        return model


def _array(classes: Sequence[Any]) -> NDArray[Any]:
    """Text stays objects, as in a DataFrame's column."""
    return np.array(classes, object if any(isinstance(each, str) for each in classes) else None)
