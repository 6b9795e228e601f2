"""Subtitles: what one speaker says is compressed across cues, and each cue keeps its share."""

import bisect
import html
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TextIO

from sentprune.compressors.passage import Compression, Passage, Region
from sentprune.documents.block import Block, read_whole
from sentprune.documents.cues import Cue, find_cues
from sentprune.documents.layout import ends_sentence
from sentprune.documents.prose import Prose
from sentprune.errors import SentpruneError
from sentprune.syntax.sentence import Span

_MAX_PAUSE_MS = 3000
# Generated captions have no punctuation, and would otherwise be one endless sentence.
_MAX_UNPUNCTUATED_CHARS, _MAX_PASSAGE_CHARS = 400, 4000
_STYLES = ("i", "b", "u", "s", "c", "font", "lang")

_TAG = r"</?[A-Za-z0-9][^<>\n]*>|\{[\\yY][^{}\n]*\}"
_NAME = r"[A-Z][A-Z0-9 .'’#-]{0,30}|[A-Z][\w.'’-]*(?: [A-Z0-9][\w.'’-]*){0,2}"
_LABEL = rf"(?:[-–—](?![-\d])|>>+|&gt;&gt;|(?:{_NAME})(?: \([^()\n]*\))?:(?=\s|<))"
_SOUND = r"\[[^\[\]]*\]|\([^()a-z]*\)|♪[^♪]*♪|[♪♫].*"
_SPEAKER = re.compile(rf"(?:(?:{_TAG})* *{_LABEL} *)+")
_VOICE = re.compile(r"<v[ .][^<>\n]*>")
_MARKUP = re.compile(
    rf"(?P<tag>{_TAG})|(?P<entity>&#?\w+;)|(?P<break>[ \t\r]*\n\s*)"
    rf"|(?P<sound>{_SOUND}|(?m:(?:^|(?<=>))\([^()]*\)))"
)
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class _Turn:
    """What one speaker says in one cue."""

    cue: Cue
    start: int
    end: int
    prose: Prose
    label: str
    voice: str
    budget: int | None = None
    """Its share of the characters that the cue has time for."""


def read_subtitles(
    file: TextIO, name: str, input_format: str, max_cps: float | None
) -> Iterator[Block]:
    if max_cps is not None and not 0 < max_cps < math.inf:
        raise SentpruneError(f"--max-cps is {max_cps:g}. Give a speed above 0, such as 17.")
    text = read_whole(file, name)
    cues = find_cues(text, name, input_format)
    turns = (turn for cue in cues for turn in _with_budgets(cue, _spoken_turns(cue), max_cps))
    position = 0
    for speech in _speeches(turns):
        yield Block(text[position : speech[0].start])
        yield _block(text, speech, f"{name}, line {speech[0].cue.line}")
        position = speech[-1].end
    yield Block(text[position:])


def _spoken_turns(cue: Cue) -> list[_Turn]:
    turns = []
    starts = [0, *(line.end() for line in re.finditer(r"\n", cue.text))]
    changes = [at for at in starts if _SPEAKER.match(cue.text, at) or _VOICE.match(cue.text, at)]
    for start, end in itertools.pairwise(sorted({0, *changes, len(cue.text)})):
        source = cue.text[start:end].rstrip()
        speaker, voice = _SPEAKER.match(source), _VOICE.search(source)
        label = speaker[0] if speaker else ""
        said = source[len(label) :].lstrip()
        end = cue.offset + start + len(source)
        prose = _prose(said)
        if any(map(str.isalnum, prose.text)):
            turns.append(_Turn(cue, end - len(said), end, prose, label, voice[0] if voice else ""))
    return turns


def _prose(source: str) -> Prose:
    prose, position = Prose(), 0
    for found in _MARKUP.finditer(source):
        prose.write(source[position : found.start()])
        position = found.end()
        if found["tag"]:
            prose.tag(found[0], _STYLES)
        elif found["entity"]:
            prose.write(html.unescape(found[0]), found[0])
        elif found["break"]:
            prose.line_break(found[0])
        else:
            prose.write_atom(_shown(found[0]), found[0], pinned=True)
    prose.write(source[position:])
    return prose


def _shown(source: str) -> str:
    """What the viewer reads; a line break counts as a space."""
    return html.unescape(re.sub(_TAG, "", source)).replace("\n", " ")


def _with_budgets(cue: Cue, turns: Sequence[_Turn], max_cps: float | None) -> Iterator[_Turn]:
    """The characters that a cue has time for, less its labels, are shared by length."""
    if max_cps is None:
        yield from turns
        return
    spoken = sum(turn.prose.length for turn in turns)
    fixed = len(_shown(cue.text)) - spoken
    room = max(math.floor(max_cps * (cue.end_ms - cue.start_ms) / 1000) - fixed, 0)
    for turn in turns:
        budget = room * turn.prose.length // spoken
        room, spoken = room - budget, spoken - turn.prose.length
        yield replace(turn, budget=budget)


def _speeches(turns: Iterable[_Turn]) -> Iterator[list[_Turn]]:
    """Runs of turns that a sentence spans, or that share one cue's time."""
    speech: list[_Turn] = []
    size = unpunctuated = 0
    for turn in turns:
        too_long = size > _MAX_PASSAGE_CHARS or unpunctuated > _MAX_UNPUNCTUATED_CHARS
        if speech and (too_long or not _continues(speech[-1], turn)):
            yield speech
            speech, size, unpunctuated = [], 0, 0
        speech.append(turn)
        size += turn.prose.length
        unpunctuated = 0 if ". " in turn.prose.text else unpunctuated + turn.prose.length
    if speech:
        yield speech


def _continues(turn: _Turn, following: _Turn) -> bool:
    said, next_said = turn.prose.text.strip(), following.prose.text.strip()
    if turn.cue is following.cue and turn.budget is not None:
        return ends_sentence(said)
    trails_off = said.endswith(("...", "…")) and next_said.lstrip(".… ")[:1].islower()
    is_unfinished = trails_off or not (ends_sentence(said) or said.endswith(("]", ")", "♪")))
    same_speaker = not following.label and following.voice in ("", turn.voice)
    pause = following.cue.start_ms - turn.cue.end_ms
    return is_unfinished and same_speaker and pause <= _MAX_PAUSE_MS


def _block(text: str, turns: Sequence[_Turn], where: str) -> Block:
    starts = list(itertools.accumulate((turn.prose.length + 1 for turn in turns), initial=0))
    atoms: list[Span] = [
        (offset + start, offset + end)
        for turn, offset in zip(turns, starts, strict=False)
        for start, end in turn.prose.atoms
    ]
    said = " ".join(turn.prose.text for turn in turns)
    passage = Passage(said, where, atoms=atoms, pinned=atoms, regions=list(_regions(turns, starts)))

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        compression = compressions[0]
        parts, position = [], turns[0].start
        for turn, offset, share in zip(turns, starts, _shares(compression, starts), strict=False):
            if share is None:
                return None
            kept = compression.text[slice(*share)]
            origins = [origin - offset for origin in compression.origins[slice(*share)]]
            parts += [text[position : turn.start], _spell(turn, kept, origins)]
            position = turn.end
        return "".join(parts)

    return Block(text[turns[0].start : turns[-1].end], [passage], rebuild)


def _spell(turn: _Turn, kept: str, origins: Sequence[int]) -> str:
    """A shortened turn goes on one line if that is no wider than the cue was."""
    if kept == turn.prose.text.strip():
        return turn.cue.text[turn.start - turn.cue.offset : turn.end - turn.cue.offset]
    spelled = turn.prose.spell(kept, origins)
    width = max(len(_shown(line)) for line in turn.cue.text.split("\n"))
    fits = len(_shown(turn.label + spelled)) <= width
    return re.sub(r"\s*\n\s*", " ", spelled) if fits else spelled


def _regions(turns: Sequence[_Turn], starts: Sequence[int]) -> Iterator[Region]:
    """Each cue with its limit; where it has several speakers, each of them keeps a word too."""
    for _, group in itertools.groupby(range(len(turns)), lambda index: turns[index].cue.offset):
        indices = list(group)
        budgets = [budget for i in indices if (budget := turns[i].budget) is not None]
        limit = sum(budgets) + len(budgets) - 1 if budgets else None
        yield Region(starts[indices[0]], starts[indices[-1] + 1] - 1, limit)
        if len(indices) > 1:
            yield from (Region(starts[i], starts[i + 1] - 1) for i in indices)


def _shares(compression: Compression, starts: Sequence[int]) -> list[Span | None]:
    """The stretch of the compression that each turn shows. Punctuation goes with its word."""
    shares: list[Span | None] = [None] * (len(starts) - 1)
    for word in _WORD.finditer(compression.text):
        letters = (at for at in range(*word.span()) if compression.text[at].isalnum())
        turn = bisect.bisect_right(starts, compression.origins[next(letters, word.start())]) - 1
        share = shares[turn]
        shares[turn] = (share[0] if share else word.start(), word.end())
    return shares
