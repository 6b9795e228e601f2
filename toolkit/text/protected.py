"""Stretches of text that a cut must respect: what means nothing in part, and what users keep."""

import re
from collections.abc import Iterable

from sentprune.errors import SentpruneError
from sentprune.syntax.sentence import Span

_MATCH_SECONDS, _CHARS_A_SECOND = 1, 100_000
"""The time that a user's pattern may take over one passage, and more over a very long one."""
_ESCAPE_OR_LITERAL_BRACE = re.compile(r"(\\N\{|\\.)|\{(?!\d*,?\d*\})", re.DOTALL)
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


def check_pattern(pattern: str) -> None:
    """Refuse a pattern to keep that is not a regular expression."""
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise _not_a_pattern(pattern, error) from None


def keep_spans(patterns: Iterable[str], text: str) -> list[Span]:
    """What a user's patterns match in `text`.

    >>> keep_spans([r"\\d+ mg", "daily"], "Take 20 mg daily.")
    [(5, 10), (11, 16)]
    """
    return [span for pattern in patterns for span in _matches(pattern, text)]


def _matches(pattern: str, text: str) -> list[Span]:
    import regex  # unlike `re`, it can be timed out

    # To `re`, "{i}" is plain text; to `regex` it would ask for fuzzy matching.
    exact = _ESCAPE_OR_LITERAL_BRACE.sub(lambda found: found[1] or r"\{", pattern)
    seconds = _MATCH_SECONDS + len(text) / _CHARS_A_SECOND
    try:
        return [match.span() for match in regex.finditer(exact, text, timeout=seconds)]
    except regex.error as error:
        raise _not_a_pattern(pattern, error) from None
    except TimeoutError:
        raise SentpruneError(
            f"The pattern to keep {pattern!r} timed out, since it backtracks too much. "
            "Rewrite it without a repeat inside a repeat, such as (a+)+."
        ) from None


def _not_a_pattern(pattern: str, error: Exception) -> SentpruneError:
    return SentpruneError(
        f"The pattern to keep {pattern!r} is not a regular expression ({error}). "
        "Put a backslash before each special character."
    )
