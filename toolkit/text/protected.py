"""Stretches of text that mean nothing in part, and so are kept whole or dropped whole."""

import re

from sentprune.syntax.sentence import Span

_PROTECTED = re.compile(
    r"""
      (?<!`)`[^`\s][^`]*`(?!`)                              # inline code
    | [$%]?\{\{[^{}]*\}\} | [$%]?\{[^{}]*\} | %\(\w+\)[a-z] # placeholders
    | (?<!\w)%\d*[sd]\b | </?[A-Za-z][^<>]{0,80}>
    | (?<![\w+.-])(?:[a-z][a-z0-9+.-]*://|www\.)            # URLs, less the sentence's own marks
      (?:\([^\s()]*\)|[^\s<>()"“”])*(?:\([^\s()]*\)|[\w/=#&%+~-])
    | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+              # e-mail addresses
    | (?<![\w/.\\])(?:~|\.{1,2}|[A-Za-z]:)?(?:[/\\]+[\w.@+-]*\w)+[/\\]?  # paths
    | (?<![\w-])--?[A-Za-z][\w-]*=[^\s,;]*\w | (?<!\S)--[a-z][\w-]*      # command-line options
    | (?<![\w.])\w[\w.]*\([^\s()]*\)                        # calls
    | (?<!\w)\w*_\w* | (?<!\S)[.@\#]\w+                     # identifiers, dot files, handles
    """,
    re.VERBOSE,
)


def protected_spans(text: str) -> list[Span]:
    """Those that a parser might split. What has no space or edge mark in it is safe already."""
    return [match.span() for match in _PROTECTED.finditer(text)]


def disguise(text: str) -> str:
    """Text of the same length that parses well: a name for each protected span, no shouting."""
    if text.isupper() and len(quiet := text.capitalize()) == len(text) and " " in text:
        text = quiet
    return _PROTECTED.sub(lambda match: "X".ljust(len(match.group()), "x"), text)
