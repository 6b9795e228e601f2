"""Finding the cues of a SubRip or WebVTT file, and where their text stands.

Subtitle libraries rewrite a file as they save it, and keep no offsets, so none is used here.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sentprune.documents.wrapping import LINE
from sentprune.errors import SentpruneError, warn

MAX_CUE_CHARS = 2000

_EXAMPLE = "00:00:01,000 --> 00:00:03,500"
_STAMP = r"(?:(\d{1,9}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3})\d*)?"
_TIMING = re.compile(rf"\s*{_STAMP}\s*-->\s*{_STAMP}(?!\S)")
_LIKE_A_TIMING = re.compile(r"\W*\d+[:.]\d\S*\s*(?:[-–—=]+ ?>|[-–—]+\s*\d+:\d+:\d)")
_VTT_BLOCK = re.compile(r"\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")

_Lines = Sequence[re.Match[str]]


@dataclass(frozen=True)
class Cue:
    line: int
    start_ms: int
    end_ms: int
    offset: int
    text: str
    """As the file has it at `offset`, with its tags and line breaks."""


def find_cues(text: str, name: str, *, is_vtt: bool) -> Iterator[Cue]:
    """The cues that hold text. Whatever cannot be read as one is named in a warning."""
    lines = list(LINE.finditer(text))
    # By WebVTT's rules an arrow makes a timing wherever it stands, even under the word NOTE.
    timings = [
        index
        for index, line in enumerate(lines)
        if _LIKE_A_TIMING.match(line[0]) or (is_vtt and "-->" in line[0])
    ]
    is_readable = any(_TIMING.match(lines[index][0]) for index in timings)
    if not is_readable and text.strip() and not text.lstrip().startswith("WEBVTT"):
        where = f"{name}, line {timings[0] + 1} is not a timing" if timings else None
        raise SentpruneError(
            f"{where or f'{name} has no subtitle timings'} such as {_EXAMPLE}. "
            "Correct it, or give its real format with --input-format."
        )
    for timing, following in itertools.pairwise([-1, *timings, len(lines)]):
        first, stop = timing + 1, following
        if first < stop < len(lines) and _is_identifier(lines, stop - 1, is_vtt=is_vtt):
            stop -= 1
        end = first if timing < 0 else _payload_end(lines, first, stop, is_vtt=is_vtt)
        if timing >= 0 and (cue := _cue(lines, timing, end, name)):
            yield cue
        for index in range(end, stop):
            opens_block = lines[index][0].strip() and (index == end or _is_blank(lines, index - 1))
            if opens_block and not (is_vtt and _VTT_BLOCK.match(lines[index][0])):
                warn(f"{name}, line {index + 1} has no timing above it, so it is left as it is.")


def _is_blank(lines: _Lines, index: int) -> bool:
    return index < 0 or not lines[index][0].strip()


def _is_identifier(lines: _Lines, index: int, *, is_vtt: bool) -> bool:
    """Whether the line above a timing numbers or names its cue."""
    is_number = lines[index][0].strip("\ufeff \t\r\n").isdigit()
    return is_number or (is_vtt and (not index or not lines[index - 1][0].strip("\r\n")))


def _payload_end(lines: _Lines, first: int, stop: int, *, is_vtt: bool) -> int:
    """WebVTT ends a cue at an empty line. SubRip players read on, up to the next cue's number."""
    for index in range(first, stop):
        line = lines[index][0]
        if is_vtt and not line.strip("\r\n"):
            return index
        if not is_vtt and line.strip().isdigit() and _is_blank(lines, index - 1):
            return index
    return stop


def _cue(lines: _Lines, timing: int, end: int, name: str) -> Cue | None:
    body = "".join(line[0] for line in lines[timing + 1 : end])
    stamps = _TIMING.match(lines[timing][0])
    if stamps is None:
        warn(
            f"{name}, line {timing + 1} is not a timing such as {_EXAMPLE}, so its cue is left as "
            "it is."
        )
    elif len(body) > MAX_CUE_CHARS:
        warn(f"{name}, line {timing + 2}: a cue of over {MAX_CUE_CHARS} characters is kept.")
    elif body.strip():
        offset = lines[timing].end() + len(body) - len(body.lstrip())
        start_ms, end_ms = _milliseconds(stamps.groups()[:4]), _milliseconds(stamps.groups()[4:])
        return Cue(timing + 2, start_ms, end_ms, offset, body.strip())
    return None


def _milliseconds(stamp: Sequence[str | None]) -> int:
    hours, minutes, seconds = (int(part or 0) for part in stamp[:3])
    return 1000 * (3600 * hours + 60 * minutes + seconds) + int((stamp[3] or "").ljust(3, "0"))
