"""The text that parsers and encoders read: plain quotes and spaces, Treebank splits rejoined."""

import re
import unicodedata
from dataclasses import dataclass

_ODDITY = re.compile(
    r"""
      (?P<open>``[ ]?) | (?P<close>[ ]?''(?!\w))
    | (?P<clitic>(?<=[\w.])[ ](?=(?:n['’]t|['’](?:s|re|ve|ll|m|d))\b(?!['’])))
    | (?P<tight>(?<=\S)[ ](?=[,.;:?!%](?:\s|$)) | (?<=[$£])[ ](?=\d))
    | (?P<space>\s{2,}|[^\S ])
    | (?P<dash>-{3,})
    | (?P<quote>[‘’“”„])
    | (?P<invisible>[\u00ad\u200b\u2060\ufeff])
    | (?P<accent>\w[\u0300-\u036f]+)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FIXED = {"open": '"', "close": '"', "space": " ", "dash": "--"}


@dataclass(frozen=True)
class Normalised:
    text: str
    starts: list[int]
    ends: list[int]
    """Character `k` of `text` stands for `source[starts[k]:ends[k]]`."""

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]


def normalise(source: str) -> Normalised:
    """Spell `source` the way parsers were trained to read it, remembering where each part was.

    >>> normalise("`` We do n't know , '' she said .").text
    '"We don\\'t know," she said.'
    """
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    position, limit = len(source) - len(source.lstrip()), len(source.rstrip())

    def copy(end: int) -> None:
        parts.append(source[position:end])
        starts.extend(range(position, end))
        ends.extend(range(position + 1, end + 1))

    for match in _ODDITY.finditer(source, position, limit):
        copy(match.start())
        found, kind = match.group(), match.lastgroup or ""
        if kind == "quote":
            plain = "'" if found in "‘’" else '"'
        elif kind == "accent":
            plain = unicodedata.normalize("NFC", found)
        else:
            plain = _FIXED.get(kind, "")
        padded = kind in ("open", "close")
        start = match.start() + (padded and found.startswith(" "))
        end = match.end() - (padded and found.endswith(" "))
        parts.append(plain)
        starts.extend([start] * len(plain))
        ends.extend([end] * len(plain))
        position = match.end()
    copy(limit)
    return Normalised("".join(parts), starts, ends)
