"""Telling sentences from code and data, by the look of one line or paragraph alone."""

import functools
import re

from sentprune.documents.markup import STATEMENT, TAG, find_markup

_MIN_WORDS = 3
_MIN_WORD_SHARE = 0.4
_MARKUP = "\ufffc"

_CLOSERS = r"""[ "'”’»)\]*_]*(?:\[\^?\w+\])*"""
_SENTENCE_END = re.compile(rf"[.!?…。！？।؟]{_CLOSERS}$")
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|Mt|vs?|e\.g|i\.e)\.$"
)
_INNER_SENTENCE_END = re.compile(r"[a-z]{2} ?[.!?] [A-Z]")
_WORD = re.compile(r"""(?<!\S)[("'“‘«¿¡*_~`]*[^\W\d_]+(?:[-'’/—–]+[^\W_]+)*[^\w\s]*_*(?!\S)""")
_QUOTED = re.compile(r"""(?<!^)(?<!\w)(?:"[^"]*"|'[^']{1,500}'(?!\w))""")
# Words that English can hardly do without, and that programming languages have no use for.
# Code is written in ASCII, so any other letter speaks for prose too.
_GRAMMAR = re.compile(
    r"""(?<![^\s("“*_])(?:the|an|a(?=\ [a-z]{3})|of|that|these|those|this(?=\ \w)|which|who|what|
    i(?=\ [a-z]{3}|['’])|we|you|he|she|it|they|me|us|him|her|them|my|our|your|his|its|their|
    are|was|were|be|been|has|have|had|will|would|can|could|should|must|may|did|does|
    please|very|but|because|about|after|before|than|there|some|every|never|always)
    (?=[\s,!?'’*]|[.:](?:\s|$)|$) | [^\W\d_a-z]""",
    re.VERBOSE | re.IGNORECASE,
)

_TIME = r"\d\d?:\d\d:\d\d"
_LOG = re.compile(
    rf"""
      \W?\d{{4}}[-/.]\d\d[-/.]\d\d(?:[T\]]|\W+\d|\W+[A-Z]{{4}}) | \[[ \d.:/-]{{5,}}\]
    | (?:[^\sa-z]\S*\ +|\S*[^\sa-z]\ +){{0,6}} [^\sa-z]*{_TIME}
    | (?:\S+\ +){{0,2}}
      \W?(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|FATAL|CRITICAL|SEVERE)\b
    | \[(?i:trace|debug|info|notice|warn|warning|error|fatal)\] | [EWI]:\  | [A-Z]/\w+.{{0,10}}:
    | [\w.]*(?:Error|Exception|Warning)(?<!^Warning):\  | Traceback\ \( | [\w./-]+:\d+:
    | Exception\ in\ | Caused\ by: | @@\ -\d | diff\ --git
    """,
    re.VERBOSE,
)
_CODE_OPENING = re.compile(
    rf"""
      {STATEMENT}
    | [\w.$@"'\[\]-]+(?:,\ \w+)* \s* (?:[-+*/|&:?]?=|<-)                    # an assignment
    | (?:SELECT|FROM|WHERE|(?:ORDER|GROUP)\ BY|HAVING|(?:[A-Z]+\ )?JOIN|SET|VALUES|AND|OR|WHEN)
      (?:$|\ (?![A-Z]{(2,)}\ [A-Z]{2}))                                       # a clause of SQL
    | (?:REM|Rem|dnl)\ | '\  | \.[A-Za-z.]{{1,2}}\  | @\w+(?:\(|$) | \$[ ]
    """,
    re.VERBOSE,
)
_KEYWORD = (
    r"(?:import|export|package|using|class|return|raise|throw|assert|if|elif|else|for|while|try"
    r"|except|with|public|private|static|print|puts)\b"
)
# A wrapped sentence can leave a line like these, but no paragraph starts with one.
_LIKELY_CODE = re.compile(
    rf"""
      (?:[a-z_$][\w.$/@-]*|[A-Z]\w*(?:_|[a-z][A-Z])\w*|"[^"]*"|'[^']*'):(?:\s|$)  # a key
    | (?:[a-z]+\ ){{1,2}}[$@%*]?\w+\s*=\s                                   # a declaration
    | {_KEYWORD}.*(?::\ \w+$|"$|\bNone\b) | [a-z].*;$                       # a statement
    | [a-z][\w./-]*(?:\ \S+){{0,2}}\ --?[a-z]                               # a command
    | (?:\d{{4}}-\d\d-\d\d|\d\d:\d\d|\d{{9,}}|\[[a-z][\w./:-]*\]):?\ (?![a-z])  # a stamp
    """,
    re.VERBOSE,
)
_PROSE_OPENING = re.compile(
    rf"""[\w{_MARKUP}("'“‘„«¿¡$£€¥§—–…]|``|\.\.\."""
    rf"""|(?:\*+|~~|==|[-+~&])[\w"“(]|\#\d|\*\*{_MARKUP}|\["""
)
_CODE_SIGN = re.compile(
    r"""
      [{}] | \\(?![^\w\s])(?!$) | \)\s*;\s*\w+\( | \w;\w                    # syntax
    | ^\w{0,2}["']{3} | "{3}[,;)]*$ | \s[|>][-+]?$                          # long strings
    | \s(?:\#|//)\s | /\* | [,;]\s+--\s | (?<!\d)\s%\s                      # comments
    | [^\W\d],[^\s\d"'”’)*_].*,\S | \d,"?[A-Za-z] | \w,"\w | [.!?"],\w      # cells between commas
    | \t | \S\ {3,}\S.*\S\ {3,}\S                                           # columns
    """,
    re.VERBOSE,
)
_STATEMENT_SHAPE = re.compile(rf'^{_KEYWORD}|(?:[;(\[]|",)$')
_INLINE_CODE = re.compile(r"`[^`]*`|\{[^{}]*\}|\$[^$]*\$")
_LINK = re.compile(r"`|!?\[\w")


def ends_sentence(line: str) -> bool:
    tail = TAG.sub("", line[-200:]).rstrip()[-30:]
    return bool(_SENTENCE_END.search(tail)) and not _ABBREVIATION.search(tail)


def has_grammar(text: str) -> bool:
    """Whether `text` has a word that only running prose uses, outside its quoted strings."""
    return bool(_GRAMMAR.search(_QUOTED.sub("", _without_markup(text))))


def reads_as_sentences(text: str, *, stands_alone: bool = False) -> bool:
    """Whether a paragraph is surely prose.

    It must be mostly words, and have two of these: a capital at its start, a stop at its end, and
    function words. One that `stands_alone`, such as a list item, needs only the last.

    >>> reads_as_sentences("Put the answer in <answer> tags.")
    True
    >>> reads_as_sentences("pip install requests numpy", stands_alone=True)
    False
    """
    plain = _without_markup(text)
    words = len(_WORD.findall(plain)) + sum(c >= "\u2e80" and c.isalpha() for c in plain[:100])
    if words < max(_MIN_WORDS, _MIN_WORD_SHARE * len(plain.split())):
        return False
    has_stop = bool(_SENTENCE_END.search(plain[-30:]))
    if has_grammar(text):
        leads_on = plain.rstrip("*_").endswith(":")
        return stands_alone or has_stop or leads_on or bool(_INNER_SENTENCE_END.search(plain))
    return has_stop and not plain[0].islower() and not plain.endswith("...")


def is_log_entry(line: str) -> bool:
    """Whether `line` opens with a time, a level or a place, as logs, compilers and diffs do."""
    return bool(_LOG.match(line[:200]))


def looks_like_code(line: str, *, continues: bool = False) -> bool:
    """Whether `line` can be no part of a paragraph. What is in doubt is left to its context.

    A line that `continues` a wrapped sentence may start in any way.
    """
    plain = _without_markup(line)
    if _CODE_OPENING.match(line) or _CODE_SIGN.search(plain):
        return True
    if " | " in _INLINE_CODE.sub("", line):
        return True
    if continues:
        return False
    if _LIKELY_CODE.match(line) or not _PROSE_OPENING.match(plain):
        return True
    if ends_sentence(plain) or has_grammar(line):
        return False
    is_mostly_markup = _MARKUP in plain and len(_WORD.findall(plain)) < _MIN_WORDS
    return bool(_STATEMENT_SHAPE.search(plain)) or (is_mostly_markup and not _LINK.match(line))


@functools.lru_cache(maxsize=512)
def _without_markup(text: str) -> str:
    """`text` with no tags, and with one placeholder for each other piece of markup."""
    parts, position = [], 0
    for start, end in find_markup(text, emphasis=False):
        parts += [text[position:start], "" if TAG.fullmatch(text, start, end) else _MARKUP]
        position = end
    return ("".join(parts) + text[position:]).strip()
