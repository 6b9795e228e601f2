"""The word lists behind guards, grammar and mending. A language is one file in languages/."""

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

    def starts_with(self, word: str) -> bool:
        return word.lower() in self._by_first_word

    def has_phrase(self, *words: str) -> bool:
        phrase = tuple(word.lower() for word in words)
        return phrase in self._by_first_word.get(phrase[0], ())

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
    doubting_words: WordList = field(default_factory=WordList)
    """Predicates that do not vouch for the clause under them: "deny", "unlikely"."""
    hedges: WordList = field(default_factory=WordList)
    conditions: WordList = field(default_factory=WordList)
    condition_verbs: WordList = field(default_factory=WordList)
    """Auxiliaries that make a clause a condition by coming first."""
    bounds: WordList = field(default_factory=WordList)
    """What qualifies the number after it: "at least", a sign."""
    bounds_after: WordList = field(default_factory=WordList)
    units: WordList = field(default_factory=WordList)
    complementisers: WordList = field(default_factory=WordList)
    """What may open a reported clause, and goes when that clause stands alone."""
    optional_complementisers: WordList = field(default_factory=WordList)
    reporting_verbs: WordList = field(default_factory=WordList)
    """Verbs after which an optional complementiser may go: "said (that)"."""
    optional_determiners: WordList = field(default_factory=WordList)
    partitives: WordList = field(default_factory=WordList)
    """Heads that may give way to their complement: "a number of seats"."""
    needs_complement: WordList = field(default_factory=WordList)
    """Nouns and adjectives that are incomplete without the phrase after them."""
    needs_modifier: WordList = field(default_factory=WordList)
    """Words that are incomplete without the one before them: "ago"."""
    identifying_adjectives: WordList = field(default_factory=WordList)
    titles: WordList = field(default_factory=WordList)
    """What may stand before a person's name without being part of it."""
    degree_words: WordList = field(default_factory=WordList)
    linking_adverbs: WordList = field(default_factory=WordList)
    """Adverbs that join two clauses as a conjunction would."""
    verb_frames: WordList = field(default_factory=WordList)
    """A verb's lemma and a preposition that it needs, even beside an object: "deprive of"."""
    clause_verbs: WordList = field(default_factory=WordList)
    """Verbs that need a clause beside their object: "urge them to go"."""
    genitives: WordList = field(default_factory=WordList)
    complete_verbs: WordList = field(default_factory=WordList)
    """Verbs that can end a clause, with neither object nor prepositional phrase."""
    binding_prepositions: WordList = field(default_factory=WordList)
    """Prepositions that usually mark an argument, not a circumstance."""
    pairing_words: WordList = field(default_factory=WordList)
    """Words that need both halves of a coordination."""
    incomplete_passives: WordList = field(default_factory=WordList)
    """Verbs whose passive cannot end a clause: "was based"."""
    particles: WordList = field(default_factory=WordList)
    likening_words: WordList = field(default_factory=WordList)
    """Prepositions whose noun is a predicate: "seen as a friend"."""
    prefixes: WordList = field(default_factory=WordList)
    name_links: WordList = field(default_factory=WordList)
    """Prepositions that stand inside names: "Bank of England"."""
    subordinators: WordList = field(default_factory=WordList)
    """Prepositions that may also open a clause."""
    floating_words: WordList = field(default_factory=WordList)
    """What may follow a plural subject: "Ann and Bo each won"."""
    focus_words: WordList = field(default_factory=WordList)
    """Adverbs before a verb that restrict a phrase after it: "only opens on Mondays"."""
    leaning_adverbs: WordList = field(default_factory=WordList)
    """Adverbs that belong to a subordinator after them: "shortly before"."""
    times: WordList = field(default_factory=WordList)
    """Nouns that say when, even with no preposition. The rules on neighbouring words need them."""
    set_phrases: WordList = field(default_factory=WordList)
    correlatives: WordList = field(default_factory=WordList)
    """Two words that work together at a distance. "more" stands for any comparative."""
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
