"""The methods `mln` and `mln-no-srl`."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np

from sentprune.compressors.methods.margin.method import MarginMethod, Tuning
from sentprune.compressors.methods.margin.problem import Problem
from sentprune.compressors.methods.mln.formulae import SEMANTIC, SYNTACTIC
from sentprune.compressors.methods.mln.logic import Formula
from sentprune.compressors.methods.mln.network import Binding, GroundNetwork
from sentprune.errors import warn
from sentprune.roles.labeller import LANGUAGE
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.sentence import Sentence

_DIGITS = 5


class MarkovLogic(MarginMethod):
    name = "mln"
    max_step = 0.1
    default_formulae: ClassVar[Mapping[str, str]] = SEMANTIC | SYNTACTIC

    def __init__(self, formulae: Mapping[str, str] | None = None) -> None:
        self.formulae = dict(self.default_formulae if formulae is None else formulae)
        self._parsed = {name: Formula.parse(text) for name, text in self.formulae.items()}
        self._numbers: dict[Binding, int] = {}
        self.weights = np.zeros(0)

    def problem(self, sentence: Sentence) -> GroundNetwork:
        return GroundNetwork(sentence, self._parsed, self._numbers.get)

    def prepare(self, sentences: Sequence[Sentence]) -> list[Problem]:
        if sentences[0].language != LANGUAGE and SEMANTIC.keys() & self.formulae.keys():
            warn("The role labeller reads English only, so this model learns without roles.")

        def number_of(binding: Binding) -> int:
            return self._numbers.setdefault(binding, len(self._numbers))

        problems: list[Problem] = [GroundNetwork(s, self._parsed, number_of) for s in sentences]
        self.weights = np.zeros(len(self._numbers))
        return problems

    def weights_by_formula(self) -> dict[str, dict[str, float]]:
        """For each formula, the weight of each binding of its plus variables, highest first."""
        listed: dict[str, dict[str, float]] = {name: {} for name in self.formulae}
        for (name, values), number in sorted(
            self._numbers.items(), key=lambda item: -self.weights[item[1]]
        ):
            if weight := round(float(self.weights[number]), _DIGITS):
                listed[name][values] = weight
        return listed

    def to_file(self) -> ModelFile:
        settings = {
            "formulae": self.formulae,
            "weights": self.weights_by_formula(),
            "tuning": self.tuning_settings(),
        }
        return ModelFile(self.name, self.parser, self.data, settings)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        method = cls(file.settings["formulae"])
        weights = {
            (name, values): weight
            for name, bindings in file.settings["weights"].items()
            for values, weight in bindings.items()
        }
        method._numbers = {binding: number for number, binding in enumerate(weights)}
        method.weights = np.asarray_chkfinite(list(weights.values()), float)
        method.tuning = Tuning(**file.settings["tuning"])
        return method


class MarkovLogicWithoutRoles(MarkovLogic):
    name = "mln-no-srl"
    default_formulae = SYNTACTIC
