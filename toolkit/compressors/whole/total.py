"""Compressing a text as a whole, and holding it to a total as measured on the final text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.draft import Draft, assemble
from sentprune.compressors.passage import Compression, Passage, Settings
from sentprune.compressors.pipeline import MAX_BATCH_SENTENCES, Pipeline
from sentprune.compressors.whole.need import ByNeed
from sentprune.compressors.whole.query import QueryPipeline, score_sentences
from sentprune.compressors.whole.ranker import Ranker
from sentprune.compressors.whole.relevance import ByRelevance, shortlist
from sentprune.compressors.whole.versions import Plan, room_left
from sentprune.encoder.costs import LANGUAGE
from sentprune.encoder.marks import Grade
from sentprune.errors import warn
from sentprune.text.protected import keep_spans

Render = Callable[[Sequence[Compression]], Sequence[str]]
"""Gives the final texts, with markup and all that is copied, from a compression of each passage."""

_MAX_TRIES = 16
_CLOSE_ENOUGH = 0.98
_QUOTED_CHARS = 60


class Planner(Protocol):
    decoders: Mapping[Draft, Decoder]
    going_last: dict[Draft, str]
    """The sentences whose loss gets a warning, and what each is."""

    def plan(self, room: int) -> Plan:
        """The sentences that stay when their lengths may add up to `room`."""


@dataclass
class WholeText:
    """The passages that share one total, or are ranked against each other for one query."""

    pipeline: Pipeline
    ranker: Ranker
    settings: Settings
    name: str
    passages: Sequence[Passage]
    render: Render

    def __post_init__(self) -> None:
        self._by_passage = [self.pipeline.split(each, self.settings) for each in self.passages]
        self._drafts = [draft for drafts in self._by_passage for draft in drafts]
        self._special_tokens = self.settings.measure("")

    def compress(self) -> list[Compression]:
        """One result for each passage."""
        if self.settings.total or self.settings.ratio:
            return self._within_total()
        pipeline, query = self.pipeline, self.settings.query
        if query and self._drafts:
            scores = score_sentences(self._by_passage, query, self.ranker)
            pipeline = QueryPipeline(
                pipeline,
                query,
                self.ranker,
                relevant=scores.relevant(),
                likeliest=scores.likeliest(),
            )
        return list(pipeline.compress_passages(self.passages, self.settings))

    def _within_total(self) -> list[Compression]:
        results = list(map(assemble, self.passages, self._by_passage))
        whole = self._length(results)
        copied = self._length([Compression(passage.text, "", ()) for passage in self.passages])
        limit = self.settings.total or copied + int((self.settings.ratio or 1) * (whole - copied))
        if whole <= limit:
            return results
        plan: Plan = {}
        if self._drafts:
            planner = self._planner(limit - copied)
            plan = self._fullest_plan(planner, limit, limit - copied)
            results = self._results(planner, plan)
        if (length := self._length(results)) > limit:
            cause = "what must be copied or kept" if plan else "what must be copied"
            warn(f"{self.name} stays at {length}, over the total of {limit}: {cause} fills it.")
        elif not plan:
            warn(f"No sentence of {self.name} fits the total of {limit}, so all of them went.")
        return results

    def _planner(self, room: int) -> Planner:
        keep, query = self.settings.keep, self.settings.query
        pinned: dict[Draft, None] = {}
        for passage, drafts in zip(self.passages, self._by_passage, strict=True):
            kept = keep_spans(keep, passage.text)
            pinned |= dict.fromkeys(draft for draft in drafts if draft.locate(kept))
        if query is None:
            decoders = self._decoders(self.pipeline, self._drafts)
            return ByNeed(self._drafts, decoders, pinned, self._measure)
        scores = score_sentences(self._by_passage, query, self.ranker)
        shares = scores.shares()
        may_stay = shortlist(shares, room, self._measure) | pinned.keys()
        listed = [draft for draft in self._drafts if draft in may_stay]
        pipeline = QueryPipeline(
            self.pipeline,
            query,
            self.ranker,
            relevant={draft.source for draft in listed},
            likeliest=scores.likeliest(),
        )
        return ByRelevance(shares, listed, self._decoders(pipeline, listed), pinned, self._measure)

    def _decoders(self, pipeline: Pipeline, drafts: Sequence[Draft]) -> dict[Draft, Decoder]:
        decoders: dict[Draft, Decoder] = {}
        for start in range(0, len(drafts), MAX_BATCH_SENTENCES):
            parsed = pipeline.parse(drafts[start : start + MAX_BATCH_SENTENCES])
            decoders |= pipeline.score(parsed, self.settings)
        return decoders

    def _fullest_plan(self, planner: Planner, limit: int, room: int) -> Plan:
        """Markup and tokens do not add up over sentences, so the room is searched for."""
        best, best_length = None, -1
        fits, overflows = -1, None
        for _ in range(_MAX_TRIES):
            plan = planner.plan(room)
            length = self._length(self._results(planner, plan))
            if length > limit:
                overflows = room
            else:
                fits = room
                if length > best_length:
                    best, best_length = plan, length
                is_exact = limit - length == room_left(plan, room)
                if is_exact or length >= _CLOSE_ENOUGH * limit:
                    break
            room += limit - length
            if overflows is not None:
                if overflows - fits <= 1:
                    break
                if not fits < room < overflows:
                    room = (fits + overflows) // 2
        return planner.plan(0) if best is None else best

    def _results(self, planner: Planner, plan: Plan) -> list[Compression]:
        results = []
        for passage, drafts in zip(self.passages, self._by_passage, strict=True):
            if drafts and drafts[0] not in plan and any(draft in plan for draft in drafts):
                start = _after_label(drafts[0])
            else:
                start = 0
            done = [self._carried_out(d, planner, plan, max(start, d.start)) for d in drafts]
            results.append(assemble(passage, done))
        return results

    def _carried_out(self, draft: Draft, planner: Planner, plan: Plan, start: int) -> Draft:
        """A copy of the draft as the plan has it."""
        result = Draft(draft.passage, start, draft.end)
        if draft in plan:
            result.warnings += draft.warnings
            if draft in planner.decoders:
                result.apply(planner.decoders[draft], plan[draft].cut, run=1)
            return result
        reason = planner.going_last.get(draft)
        grade = Grade.ESSENTIAL if reason else Grade.CONTENT
        result.drop(grade if self.pipeline.language == LANGUAGE else None)
        if reason:
            result.warnings.append(f"{reason} had to go: {draft.source[:_QUOTED_CHARS]!r}")
        return result

    def _measure(self, sentence: str) -> int:
        """Without what a tokeniser adds once to a whole text."""
        return self.settings.measure(sentence) - self._special_tokens

    def _length(self, results: Sequence[Compression]) -> int:
        return sum(self.settings.measure(text) for text in self.render(results))


def _after_label(draft: Draft) -> int:
    """Where the sentence starts after a label such as "User:", which heads the whole passage."""
    for start, end in draft.locate(draft.passage.pinned):
        rest = draft.source[end:].lstrip()
        if start == 0 and draft.source[:end].endswith(":") and rest:
            return draft.end - len(rest)
    return draft.start
