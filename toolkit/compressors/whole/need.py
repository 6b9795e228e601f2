"""What stays of a text under a total when there is no query to go by."""

import functools
import heapq
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.fitting import Measure
from sentprune.compressors.draft import Draft
from sentprune.compressors.whole.directives import reason_to_go_last, skeleton
from sentprune.compressors.whole.versions import (
    Ladder,
    Plan,
    fill,
    ladder,
    only_version,
    room_left,
    word_grades,
)
from sentprune.encoder.marks import Grade
from sentprune.syntax.sentence import Sentence

_PADDING_VALUE = -1.0
_SLACK = 0.1
"""The share of the room that may stay empty before content is cut to fill it."""
_TERM_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "NUM")
_REPEAT_WEIGHT = 0.25
_OPENING_WEIGHT = 1.5
_SENTENCE_OVERHEAD = 5
"""In words. Without it, "Thanks!" would have the most terms for its length."""


class ByNeed:
    """Padding and detail go first, then statements, then the detail of directives, then those."""

    def __init__(
        self,
        drafts: Sequence[Draft],
        decoders: Mapping[Draft, Decoder],
        pinned: Collection[Draft],
        measure: Measure,
    ) -> None:
        self.decoders = decoders
        self.going_last = {
            draft: reason
            for draft in drafts
            if (
                reason := reason_to_go_last(
                    draft, decoders[draft].words if draft in decoders else None
                )
            )
        }
        self._drafts, self._pinned, self._measure = drafts, pinned, measure
        self._grades = {draft: word_grades(decoder) for draft, decoder in decoders.items()}
        self._anchors = _anchors(drafts, decoders)
        self._ladders: dict[tuple[Draft, Grade, bool], Ladder] = {}

    def plan(self, room: int) -> Plan:
        ladders = {
            draft: self._ladder(
                draft, Grade.PADDING if draft in self.going_last else Grade.DETAIL, padded=True
            )
            for draft in self._drafts
        }
        plan = {draft: versions[0] for draft, versions in ladders.items()}
        if room_left(plan, room) < 0:
            return self._plan_without_some(room)
        fill(plan, ladders, room)
        return plan

    def _plan_without_some(self, room: int) -> Plan:
        ladders = {d: self._ladder(d, self._most_to_lose(d)) for d in self._pinned}
        plan = {draft: versions[0] for draft, versions in ladders.items()}
        free = room_left(plan, room)

        def admit(drafts: Sequence[Draft], most: Grade) -> None:
            left = room_left(plan, room)
            for draft in drafts:
                anchor = None if draft in self.going_last else self._anchors.get(draft)
                if left > 0 and draft not in plan and (anchor is None or anchor in plan):
                    versions = self._ladder(draft, most)
                    if versions[0].length <= left and versions[0].measured_length() <= left:
                        plan[draft], ladders[draft] = versions[0], versions
                        left -= versions[0].length
                        if most > Grade.DETAIL:  # one fuller sentence says more than two bare ones
                            fill(plan, {draft: versions}, room)
                            left = room_left(plan, room)
            fill(plan, ladders, room)

        directives = [draft for draft in self._ranking if draft in self.going_last]
        statements = [draft for draft in self._ranking if draft not in self.going_last]
        admit(directives, Grade.DETAIL)
        # A directive that could never fit is no reason to keep the statements out as well.
        if all(d in plan or self._ladder(d, Grade.DETAIL)[0].length > free for d in directives):
            admit(statements, Grade.DETAIL)
            if room_left(plan, room) > _SLACK * room:
                admit(statements, Grade.CORE)
        return plan

    def _most_to_lose(self, draft: Draft) -> Grade:
        return Grade.DETAIL if draft in self.going_last else Grade.CORE

    def _ladder(self, draft: Draft, most: Grade, *, padded: bool = False) -> Ladder:
        """The versions that lose no word graded above `most`. Padding stays only if `padded`."""
        if draft not in self.decoders:
            return only_version(draft, self._measure)
        if (draft, most, padded) not in self._ladders:
            decoder, grades = self.decoders[draft], self._grades[draft]
            firm = {word for word, grade in enumerate(grades) if grade > most}
            if draft in self.going_last:
                firm |= {w for w in skeleton(decoder.words) if grades[w] > Grade.PADDING}
            values = [
                value if padded or grade > Grade.PADDING else _PADDING_VALUE
                for value, grade in zip(decoder.filling_values, grades, strict=True)
            ]
            self._ladders[draft, most, padded] = ladder(decoder, values, self._measure, firm)
        return self._ladders[draft, most, padded]

    @functools.cached_property
    def _ranking(self) -> list[Draft]:
        """Most needed first: each time, the sentence that adds most to those before it.

        A term counts more the more sentences have it, and less each time that it has been said.
        """
        terms = {draft: self._terms(draft) for draft in self._drafts}
        counts = Counter(term for each in terms.values() for term in each)
        weights = {term: math.log1p(count) for term, count in counts.items()}

        def entry(index: int) -> tuple[float, int]:
            draft = self._drafts[index]
            length = sum(grade > Grade.DETAIL for grade in self._grades.get(draft, ()))
            need = sum(weights[term] for term in terms[draft]) / (length + _SENTENCE_OVERHEAD)
            return -need * (1 if draft.start else _OPENING_WEIGHT), index

        ranked: dict[Draft, None] = {}
        queue = sorted(map(entry, range(len(self._drafts))))
        while queue:
            # Needs only fall, so an entry that is still first when renewed is the best.
            stale = heapq.heappop(queue)
            if (renewed := entry(stale[1])) != stale:
                heapq.heappush(queue, renewed)
                continue
            draft = self._drafts[stale[1]]
            for each in (self._anchors.get(draft, draft), draft):
                if each not in ranked:
                    ranked[each] = None
                    weights.update({term: weights[term] * _REPEAT_WEIGHT for term in terms[each]})
        return list(ranked)

    def _terms(self, draft: Draft) -> list[str]:
        """The distinct lemmas of the content words that are more than detail."""
        if draft not in self.decoders:
            return []
        graded = zip(self.decoders[draft].words, self._grades[draft], strict=True)
        heads = (word.head for word, grade in graded if grade > Grade.DETAIL)
        return sorted({(t.lemma or t.text).lower() for t in heads if t.upos in _TERM_TAGS})


def _anchors(drafts: Sequence[Draft], decoders: Mapping[Draft, Decoder]) -> dict[Draft, Draft]:
    """For a sentence about "she" or "this plan", the last one in its passage that names a subject.

    Without that one, the pronoun would seem to mean whatever happened to stay before it.
    """
    anchors, anchor = {}, None
    for draft in drafts:
        leans = draft in decoders and _refers_back(decoders[draft].words.sentence)
        if leans and anchor and anchor.passage is draft.passage:
            anchors[draft] = anchor
        else:
            anchor = draft
    return anchors


def _refers_back(sentence: Sentence) -> bool:
    return any(
        token.has("PronType", "Dem") or (token.upos == "PRON" and token.has("Person", "3"))
        for subject in sentence.dependents(sentence.root, "nsubj")
        for token in (subject, *sentence.dependents(subject.index, "det", "nmod"))
    )
