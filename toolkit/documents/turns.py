"""Splitting subtitle cues into turns: what one speaker says in one cue, without its markup."""

import html
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sentprune.compressors.passage import Passage
from sentprune.documents.cues import Cue
from sentprune.documents.prose import Prose
from sentprune.documents.wrapping import LINE_END
from sentprune.errors import warn

# Rolling captions follow each other at once; a longer gap makes a repeat something said again.
_MAX_ROLLING_GAP_MS = 500

_TAG = r"</?[A-Za-z0-9][^<>\r\n]*>|\{[\\yY][^{}\r\n]*\}"
_STYLE = re.compile(r"(?i)<(/?)(i|b|u|s|c|font)\b")
_RUBY = r"<ruby\b.*?(?:</ruby>|$)"
_RUBY_TEXT = re.compile(r"(?s)<rt\b.*?(?:</rt>|(?=</ruby>)|$)")
_NAME = r"[A-Z][A-Z0-9 .'’#-]{0,30}|[A-Z][\w.'’-]*(?: [A-Z0-9][\w.'’-]*){0,2}"
_LABEL = rf"(?:[-–—](?![-\d])|>>+|(?:&gt;){{2,}}|(?:{_NAME})(?: \([^()\r\n]*\))?:(?=\s|<))"
_SPEAKER = re.compile(rf"(?:(?:{_TAG})* *{_LABEL} *)+")
_VOICE = re.compile(r"<v[ .\t][^<>\r\n]*>")
_MID_LINE_SPEAKER = re.compile(
    r"(?=<v[ .\t])|(?<=</v>)(?!\s*<)|(?<= )(?=>>|&gt;&gt;)|(?<=[.!?] )(?=[-–—] ?[A-Z]|[A-Z]{2,}: )"
)
_SOUND = r"\[[^\[\]]*\]|\([^()a-z]*\)|(?m:(?:^|(?<=>))\([^()]*\))"
# A song may open in one cue and close in a later one.
_LYRIC = r"^[^♪♫#]*(?:[♪♫]|\s\#)(?:<[^<>]*>)*$|[♪♫][^♪♫]*[♪♫]?|\#(?:\s[^#]*\#?|[^#]*\#(?!\w))"
_MARKUP = re.compile(
    rf"(?s)(?P<pinned>{_LYRIC}|{_RUBY}|{_SOUND})|(?P<tag>{_TAG})|(?P<entity>&#?\w+;)"
    r"|(?P<break>[ \t]*[\r\n]\s*)"
)


@dataclass
class Turn:
    cue: Cue
    start: int
    """Where it stands in the file, after the speaker's label."""
    end: int
    prose: Prose
    passage: Passage
    label: str
    voice: str
    budget: int | None = None
    """Its share of the characters that the cue has time for."""
    repeats: list["Turn"] = field(default_factory=list)
    """The turns of later cues that show it again, as rolling captions do."""


def shown(source: str) -> str:
    """What the viewer reads on the line; a line break counts as a space."""
    return LINE_END.sub(" ", html.unescape(re.sub(_TAG, "", _RUBY_TEXT.sub("", source))))


def find_turns(cues: Sequence[Cue], name: str, max_cps: float | None) -> Iterator[Turn]:
    """The turns to compress, in order. Each holds its own repeats."""
    pairs = list(itertools.pairwise(cues))
    rolls = [False, *(_rolls(*pair) for pair in pairs), False]
    grows = [False, *(_grows(*pair) for pair in pairs), False]
    originals: list[Turn] = []
    for index, cue in enumerate(cues):
        turns = _split(cue, by_line=rolls[index] or rolls[index + 1])
        repeated = _overlap(_texts(originals), _texts(turns)) if rolls[index] else 0
        originals = originals[len(originals) - repeated :]
        for original, turn in zip(originals, turns, strict=False):
            original.repeats.append(turn)
        originals += (new := turns[repeated:])
        if grows[index] or grows[index + 1]:
            continue
        if max_cps is not None and new and cue.end_ms <= cue.start_ms:
            warn(f"{name}, line {cue.line}: this cue has no duration, so it is left as it is.")
            continue
        if max_cps is not None and new:
            _share_budget(cue, new, max_cps, has_repeats=repeated > 0)
        yield from new


def _texts(turns: Sequence[Turn]) -> list[str]:
    return [turn.passage.text for turn in turns]


def _lines(cue: Cue) -> list[str]:
    return [line for source in LINE_END.split(cue.text) if (line := shown(source).strip())]


def _overlap(before: Sequence[str], after: Sequence[str]) -> int:
    """The most items at the end of `before` that `after` starts with."""
    sizes = range(min(len(before), len(after)), 0, -1)
    return next((size for size in sizes if before[-size:] == after[:size]), 0)


def _rolls(cue: Cue, following: Cue) -> bool:
    is_close = following.start_ms - cue.end_ms <= _MAX_ROLLING_GAP_MS
    return is_close and _overlap(_lines(cue), _lines(following)) > 0


def _grows(cue: Cue, following: Cue) -> bool:
    """Whether a line is painted on word by word. Such cues are copied, to keep them in step."""
    if following.start_ms - cue.end_ms > _MAX_ROLLING_GAP_MS:
        return False
    return any(
        line.startswith(f"{last} ") for last in _lines(cue)[-1:] for line in _lines(following)
    )


def _split(cue: Cue, *, by_line: bool) -> list[Turn]:
    text, turns = cue.text, []
    starts = {0, len(text), *(found.start() for found in _MID_LINE_SPEAKER.finditer(text))}
    for found in re.finditer(r"[\r\n]\s*", text):
        after_blank = len(LINE_END.findall(found[0])) > 1
        if by_line or after_blank or _SPEAKER.match(text, found.end()):
            starts.add(found.end())
    for start, end in itertools.pairwise(sorted(starts)):
        source = text[start:end].rstrip()
        speaker, voice = _SPEAKER.match(source), _VOICE.search(source)
        label = speaker[0] if speaker else ""
        said = source[len(label) :].lstrip()
        end = cue.offset + start + len(source)
        prose = _prose(said)
        if any(map(str.isalnum, prose.text)):
            voice_tag = voice[0] if voice else ""
            turns.append(
                Turn(cue, end - len(said), end, prose, prose.passage(""), label, voice_tag)
            )
    return turns


def _prose(source: str) -> Prose:
    prose, position = Prose(), 0
    for found in _MARKUP.finditer(source):
        prose.write(source[position : found.start()])
        position = found.end()
        if found["pinned"]:
            prose.write_pinned(shown(found[0]), found[0])
        elif found["entity"]:
            prose.write(html.unescape(found[0]), found[0])
        elif found["break"]:
            prose.line_break(found[0])
        elif not (style := _STYLE.match(found[0])):
            prose.tag(found[0])
        elif style[1]:  # generated captions put every word in a <c> of its own
            prose.close(style[2].lower(), found[0], keeps_a_word=style[2] != "c")
        else:
            prose.open(style[2].lower(), found[0])
    prose.write(source[position:])
    return prose


def _share_budget(cue: Cue, turns: Sequence[Turn], max_cps: float, *, has_repeats: bool) -> None:
    """The characters that a cue has time for, less its labels, are shared by length.

    Lines that an earlier cue showed have been read already, and do not count.
    """
    spoken = sum(turn.prose.length for turn in turns)
    labels = sum(len(shown(turn.label)) + 1 for turn in turns) - 1
    fixed = labels if has_repeats else len(shown(cue.text)) - spoken
    room = max(math.floor(max_cps * (cue.end_ms - cue.start_ms) / 1000) - fixed, 0)
    for turn in turns:
        turn.budget = room * turn.prose.length // spoken
        room, spoken = room - turn.budget, spoken - turn.prose.length
