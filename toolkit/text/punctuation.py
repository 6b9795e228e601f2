"""Which punctuation marks still have a job once some words are gone."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sentprune.syntax.sentence import NO_HEAD, Token
from sentprune.text.words import Words

DASHES = ("--", "—", "–")
_CLOSERS = {
    "(": ")",
    "[": "]",
    "{": "}",
    "«": "»",
    '"': '"',
    "'": "'",
    "''": '"',
    "¿": "?",
    "¡": "!",
}
_SEPARATOR_STRENGTH = {",": 1, "-": 2, "--": 2, "–": 2, "—": 2, ":": 3, ";": 4}
_SEPARATOR_STRENGTH |= dict.fromkeys(".!?", 5)  # within a line of several sentences
_STRONG = 3
_STOPS = ".!?…。"
_SET_OFF = ("conj", "appos", "acl", "parataxis", "advcl", "list")


@dataclass(frozen=True)
class _Job:
    """A separator's job: it is needed while both sides keep a token."""

    left: Sequence[int]
    right: Sequence[int]


class Punctuation:
    """Reads a sentence's marks once, and then answers for any choice of words."""

    def __init__(self, words: Words) -> None:
        self._sentence = sentence = words.sentence
        self._lexical = [i for i, word in enumerate(words.of_token) if word is not None]
        marks = [token for token in sentence if words.of_token[token.index] is None]
        self.opening: set[int] = set()
        self._partners = self._pair(marks)
        self.separators: dict[int, list[_Job]] = {}
        self.final: list[int] = []
        """The final stop, which may be several tokens."""
        self._others: list[Token] = []
        self._leading: list[int] = []
        for mark in marks:
            if mark.text not in _STOPS and mark.index in self._partners:
                continue
            if not self._lexical or mark.index < self._lexical[0]:
                self._leading.append(mark.index)
            elif mark.index > self._lexical[-1]:
                self.final.append(mark.index)
            elif mark.text in _SEPARATOR_STRENGTH:
                self.separators[mark.index] = []
            else:
                self._others.append(mark)
        for index in self.separators:
            self.separators[index] = self._jobs(index)

    def kept(self, tokens: Sequence[int], pinned: Collection[int]) -> set[int]:
        """The `pinned` marks, and those that go with the kept, sorted, non-empty `tokens`."""
        present = set(tokens)
        marks = [*self._leading, *self.final]
        for mark, partner in self._partners.items():
            if partner in pinned or self._pair_stays(
                min(mark, partner), max(mark, partner), tokens
            ):
                marks.append(mark)
        for other in self._others:
            before, after = self._neighbours(other.index)
            neighbour = after if other.index in self.opening else before
            is_second_stop = other.text[0] in _STOPS and other.index > tokens[-1] and self.final
            if neighbour in present and not is_second_stop:
                marks.append(other.index)
        by_gap: dict[int, int] = {}
        for index, jobs in self.separators.items():
            gap = bisect_left(tokens, index)
            is_inside = 0 < gap < len(tokens) and not self._frames_nothing(index, tokens)
            if is_inside and self._separator_stays(index, jobs, present):
                by_gap[gap] = max(by_gap.get(gap, index), index, key=self._strength)
        for index in pinned:
            if index in self.separators:
                by_gap.pop(bisect_left(tokens, index), None)
        return {*marks, *pinned, *self._without_lone_commas(list(by_gap.values()), present)}

    def _without_lone_commas(self, separators: list[int], present: Collection[int]) -> list[int]:
        """Between a subject and its verb, commas come in pairs, whatever the tree says of them."""
        sentence = self._sentence
        for subject in (t for t in sentence if t.relation == "nsubj"):
            if len(sentence.dependents(subject.head, "nsubj")) > 1:
                continue
            start = next(
                (i for i in sentence.subtrees[subject.index] if i in present), subject.head
            )
            between = range(start if subject.index not in present else subject.index, subject.head)
            left = [index for index in separators if index in between]
            is_list = any(t.index in present for t in sentence.dependents(subject.index, "conj"))
            written = [index for index in self.separators if index in between]
            if len(left) != 1 or len(written) < 2 or is_list:
                continue
            inside = [i for i in sentence.subtrees[subject.index] if i > left[0] and i in present]
            if inside and subject.index in present and inside[-1] < written[-1]:
                separators.append(written[-1])
            else:
                separators.remove(left[0])
        return separators

    def _frames_nothing(self, index: int, tokens: Sequence[int]) -> bool:
        """Whether this is one of two dashes with no kept word between them."""
        text = self._sentence[index].text
        alike = [i for i in self.separators if text in DASHES and self._sentence[i].text == text]
        return len(alike) == 2 and bisect_left(tokens, alike[0]) == bisect_left(tokens, alike[1])

    def _strength(self, index: int) -> int:
        return _SEPARATOR_STRENGTH[self._sentence[index].text]

    def _pair_stays(self, first: int, last: int, tokens: Sequence[int]) -> bool:
        inside = bisect_left(tokens, last) - bisect_left(tokens, first)
        if first < 0 or last >= len(self._sentence):  # the partner is in another sentence
            at_edge = last < self._lexical[0] or first > self._lexical[-1]
            return inside > 0 or at_edge
        enclosed_all = first < self._lexical[0] and last > self._lexical[-1]
        return inside > 0 and (
            inside < len(tokens) or enclosed_all or self._holds_stop(first, last)
        )

    def _holds_stop(self, first: int, last: int) -> bool:
        return self._sentence[first].text in "¿¡" and last in self.final

    def _separator_stays(self, index: int, jobs: list[_Job], present: Collection[int]) -> bool:
        if not jobs:
            return all(neighbour in present for neighbour in self._neighbours(index))
        return any(
            any(i in present for i in job.left) and any(i in present for i in job.right)
            for job in jobs
        )

    def _neighbours(self, index: int) -> tuple[int, int]:
        position = bisect_left(self._lexical, index)
        return self._lexical[position - 1], self._lexical[position]

    def _pair(self, marks: Sequence[Token]) -> dict[int, int]:
        """Each bracket's or quote's partner; an index past either end where it has none here."""
        partners: dict[int, int] = {}
        stack: list[Token] = []
        for mark in marks:
            awaited = [each for each in stack if _CLOSERS[each.text] == mark.text]
            if mark.text in _CLOSERS and self._opens(mark, bool(awaited)):
                stack.append(mark)
                self.opening.add(mark.index)
            elif awaited:
                stack.remove(awaited[-1])
                partners[mark.index], partners[awaited[-1].index] = awaited[-1].index, mark.index
            elif mark.text in ')]}»"':
                partners[mark.index] = -1
        partners.update({each.index: len(self._sentence) for each in stack})
        return partners

    def _opens(self, mark: Token, is_awaited: bool) -> bool:
        text = self._sentence.text
        spelling = text[mark.start : mark.end]
        if mark.text not in ('"', "'", "''") or spelling in ("``", "`", "„"):
            return True
        if spelling in ("”", "’"):
            return False
        space_before = (
            mark.start == 0 or text[mark.start - 1].isspace() or text[mark.start - 1] in "(["
        )
        space_after = not text[mark.end : mark.end + 1].strip()
        if space_before == space_after:
            return spelling != "''" and not is_awaited
        return space_before

    def _jobs(self, index: int) -> list[_Job]:
        """The phrases that this separator opens or closes, read off the tree."""
        sentence = self._sentence
        left, right = (self._ancestors(i) for i in self._neighbours(index))
        while len(left) > 1 and len(right) > 1 and left[-2] == right[-2]:
            left.pop()
            right.pop()
        joint = left.pop()
        right.pop()
        closed = [i for i in left if sentence.subtrees[i][-1] <= index or i == left[-1]]
        asides = [i for i in closed if self._is_aside(i, index)]
        jobs = [self._job_between(sentence[i].head, i) for i in asides]
        ending, starting = (sentence[side[-1]] if side else None for side in (left, right))
        if starting and starting.index > joint:
            inserted = [i for i in right[:-1] if self._separator_after(i) and i < sentence[i].head]
            if starting.relation == "ccomp" and inserted:  # "says, despite that, it works"
                jobs.append(_Job([joint], self._phrase(inserted[-1])))
            elif not asides or starting.relation in _SET_OFF:
                jobs.append(self._opening_job(joint, starting))
        elif ending and ending.relation in ("amod", "compound", "nummod") and starting:
            jobs.append(_Job(self._phrase(ending.index), self._phrase(starting.index)))
        elif ending and ending.relation not in ("nsubj", "csubj", "aux", "cop", "mark", "cc"):
            if ending.index not in asides:
                rest = [i for i in self._phrase(joint) if i > index]
                jobs.append(_Job(self._phrase(ending.index), rest))
        elif starting and not asides and self._separator_after(starting.index):
            jobs.append(self._job_between(joint, starting.index))
        if any(self._is_second_subject(sentence[i]) for i in right):  # "…, an official said"
            enclosing = (i for i in self.opening if i < index < self._partners[i])
            jobs.append(_Job(range(max(enclosing, default=0), index), right))
        if self._strength(index) > _STRONG or (self._strength(index) == _STRONG and not jobs):
            jobs.append(_Job(self._stretch(index, -1), self._stretch(index, 1)))
        return jobs

    def _is_second_subject(self, token: Token) -> bool:
        return token in self._sentence.dependents(token.head, "nsubj")[1:]

    def _stretch(self, index: int, step: int) -> range:
        """The tokens on one side of a separator, as far as the next that is as strong."""
        end = index + step
        while 0 <= end < len(self._sentence) and not (
            end in self.separators and self._strength(end) >= self._strength(index)
        ):
            end += step
        return range(index + step, end, step)

    def _opening_job(self, joint: int, phrase: Token) -> _Job:
        """The comma of "A, B, and C" goes with the middle of the list."""
        sentence = self._sentence
        middle = [t for t in sentence.dependents(joint, "conj") if t.index < phrase.index]
        if middle and phrase.relation == "conj" and sentence.dependents(phrase.index, "cc"):
            return _Job([token.index for token in middle], self._phrase(phrase.index))
        return self._job_between(joint, phrase.index)

    def _job_between(self, head: int, dependent: int) -> _Job:
        phrase = self._phrase(dependent)
        if dependent > head:
            return _Job([head], phrase)
        return _Job([i for i in self._phrase(head) if phrase and i < phrase[0]], phrase)

    def _is_aside(self, head: int, closing: int) -> bool:
        """Whether a separator like `closing` also opens the phrase, inside its own clause."""
        sentence, phrase = self._sentence, self._phrase(head)
        opener = self._separator_beside(phrase[0], -1) if phrase else None
        if opener is None or sentence[head].relation in ("conj", "nsubj", "amod", "compound"):
            return False
        if sentence[opener].text != sentence[closing].text:
            return False
        parent = sentence[head].head
        return head > parent or any(
            sibling.index < head for sibling in sentence.dependents(parent, "nsubj", "aux")
        )

    def _separator_after(self, head: int) -> bool:
        phrase = self._phrase(head)
        return bool(phrase) and self._separator_beside(phrase[-1], 1) is not None

    def _separator_beside(self, index: int, step: int) -> int | None:
        index += step
        while index in self._partners:
            index += step
        return index if index in self.separators else None

    def _phrase(self, head: int) -> list[int]:
        return [i for i in self._sentence.subtrees[head] if not self._sentence[i].is_punct]

    def _ancestors(self, index: int) -> list[int]:
        """From the token up to the root."""
        path = [index]
        while (head := self._sentence[path[-1]].head) != NO_HEAD:
            path.append(head)
        return path
