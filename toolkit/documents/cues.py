"""Finding the cues of a SubRip or WebVTT file, and where their text stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat

from sentprune.errors import SentpruneError, warn

MAX_CUE_CHARS = 2000

_ARROW = "-->"
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@dataclass(frozen=True)
class Cue:
    line: int
    start_ms: int
    end_ms: int
    offset: int
    text: str
    """As the file has it at `offset`, with its tags and line breaks."""


def find_cues(text: str, name: str, input_format: str) -> Iterator[Cue]:
    """Subtitle libraries rewrite a file as they save it, so they read only the timings here."""
    lines = list(_LINE.finditer(text))
    index, found = 0, False
    while index < len(lines):
        line = lines[index][0]
        after_blank = not index or not lines[index - 1][0].strip()
        index += 1
        if input_format == "vtt" and after_blank and _COMMENT.match(line):
            while index < len(lines) and lines[index][0].strip():
                index += 1
        elif _is_timing(line):
            first, found = index, True
            start_ms, end_ms = _times(line, f"{name}, line {index}")
            # Generated captions put a line of one space between the timing and the text.
            while index < len(lines) and lines[index][0].strip("\r\n"):
                if any(_starts_cue(lines, index, ahead) for ahead in (0, 1)):
                    break
                if index > first and not lines[index][0].strip():
                    break
                index += 1
            body = "".join(line[0] for line in lines[first:index])
            offset = lines[first - 1].end() + len(body) - len(body.lstrip())
            if len(body) > MAX_CUE_CHARS:
                warn(f"{name}, line {first + 1}: a cue of over {MAX_CUE_CHARS} characters is kept.")
            elif body.strip():
                yield Cue(first + 1, start_ms, end_ms, offset, body.strip())
    if not found and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise SentpruneError(
            f"{name} has no subtitle timings such as 00:00:01,000 --> 00:00:03,500. "
            "Give its real format with --input-format."
        )


def _is_timing(line: str) -> bool:
    before, arrow, _ = line.partition(_ARROW)
    return bool(arrow) and before.strip()[:1].isdigit() and ":" in before


def _starts_cue(lines: list[re.Match[str]], index: int, ahead: int) -> bool:
    """Whether a timing stands `ahead` lines on, after a cue's number if any."""
    numbered = not ahead or lines[index][0].strip().isdigit()
    return numbered and index + ahead < len(lines) and _is_timing(lines[index + ahead][0])


def _times(line: str, where: str) -> tuple[int, int]:
    for reader in (SubripFormat, WebVTTFormat):
        stamps = reader.TIMESTAMP.findall(line)
        if len(stamps) >= 2:
            return reader.timestamp_to_ms(stamps[0]), reader.timestamp_to_ms(stamps[1])
    raise SentpruneError(f"{where} is not a timing. Write it as 00:00:01,000 --> 00:00:03,500.")
