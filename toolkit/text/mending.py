"""Cutting kept words out of the source, and mending the seams."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sentprune.syntax.sentence import NO_HEAD, Sentence, Span
from sentprune.text.lexicon import load_lexicon
from sentprune.text.punctuation import DASHES, Punctuation
from sentprune.text.words import Words

_SPACE = re.compile(r"\s+")
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:[-'’ ]+[^\W\d_]+)*")


@dataclass(frozen=True)
class Cut:
    text: str
    origins: Sequence[int]
    """For each character, its offset in the sentence."""


def mend(sentence: Sentence, keep: NDArray[np.bool_]) -> Cut:
    """The sentence with only the tokens in `keep`; a word stays if any part of it is kept."""
    words = Words(sentence)
    return Mender(words).cut([i for i, word in enumerate(words) if keep[word.tokens].any()])


class Mender:
    """Cuts one sentence in as many ways as a search needs. Nothing `pinned` is tidied away."""

    def __init__(self, words: Words, pinned: Sequence[Span] = ()) -> None:
        self._words, self._pinned = words, words.touching(pinned)
        self._pinned_marks = {
            token.index
            for start, end in pinned
            for token in words.sentence
            if start < token.end and token.start < end and words.of_token[token.index] is None
        }
        self._sentence = words.sentence
        self._lexicon = load_lexicon(words.sentence.language)

    @cached_property
    def _punctuation(self) -> Punctuation:
        return Punctuation(self._words)

    @property
    def ending(self) -> str:
        """The final stop as every cut ends with it, with any space before it."""
        final, sentence = self._punctuation.final, self._sentence
        return "".join(sentence.text[sentence[i - 1].end : sentence[i].end] for i in final)

    def cut(self, kept: Sequence[int]) -> Cut:
        """The text for the sorted indices of the words to keep."""
        text = self._sentence.text
        if len(kept) == len(self._words):
            return Cut(text, range(len(text)))
        if not kept:
            return Cut("", ())
        kept = self._without_stranded_links(kept)
        lexical = [index for word in kept for index in self._words[word].tokens]
        tokens = sorted([*lexical, *self._marks(lexical)])
        origins = self._origins(tokens)
        characters = [text[origin] if origin >= 0 else " " for origin in origins]
        origins = [origin if origin >= 0 else -origin for origin in origins]
        self._agree_articles(kept, characters, origins)
        for word, original in self._new_openings(kept, tokens):
            self._capitalise(word, original, characters, origins)
        spread = [o for o, piece in zip(origins, characters, strict=True) for _ in piece]
        return Cut("".join(characters), spread)

    def _without_stranded_links(self, kept: Sequence[int]) -> list[int]:
        words = self._words
        present = {index for word in kept for index in words[word].tokens}
        remaining = [
            word
            for word in kept
            if word in self._pinned or not self._is_stranded(word, kept, present)
        ]
        return remaining or list(kept)

    def _is_stranded(self, word: int, kept: Sequence[int], present: Collection[int]) -> bool:
        sentence, link = self._sentence, self._words[word].head
        newly_first = word == kept[0] and word > 0
        if link.relation == "mark":
            return newly_first and link in self._lexicon.complementisers
        if link.deprel != "cc" or len(self._words[word].tokens) > 1:
            return False
        if newly_first or (word == kept[-1] and word < len(self._words) - 1):
            return True
        conjunct = sentence[link.head]
        is_untouched = link.index - 1 in present and link.index + 1 in present
        if is_untouched or conjunct.relation != "conj" or conjunct.head == NO_HEAD:
            return False
        own = sentence.subtrees[conjunct.index]
        earlier = (
            i
            for i in sentence.subtrees[conjunct.head]
            if i < link.index and sentence[i].relation not in ("case", "det", "mark", "aux", "cop")
        )
        return not (
            any(i in present for i in own if i != link.index) and any(i in present for i in earlier)
        )

    def _marks(self, lexical: Sequence[int]) -> set[int]:
        marks = self._punctuation.kept(lexical, self._pinned_marks)
        if self._sentence[lexical[-1]].text.endswith("."):  # "U.S." needs no second stop
            return {m for m in marks if m < lexical[-1] or self._sentence[m].text != "."}
        return marks

    def _origins(self, tokens: Sequence[int]) -> list[int]:
        """Offsets of the characters to copy; a negative one stands for a space put there."""
        sentence = self._sentence
        origins = list(range(sentence[0].start))
        previous = None
        for index in tokens:
            token = sentence[index]
            if previous is not None:
                if token.end <= sentence[previous].end:  # another word of a multi-word token
                    previous = index
                    continue
                origins += self._gap(previous, index)
            origins += range(token.start, token.end)
            previous = index
        last = sentence[len(sentence) - 1]
        if last.text.endswith(".") and sentence.text[origins[-1]] != "." and not last.is_punct:
            origins.append(last.end - 1)  # the dropped abbreviation's stop was the sentence's too
        return [*origins, *range(last.end, len(sentence.text))]

    def _gap(self, left: int, right: int) -> Sequence[int]:
        sentence, words = self._sentence, self._words
        opening, separators = self._punctuation.opening, self._punctuation.separators
        after_left = range(sentence[left].end, sentence[left + 1].start)
        if right == left + 1 or left in opening:
            return after_left
        if words.of_token[right] is None and right not in opening:
            if sentence[right - 1].is_punct and not after_left:
                return ()
            return range(sentence[right - 1].end, sentence[right].start)
        if left in separators and not after_left and words.of_token[left + 1] is not None:
            return () if sentence[left].text in DASHES else [-sentence[left].end]
        spaces = list(_SPACE.finditer(sentence.text, sentence[left].end, sentence[right].start))
        # Keeping a line break stops wrapped lines from growing longer than they were.
        line_break = next((space for space in spaces if "\n" in space.group()), None)
        if line_break:
            return range(*line_break.span())
        return [-(spaces[0].start() if spaces else sentence[left].end)]

    def _agree_articles(
        self, kept: Sequence[int], characters: list[str], origins: list[int]
    ) -> None:
        article, words = self._lexicon.article, self._words
        if article is None:
            return
        for word, following in itertools.pairwise(kept):
            spelling = words.text(word)
            if following == word + 1 or spelling.lower() not in article.forms:
                continue
            if words[word].head.upos != "DET" or word in self._pinned:
                continue
            form = article.form_before(words.text(following))
            position = origins.index(words[word].start)
            ending = form[1:].upper() if self._sentence.text.isupper() else form[1:]
            pieces = [spelling[0] + ending, *[""] * (len(spelling) - 1)]
            if form != spelling.lower():
                characters[position : position + len(spelling)] = pieces

    def _new_openings(
        self, kept: Sequence[int], tokens: Sequence[int]
    ) -> Iterator[tuple[int, int]]:
        """Each word that opens a sentence in another's place, with that other."""
        words, sentence = self._words, self._sentence
        if kept[0]:
            yield kept[0], 0
        for previous, word in itertools.pairwise(kept):
            if word > previous + 1:
                gap = range(words[previous].tokens.stop, words[word].tokens.start)
                marks = [i for i in tokens if i in gap and sentence[i].text in ".!?"]
                later = range(previous + 1, word)
                for mark in marks[-1:]:
                    yield from [(word, w) for w in later if words[w].tokens.start > mark][:1]

    def _capitalise(
        self, first: int, original: int, characters: list[str], origins: list[int]
    ) -> None:
        words = self._words
        spelling, opening = words.text(first), words.text(original)
        # Changing the case of "iPhone" or of an identifier would change the name.
        is_plain = _PLAIN_WORD.fullmatch(spelling) and not spelling[1:2].isupper()
        starts_sentence = opening[:2] != opening[:2].lower() or opening[0].isdigit()
        if starts_sentence and is_plain and not words[first].is_protected:
            position = origins.index(words[first].start)
            characters[position] = characters[position].capitalize()
