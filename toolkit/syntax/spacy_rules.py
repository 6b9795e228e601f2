"""Indexes for spaCy's rule-based components, which give the same results sooner."""

import itertools
from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_KEYS = ("TAG", "LOWER", "DEP")
_ANY = 0
Match = tuple[int, int, int]


def index_rules(nlp: Language) -> None:
    for _, component in nlp.pipeline:
        if isinstance(component, AttributeRuler):
            component.matcher = _IndexedMatcher(component)  # type: ignore[assignment]
        lookups = getattr(component, "lookups", None)
        if lookups is not None and lookups.has_table("lemma_index"):
            # The rule lemmatiser looks each new word up in a list of all known ones.
            index = lookups.get_table("lemma_index")
            for key, lemmas in list(index.items()):
                index[key] = frozenset(lemmas)


class _IndexedMatcher:
    """spaCy's matcher tries every pattern on every token. Most can be looked up instead."""

    def __init__(self, ruler: AttributeRuler) -> None:
        strings = ruler.vocab.strings
        self._others = Matcher(ruler.vocab)
        self._rules: dict[tuple[int, ...], list[int]] = {}
        for number, rule in enumerate(ruler.patterns):
            name = strings.add(str(number))
            for pattern in rule["patterns"]:  # type: ignore[union-attr]
                if keys := _spell_out(pattern):
                    for key in keys:
                        numbers = tuple(strings[value] if value else _ANY for value in key)
                        self._rules.setdefault(numbers, []).append(name)
                else:
                    self._others.add(name, [pattern])  # type: ignore[list-item]

    def __call__(self, doc: Doc, **options: Any) -> list[Match]:
        matches: set[Match] = set(self._others(doc, **options) if len(self._others) else ())
        for index, (tag, lower, dep) in enumerate(doc.to_array(list(_KEYS)).tolist()):
            for key in itertools.product((tag, _ANY), (lower, _ANY), (dep, _ANY)):
                for name in self._rules.get(key, ()):
                    matches.add((name, index, index + 1))
        return list(matches)


def _spell_out(pattern: Any) -> list[tuple[str | None, ...]]:
    """The values of `_KEYS` that a pattern for one token matches; none if it asks for more."""
    if len(pattern) != 1 or not pattern[0].keys() <= set(_KEYS):
        return []
    choices = []
    for wanted in map(pattern[0].get, _KEYS):
        if isinstance(wanted, dict) and wanted.keys() != {"IN"}:
            return []
        choices.append(wanted["IN"] if isinstance(wanted, dict) else [wanted])
    keys = list(itertools.product(*choices))
    return [] if any("" in key for key in keys) else keys
