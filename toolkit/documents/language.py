"""Telling, by function words and script, that a text is clearly not in a given language."""

import functools
import re
import unicodedata

import stopwordsiso

# A word of running prose: no part of a path, an address or an identifier.
_WORD = re.compile(r"(?<![^\s(\"“«„¿¡])[^\W\d_]+(?=[,.;:!?)\"”»]*(?:\s|$))")
_MIN_LETTERS = 10
_MIN_DISTINCT_WORDS = 3
_MIN_SHARE = 0.2
_MIN_LEAD = 3


def is_foreign(text: str, language: str) -> bool:
    """True only on clear evidence: short text, names and unlisted languages get the benefit."""
    own = _stop_words(language)
    if not own:
        return False
    if _in_another_script(text, language):
        return True
    words = _WORD.findall(text.lower() if text.isupper() else text)
    # Capitalised words may be names, which belong to no language.
    common = [word for word in words if word.islower()]
    strange = set(common) - own
    for other in stopwordsiso.langs() - {language}:
        theirs = _stop_words(other)
        if len(strange & theirs) < _MIN_DISTINCT_WORDS:
            continue
        against = [word for word in common if word in theirs and word not in own]
        in_favour = sum(word in own and word not in theirs for word in common)
        if (
            sum(word in theirs for word in common) >= _MIN_SHARE * len(words)
            and len(against) >= _MIN_LEAD * in_favour
        ):
            return True
    return False


@functools.cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords(language))


@functools.cache
def _own_scripts(language: str) -> frozenset[str]:
    listed = _scripts("".join(_stop_words(language)))
    return frozenset(script for script in set(listed) if 20 * listed.count(script) > len(listed))


def _in_another_script(text: str, language: str) -> bool:
    own = _own_scripts(language)
    if text.isascii() and "LATIN" in own:
        return False
    scripts = _scripts(text)
    return len(scripts) >= _MIN_LETTERS and 3 * sum(s in own for s in scripts) < len(scripts)


def _scripts(text: str) -> list[str]:
    """For each letter, the first word of its Unicode name: LATIN, CYRILLIC, CJK."""
    plain = unicodedata.normalize("NFKC", text)
    return [unicodedata.name(c, "").partition(" ")[0] for c in plain if c.isalpha()]
