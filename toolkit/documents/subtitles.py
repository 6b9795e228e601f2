"""Subtitles: what one speaker says is compressed across cues, and each cue keeps its share."""

import bisect
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from sentprune.compressors.passage import Compression, Passage, Region
from sentprune.documents.block import Block, Locator, read_whole
from sentprune.documents.cues import find_cues
from sentprune.documents.sentences import ends_sentence
from sentprune.documents.turns import Turn, find_turns, shown
from sentprune.documents.wrapping import LINE_END
from sentprune.errors import SentpruneError
from sentprune.syntax.sentence import Span

_MAX_PAUSE_MS = 3000
# Generated captions have no punctuation, and would otherwise be one endless sentence.
_MAX_UNPUNCTUATED_CHARS, _MAX_PASSAGE_CHARS = 400, 4000
_WORD = re.compile(r"\S+")


class _Speech:
    """Consecutive turns that are compressed as one passage."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        self._starts = list(itertools.accumulate((t.prose.length + 1 for t in turns), initial=0))
        self.line, self.start = turns[0].cue.line, turns[0].start
        self.end = max(each.end for turn in turns for each in (turn, *turn.repeats))

    def _placed(self) -> Iterator[tuple[Turn, int]]:
        """Each turn, and its offset in the passage."""
        return zip(self._turns, self._starts, strict=False)

    def passage(self, where: str) -> Passage:
        pinned = [(at + a, at + b) for turn, at in self._placed() for a, b in turn.passage.pinned]
        said = " ".join(turn.passage.text for turn in self._turns)
        return Passage(said, where, atoms=pinned, pinned=pinned, regions=list(self._regions()))

    def _regions(self) -> Iterator[Region]:
        """Each cue with its limit. Each of its speakers and styles keeps a word too."""
        for _, group in itertools.groupby(self._placed(), lambda placed: placed[0].cue.offset):
            placed = list(group)
            spans = [(at, at + turn.prose.length) for turn, at in placed]
            budgets = [turn.budget for turn, _ in placed if turn.budget is not None]
            yield Region(
                spans[0][0], spans[-1][1], sum(budgets) + len(budgets) - 1 if budgets else None
            )
            if len(placed) > 1:
                yield from (Region(*span) for span in spans)
            for turn, at in placed:
                yield from (Region(at + r.start, at + r.end) for r in turn.passage.regions[1:])

    def locator(self, offset: int) -> Locator:
        """For a block that starts at `offset` in the file."""
        return lambda span: [
            (each.start - offset + start, each.start - offset + end)
            for turn, at in self._placed()
            for each in (turn, *turn.repeats)
            for start, end in each.prose.locate((span[0] - at, span[1] - at))
        ]

    def spell(self, compression: Compression) -> list[tuple[Turn, str]] | None:
        """The new source of each turn and repeat; None if one would be left without a word."""
        spelled = []
        for (turn, at), share in zip(self._placed(), self._shares(compression), strict=True):
            if share is None and compression.text:
                return None
            kept = slice(*share or (0, 0))
            text, origins = compression.text[kept], [o - at for o in compression.origins[kept]]
            spelled += [(each, _spell(each, text, origins)) for each in (turn, *turn.repeats)]
        return spelled

    def _shares(self, compression: Compression) -> list[Span | None]:
        """The stretch of the compression that each turn shows. Punctuation goes with its word."""
        shares: list[Span | None] = [None] * len(self._turns)
        for word in _WORD.finditer(compression.text):
            letters = (at for at in range(*word.span()) if compression.text[at].isalnum())
            origin = compression.origins[next(letters, word.start())]
            turn = bisect.bisect_right(self._starts, origin) - 1
            share = shares[turn]
            shares[turn] = (share[0] if share else word.start(), word.end())
        return shares


def read_subtitles(
    file: TextIO, name: str, max_cps: float | None, *, is_vtt: bool
) -> Iterator[Block]:
    if max_cps is not None and not 0 < max_cps < math.inf:
        raise SentpruneError(f"--max-cps is {max_cps:g}. Give a speed above 0, such as 17.")
    text = read_whole(file, name)
    turns = list(find_turns(list(find_cues(text, name, is_vtt=is_vtt)), name, max_cps))
    position = 0
    for speeches in _interleaved(_speeches(turns)):
        yield Block(text[position : speeches[0].start])
        yield (block := _block(text, speeches, name))
        position = speeches[0].start + len(block.source)
    yield Block(text[position:])


def _speeches(turns: Iterable[Turn]) -> Iterator[_Speech]:
    """Runs of turns that a sentence spans, or that share one cue's time."""
    run: list[Turn] = []
    size = unpunctuated = 0
    for turn in turns:
        too_long = size > _MAX_PASSAGE_CHARS or unpunctuated > _MAX_UNPUNCTUATED_CHARS
        if run and (too_long or not _continues(run[-1], turn)):
            yield _Speech(run)
            run, size, unpunctuated = [], 0, 0
        run.append(turn)
        size += turn.prose.length
        unpunctuated = 0 if ". " in turn.passage.text else unpunctuated + turn.prose.length
    if run:
        yield _Speech(run)


def _continues(turn: Turn, following: Turn) -> bool:
    said, next_said = turn.passage.text.strip(), following.passage.text.strip()
    if turn.cue is following.cue and turn.budget is not None and ends_sentence(said):
        return True
    trails_off = said.endswith(("...", "…")) and next_said.lstrip(".… ")[:1].islower()
    is_unfinished = trails_off or not (ends_sentence(said) or said.endswith(tuple("])♪♫#")))
    same_speaker = not following.label and following.voice in ("", turn.voice)
    pause = following.cue.start_ms - turn.cue.end_ms
    return is_unfinished and same_speaker and pause <= _MAX_PAUSE_MS


def _interleaved(speeches: Iterable[_Speech]) -> Iterator[list[_Speech]]:
    """The speeches in groups that share no stretch of the file, as repeats can make them do."""
    group: list[_Speech] = []
    end = 0
    for speech in speeches:
        if group and speech.start >= end:
            yield group
            group = []
        group.append(speech)
        end = max(end, speech.end)
    if group:
        yield group


def _block(text: str, speeches: Sequence[_Speech], name: str) -> Block:
    start, end = speeches[0].start, max(speech.end for speech in speeches)

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        spelled: list[tuple[Turn, str]] = []
        for speech, compression in zip(speeches, compressions, strict=True):
            if (turns := speech.spell(compression)) is None:
                return None
            spelled += turns
        parts, position = [], start
        for turn, source in sorted(spelled, key=lambda pair: pair[0].start):
            parts += [text[position : turn.start], source]
            position = turn.end
        return "".join(parts)

    passages = [speech.passage(f"{name}, line {speech.line}") for speech in speeches]
    return Block(text[start:end], passages, [s.locator(start) for s in speeches], rebuild)


def _spell(turn: Turn, kept: str, origins: Sequence[int]) -> str:
    """A shortened turn goes on one line if that is no wider than the cue was."""
    if kept == turn.passage.text.strip():
        return turn.prose.source
    spelled = turn.prose.spell(kept, origins) or " "  # an empty line would end the cue
    width = max(len(shown(line)) for line in LINE_END.split(turn.cue.text))
    fits = len(shown(turn.label + spelled)) <= width
    return re.sub(r"\s*[\r\n]\s*", " ", spelled) if fits else spelled
