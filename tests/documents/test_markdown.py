import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sentprune.errors import SentpruneWarning

# A second parser, which the product does not use, judges the output.
REFERENCE = MarkdownIt("commonmark").enable(["table", "strikethrough"])

UNTOUCHED = """\
---
title: A very long title
---

# A very long title

Another very long title
=======================

```sh
echo very long
```

    indented very long code

| very long | head |
|---|---|
| a very long cell | b |

<div>
Some very long HTML.
</div>

::: note very long
:::

!!! note "A very long title"
    This is a very long admonition.

*[HTML]: This is a very long abbreviation.

import { A } from "./a very long name"

[ref]: https://example.org "a very long title"
"""


def structure(text):
    blocks = []
    for token in REFERENCE.parse(text):
        targets = [
            child.attrs.get("href") or child.attrs.get("src") or child.content
            for child in token.children or ()
            if child.type in ("link_open", "image", "html_inline")
        ]
        blocks.append((token.type, targets if token.type == "inline" else token.content))
    return blocks


def test_only_paragraphs_are_touched(output):
    text = UNTOUCHED + "\nA very long café shut.\n"
    assert output(text, "markdown", drop="very long") == UNTOUCHED + "\nA café shut.\n"


@pytest.mark.parametrize(
    ("text", "drop", "expected"),
    [
        ("A **very old** bridge fell.", "very", "A **old** bridge fell."),
        ("A **very old** bridge fell.", "old", "A **very** bridge fell."),
        ("A **very old** bridge fell.", "very old", "A **very** bridge fell."),
        ("A ***very* old** ~~stone~~ bridge fell.", "old bridge", "A ***very*** ~~stone~~ fell."),
        ("See [the old map](m.png 'x') of it now", "old now", "See [the old map](m.png 'x') of it"),
        (
            "See ![a map](m.png) <https://a.org> of it now",
            "of it now",
            "See ![a map](m.png) <https://a.org>",
        ),
        ("Run ``a `b` c`` very fast", "very b", "Run ``a `b` c`` fast"),
        ("Press <kbd>any key</kbd> very hard", "any very", "Press <kbd>any key</kbd> hard"),
        (r"It is \*big\*, very old &amp; odd.", "very", r"It is \*big\*, old &amp; odd."),
        (
            "It is very old[^1].\n\n[^1]: A very old note",
            "very",
            "It is old[^1].\n\n[^1]: A old note",
        ),
        ("- [x] A very old task\n  1. a very old job", "very", "- [x] A old task\n  1. a old job"),
        ("> [!NOTE]\n> A very old note", "very", "> [!NOTE]\n> A old note"),
        ("> - the two three\n>   four five six", "two three", "> - the four five\n>   six"),
        ("It is very old.  \nThe very next is.", "very", "It is old.  \nThe next is."),
        ("It is very old.\nThen it fell down.", "very Then", "It is old.\nit fell down."),
        (
            "The boat was raised\nMonday at very great cost.",
            "at very",
            "The boat was raised Monday\ngreat cost.",
        ),
        ("- **Big note:** a Big note of it", "Big note:", "- **Big note:** a note of it"),
        ("In 1999. Then it fell.", "In", r"1999\. Then it fell."),
        ("- See [x] of it now", "See", r"- \[x] of it now"),
        ("Say - it is so.", "Say", r"\- it is so."),
        ("It is {{ a*b*c very }} very old.", "very", "It is {{ a*b*c very }} old."),
        (
            "It is ==very old== and very :old_man: now.",
            "very",
            "It is ==very old== and :old_man: now.",
        ),
        (
            "Run this very old query:\nSELECT very FROM t;",
            "very",
            "Run this old query:\nSELECT very FROM t;",
        ),
    ],
)
def test_markup_survives_a_cut(output, text, drop, expected):
    assert output(text + "\n", "markdown", drop=drop) == expected + "\n"


def test_the_compressor_sees_prose(passages):
    (passage,) = passages("# T\n\nRun `ls -l` on *the\n[old map](m.png)* &amp; go.\n", "markdown")
    assert passage.text == "Run `ls -l` on the old map & go."
    assert [passage.text[slice(*span)] for span in passage.atoms] == ["`ls -l`", "old map"]
    assert [passage.text[slice(*span)] for span in passage.pinned] == ["`ls -l`", "old map"]
    assert passage.where == "input, line 3"


def test_a_cut_that_would_make_new_markup_is_not_made(pieces):
    with pytest.warns(SentpruneWarning, match="line 1 is left as it is"):
        found = pieces("Say ~~~ it now\n", "markdown", drop="Say")
    assert "".join(piece.text for piece in found) == "Say ~~~ it now\n"
    assert next(c.text for piece in found for _, c in piece.compressions) == "Say ~~~ it now"


WORDS = st.sampled_from(
    [
        *["the", "old", "Bridge", "fell.", "é", "1.", "-", "#", ">", "*", "===", "|", "&lt;"],
        *["*a b*", "**a _b c_ d**", "**(a) b,**", "`a b`", "[a b](u)", "![a](i)", "<b>a b</b>"],
        *[r"\*", "~~a b~~", "x_y"],
    ]
)
GAPS = st.sampled_from(
    [" "] * 12 + ["\nthe ", "  \nthe ", "\n\nIt is ", "\n\n> It is ", "\n- It is "]
)


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.tuples(GAPS, WORDS), max_size=25), st.integers(0, 99))
def test_random_cuts_keep_blocks_and_link_targets(output, parts, seed):
    text = "It is the" + "".join(gap + word for gap, word in parts) + "\n"
    with warnings.catch_warnings(action="ignore"):
        shorter = output(text, "markdown", share=0.4, seed=seed)
    assert structure(shorter) == structure(text)
