"""Finding the markup inside a sentence: code, tags, templates, formulas and citations."""

import re
from collections.abc import Iterable

from sentprune.syntax.sentence import Span

_MAX_NESTING = 6


def _balanced(opening: str, closing: str) -> str:
    """A pattern for a pair of brackets and all that they hold."""
    plain = rf"[^\{opening}\{closing}]++"
    pattern = rf"\{opening}(?:{plain})?\{closing}"
    for _ in range(_MAX_NESTING):
        pattern = rf"\{opening}(?:{plain}|{pattern})*+\{closing}"
    return pattern


_BRACES, _BRACKETS, _PARENTHESES = _balanced("{", "}"), _balanced("[", "]"), _balanced("(", ")")

TAG = re.compile(
    rf"""
      </?[A-Za-z][\w.:-]*+ (?:[\s/] (?:[^<>"'{{}}]++ | "[^"]*" | '[^']*' | {_BRACES})*+ )? >
    | <\|[\w.-]+\|> | <<\/?\w+>> | </?>
    | <!--.{{0,2000}}?--> | \{{%(?:[^%]++|(?<!\{{)%(?!\}}))*+%\}} | \{{\#[^\#]*+\#\}}
    """,
    re.VERBOSE | re.DOTALL,
)
"""Markup that is not read aloud: HTML, XML and JSX tags, comments and template statements."""

# All markup but a bare statement has one of these, and most sentences have none.
_SYMBOL = re.compile(r"[`<>$\\{\[(%&:@=^|*+_~×÷≠≤≥≈]")
_DELIMITED = re.compile(
    rf"""
      (?::[\w:-]+:)? (?<!`) (?: ```.{{1,2000}}?``` | ``(?:(?!'').){{1,500}}?`` | `[^`]+`_{{0,2}} )
    | <(?P<element>code|kbd|samp|tt|var|pre|math|script|style)\b.{{0,2000}}?</(?P=element)>
    | {TAG.pattern} | <[^\s<>]+> | <[%?].{{0,500}}?[%?]>
    | \$\$.{{1,1000}}?\$\$ | \$(?!\s)[^$]{{1,300}}(?<!\s)\$(?!\d)           # TeX formulas
    | \\\(.{{1,1000}}?\\\) | \\\[.{{1,1000}}?\\\]
    | \\[A-Za-z]+\*? (?:{_BRACKETS}|{_BRACES})*                             # TeX commands
    | [$%\#]?{_BRACES} | [$%]{_PARENTHESES}[a-z]? | %%.{{1,500}}?%%         # JSON and placeholders
    | [!^]?{_BRACKETS} (?:{_PARENTHESES}|{_BRACKETS})?                      # links and citations
    | (?<![\w.])[A-Za-z_][\w.]*+{_PARENTHESES}                              # calls
    | (?<![\w$])\$[A-Za-z_]\w* | (?<!\w)%[\d.$]*[sdf]\b | %[A-Z_]+% | &\#?\w+;
    | (?<!\S):[a-z][\w+-]*: | (?<![\w@])@[\w:-]*\w                          # emoji and @keys
    """,
    re.VERBOSE | re.DOTALL,
)
_EMPHASIS = re.compile(
    r"(?<![\w*])(\*{1,3}|_{1,2}|~~|==|\+\+)(?=[^\s*_]).{1,500}?(?<=\S)\1(?![\w*])"
)

STATEMENT = r"""
    (?: (?:SELECT|UPDATE|INSERT|DELETE|WITH|MERGE|GRANT)\b .{0,500}? \b(?:FROM|SET|INTO|AS|TO)\b
      | (?:CREATE|ALTER|DROP|TRUNCATE|COMMENT\ ON) (?:\ [A-Z]+){0,3}?
        \ (?:TABLE|INDEX|VIEW|SCHEMA|DATABASE|FUNCTION|TRIGGER|COLUMN)\b
      | [Ss]elect\ (?:\*|distinct\ |[\w.]+(?:,\ ?[\w.]+)+\ from\ (?!the\ )|\S+\ from\ \S+\ where\ )
      | (?:insert\ into|delete\ from|create\ table)\ (?!the\ |an?\ ) | update\ \S+\ set[ ]
      | (?:def|function|func|fn)\ \w+\( | (?:const|let|var)\ \w+\ ?= | from\ [\w.]+\ import[ ]
      | (?:sudo|echo|printf|curl|wget|grep|chmod|mkdir|rm|kubectl)[ ]
      | (?:git|pip3?|npm|apt|apt-get|docker|cargo|conda|brew)
        \ (?:install|run|build|add|commit|push|pull|clone|checkout|update|exec|reset)\b )
"""
"""The opening of a statement in SQL, a common language or a shell, as a verbose pattern."""

_OPERAND = r"\S*[\w)\]\"'%]"
_BARE = re.compile(
    rf"""
      (?<![\w-]) {STATEMENT} .*? (?:;|(?=[.?!](?:\s|$))|$)
    | (?<!\S) \(?[Aa][.)]\ .{{1,500}}? \ \(?[Bb][.)]\ .*                    # options in one line
    """,
    re.VERBOSE,
)
_EXPRESSION = re.compile(
    rf"(?<!\S){_OPERAND}(?: (?:[-+*/^%<>=|&×÷≤≥≠≈]{{1,3}}|[!:]=) {_OPERAND})*(?=\W*(?:\s|$))"
)
_OPERATOR = re.compile(r"[=^|\\×÷≠]| [+*<>≤≥≈]|[\w)][*+<>]\w|->|&&|\w~\w+~")
# "(p < 0.05)" is an aside like any other.
_STATISTIC = re.compile(r"\(?[\w-]+ ?[=<>≤≥] ?[-−]?[\d.,]+%?\)?")


def find_markup(text: str, *, emphasis: bool = True) -> list[Span]:
    """The stretches of `text` that are not words of its language, in order and apart.

    With `emphasis`, a stretch between Markdown's `*` or `_` counts too.

    >>> text = "Put {name} in <b> tags, so that x = a + b holds."
    >>> [text[start:end] for start, end in find_markup(text)]
    ['{name}', '<b>', 'x = a + b']
    """
    statements = [found.span() for found in _BARE.finditer(text)]
    if not _SYMBOL.search(text):
        return statements
    spans = [found.span() for found in _DELIMITED.finditer(text)]
    masked = _DELIMITED.sub(lambda found: "X" * len(found[0]), text) if spans else text
    spans += (span for span in statements if masked[span[0]] != "X")
    spans += (
        found.span()
        for found in _EXPRESSION.finditer(masked)
        if _OPERATOR.search(found[0]) and not _is_statistic(found)
    )
    if emphasis:
        spans += (found.span() for found in _EMPHASIS.finditer(masked))
    return merge_spans(spans)


def _is_statistic(found: re.Match[str]) -> bool:
    before = found.string[max(found.start() - 200, 0) : found.start() + 1]
    return before.rfind("(") > before.rfind(")") and bool(_STATISTIC.fullmatch(found[0]))


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that overlap joined."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
