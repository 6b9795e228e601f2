"""The word lists behind the guards of logic, and mending. A language is one file in languages/."""

import functools
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sentprune.syntax.sentence import Token

_FOLDER = Path(__file__).parent / "languages"


class WordList:
    """Words and phrases, matched whatever their case."""

    def __init__(self, entries: str = "") -> None:
        phrases = [tuple(entry.split()) for entry in entries.split(",") if entry.strip()]
        self._words = {phrase[0] for phrase in phrases if len(phrase) == 1}
        self._by_first_word: dict[str, list[tuple[str, ...]]] = {}
        for phrase in phrases:
            self._by_first_word.setdefault(phrase[0], []).append(phrase)

    def __contains__(self, token: Token) -> bool:
        return token.text.lower() in self._words or token.lemma.lower() in self._words

    def __bool__(self) -> bool:
        return bool(self._by_first_word)

    def find(self, words: Sequence[str]) -> Iterator[range]:
        """The positions of every entry that occurs among the lower-case `words`."""
        for start, word in enumerate(words):
            for phrase in self._by_first_word.get(word, ()):
                if tuple(words[start : start + len(phrase)]) == phrase:
                    yield range(start, start + len(phrase))


@dataclass(frozen=True)
class Article:
    """An article whose form depends on the next word, like a/an."""

    forms: tuple[str, str]
    second_before: re.Pattern[str]

    def form_before(self, word: str) -> str:
        return self.forms[bool(self.second_before.match(word))]


@dataclass(frozen=True)
class Lexicon:
    negations: WordList = field(default_factory=WordList)
    hedges: WordList = field(default_factory=WordList)
    """Kept like negations, in a language whose costs no encoder has learnt."""
    reporting_verbs: WordList = field(default_factory=WordList)
    """Verbs that vouch for the clause under them, for such a language too."""
    conditions: WordList = field(default_factory=WordList)
    condition_verbs: WordList = field(default_factory=WordList)
    """Auxiliaries that make a clause a condition by coming first."""
    bounds: WordList = field(default_factory=WordList)
    """What qualifies the number after it: "at least", a sign."""
    bounds_after: WordList = field(default_factory=WordList)
    units: WordList = field(default_factory=WordList)
    complementisers: WordList = field(default_factory=WordList)
    """What may open a reported clause, and goes when that clause stands alone."""
    article: Article | None = None
    dateline: re.Pattern[str] | None = None

    def dateline_end(self, text: str) -> int:
        """Where the text begins, after any place and date of a news report."""
        found = self.dateline and self.dateline.match(text)
        return found.end() if found else 0


def has_lexicon(language: str) -> bool:
    return any(path.stem == language for path in _FOLDER.glob("*.toml"))


@functools.cache
def load_lexicon(language: str) -> Lexicon:
    """The lists of `language`; empty ones where it has no file."""
    if not has_lexicon(language):
        return Lexicon()
    content = tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8"))
    rule = content.pop("article", None)
    article = rule and Article(tuple(rule["forms"]), re.compile(rule["second_before"]))
    dateline = content.pop("dateline", None)
    lists = {name: WordList(words) for name, words in content.items()}
    return Lexicon(**lists, article=article, dateline=dateline and re.compile(dateline))
