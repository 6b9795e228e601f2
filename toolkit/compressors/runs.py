"""Compressing a window of passages: split, then parse, choose, fit and mend, run after run."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from sentprune.compressors import cues
from sentprune.compressors.decoding.budgets import Fitter, Measure, share
from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.draft import Draft, assemble
from sentprune.compressors.method import Method
from sentprune.compressors.passage import Compression, Passage, Settings
from sentprune.metrics.words import size
from sentprune.syntax.lines import parse_lines
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, MAX_SENTENCE_TOKENS, Parser
from sentprune.syntax.sentence import Sentence, Span
from sentprune.text.lexicon import load_lexicon
from sentprune.text.mending import Cut
from sentprune.text.protected import disguise, protected_spans
from sentprune.text.words import Words

MAX_POOL_SENTENCES = 400
"""The most sentences that share one ratio, and are held in memory as trees together."""


class Runs:
    def __init__(self, method: Method, parser: Parser, settings: Settings) -> None:
        self._method, self._parser, self._settings = method, parser, settings
        self._lexicon = load_lexicon(parser.language)
        self._ceiling = settings.max_words or settings.max_chars
        self._measure: Measure = settings.length or (
            size if settings.ratio else _count_words if settings.max_words else len
        )

    def __call__(self, passages: Sequence[Passage]) -> list[Compression]:
        by_passage = [self._drafts(passage) for passage in passages]
        for batch in _batches(by_passage):
            self._compress(batch)
        return [assemble(*each) for each in zip(passages, by_passage, strict=True)]

    def _drafts(self, passage: Passage) -> list[Draft]:
        text = passage.text
        if not text.strip():
            return []
        kept = [m.span() for pattern in self._settings.keep for m in re.finditer(pattern, text)]
        if kept:
            passage = replace(passage, pinned=[*passage.pinned, *kept])
        if passage.tree:
            return [Draft(passage, 0, len(text))]
        if passage.one_sentence:
            return [Draft(passage, len(text) - len(text.lstrip()), len(text.rstrip()))]
        atoms = [*passage.atoms, *protected_spans(text)]
        return [Draft(passage, *span) for span in _rejoin(self._parser.split(text), atoms)]

    def _compress(self, drafts: list[Draft]) -> None:
        pools = self._pools(drafts)
        for run in range(1, self._settings.runs + 1):
            parsed = self._parse([draft for draft in drafts if not draft.is_settled], run)
            if not parsed:
                break
            choices = self._method.choose([words.sentence for _, words in parsed])
            decoders = {}
            for (draft, words), choice in zip(parsed, choices, strict=True):
                pinned = draft.locate(draft.passage.pinned)
                decoders[id(draft)] = decoder = Decoder(
                    words, choice, self._settings.guards, pinned, self._method.reads_trees
                )
                cues.keep_regions_filled(draft, decoder)
            cuts = {key: cut for pool in pools for key, cut in self._fit(pool, decoders).items()}
            for (draft, words), choice in zip(parsed, choices, strict=True):
                draft.apply(words.sentence, choice, cuts[id(draft)], run)
            for pool in pools:
                if self._shortfalls(pool) == []:
                    for draft in pool:
                        draft.is_settled = True
        for pool in pools:
            pool[0].warnings += self._shortfalls(pool) or ()

    def _pools(self, drafts: list[Draft]) -> list[list[Draft]]:
        """The groups of sentences that meet a budget together."""
        pools: dict[int, list[Draft]] = {}
        for draft in drafts:
            if self._settings.ratio and not draft.passage.one_sentence:
                key = 0
            else:
                key = id(draft.passage) if cues.has_limits(draft) else id(draft)
            pools.setdefault(key, []).append(draft)
        return list(pools.values())

    def _parse(self, drafts: list[Draft], run: int) -> list[tuple[Draft, Words]]:
        """The drafts that have words to choose from. The others are settled as they are."""
        trees: dict[int, Sentence] = {
            id(draft): draft.passage.tree for draft in drafts if draft.passage.tree and run == 1
        }
        unparsed = [d for d in drafts if id(d) not in trees and len(d.text) <= MAX_SENTENCE_CHARS]
        starts = {id(draft): self._lexicon.dateline_end(draft.text) for draft in unparsed}
        texts = [disguise(draft.text) for draft in unparsed]
        found = parse_lines(self._parser, texts, [*starts.values()], self._method.needs_entities)
        for draft, tree in zip(unparsed, found, strict=True):
            trees[id(draft)] = replace(tree, text=draft.text)
        parsed = []
        for draft in drafts:
            if id(draft) not in trees or len(tree := trees[id(draft)]) > MAX_SENTENCE_TOKENS:
                draft.warnings.append(
                    f"a sentence of over {MAX_SENTENCE_CHARS} characters or {MAX_SENTENCE_TOKENS} "
                    "tokens was left as it is; split it to have it compressed"
                )
            else:
                atoms = [*draft.locate(draft.passage.atoms), (0, starts.get(id(draft), 0))]
                if len(words := Words(tree, atoms)) > 1:
                    parsed.append((draft, words))
                    continue
            draft.is_settled = True
        return parsed

    def _fit(self, pool: list[Draft], decoders: dict[int, Decoder]) -> dict[int, Cut]:
        active = {i: decoders[id(d)] for i, d in enumerate(pool) if id(d) in decoders}
        if not active:
            return {}
        if cues.has_limits(pool[0]):
            cuts = list(cues.fit_to_regions(pool, active).values())
        elif self._settings.ratio:
            fixed = sum(self._measure(d.text) for i, d in enumerate(pool) if i not in active)
            cuts = share(list(active.values()), self._limit(pool) - fixed, self._measure)
        else:
            decoder = active[0]
            cuts = [decoder.mender.cut(self._best(decoder))]
            if self._ceiling and self._measure(cuts[0].text) > self._ceiling:
                cuts = [Fitter(decoder, decoder.values, self._measure).within(self._ceiling)]
        return {id(pool[index]): cut for index, cut in zip(active, cuts, strict=True)}

    def _best(self, decoder: Decoder) -> Sequence[int]:
        if not (self._method.is_proofread and self._settings.guards):
            return decoder.best()
        # Imported here, so that the other methods never pay for onnxruntime.
        from sentprune.compressors.proofreading.choice import best_proofread

        return best_proofread(decoder)

    def _limit(self, pool: list[Draft]) -> int:
        whole = sum(self._measure(draft.source) for draft in pool)
        return self._ceiling or int((self._settings.ratio or 1) * whole + 1e-9)

    def _shortfalls(self, pool: list[Draft]) -> list[str] | None:
        """How the pool misses its budget; None if it has none."""
        if cues.has_limits(pool[0]):
            return cues.overfull_regions(pool)
        if not (self._ceiling or self._settings.ratio):
            return None
        length = sum(self._measure(draft.text) for draft in pool)
        if length <= self._limit(pool):
            return []
        if self._ceiling:
            asked, given = f"the limit of {self._ceiling}", str(length)
        else:
            whole = sum(self._measure(draft.source) for draft in pool)
            asked, given = f"the ratio {self._settings.ratio}", f"{length / whole:.3f}"
        return [f"no grammatical result fits {asked}; this is the shortest, at {given}"]


def _count_words(text: str) -> int:
    return len(text.split())


def _rejoin(sentences: Sequence[Span], atoms: Sequence[Span]) -> list[Span]:
    """Undo any sentence break that falls inside an atom."""
    inside = {position for start, end in atoms for position in range(start + 1, end)}
    joined: list[Span] = []
    for start, end in sentences:
        if joined and start in inside:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _batches(by_passage: Sequence[list[Draft]]) -> list[list[Draft]]:
    """Equal batches of a bounded size; the sentences that share a passage's cues stay together."""
    drafts = list(itertools.chain.from_iterable(by_passage))
    count = -(-len(drafts) // MAX_POOL_SENTENCES)
    batches: list[list[Draft]] = [[]]
    for draft in drafts:
        full = len(batches[-1]) * count >= len(drafts)
        if full and not (draft.passage is batches[-1][-1].passage and cues.has_limits(draft)):
            batches.append([])
        batches[-1].append(draft)
    return batches
