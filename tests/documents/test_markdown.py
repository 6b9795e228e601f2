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
    text = UNTOUCHED + "\nA very long café.\n"
    assert output(text, "markdown", drop="very long") == UNTOUCHED + "\nA café.\n"


@pytest.mark.parametrize(
    ("text", "drop", "expected"),
    [
        ("A **very old** bridge", "very", "A **old** bridge"),
        ("A **very old** bridge", "old", "A **very** bridge"),
        ("A **very old** bridge", "very old", "A bridge"),
        ("A ***very* old** ~~stone~~ bridge", "very", "A **old** ~~stone~~ bridge"),
        ("See [the old map](m.png 'x') now", "the old now", "See [the old map](m.png 'x')"),
        ("See ![a map](m.png) <https://a.org> now", "now", "See ![a map](m.png) <https://a.org>"),
        ("Run ``a `b` c`` very fast", "very b", "Run ``a `b` c`` fast"),
        ("Press <kbd>any key</kbd> very hard", "any very", "Press <kbd>any key</kbd> hard"),
        (r"\*Big\* very old &amp; 2 \* 3", "very", r"\*Big\* old &amp; 2 \* 3"),
        (
            "It is very old[^1].\n\n[^1]: A very old note",
            "very",
            "It is old[^1].\n\n[^1]: A old note",
        ),
        ("- [x] A very old task\n  1. very old", "very", "- [x] A old task\n  1. old"),
        ("> [!NOTE]\n> A very old note", "very", "> [!NOTE]\n> A old note"),
        ("> - one two three\n>   four five six", "two three", "> - one four five\n>   six"),
        ("A very old line  \nThe very next", "very", "A old line  \nThe next"),
        ("One very old sentence.\nThen a second.", "very Then", "One old sentence.\na second."),
        ("- **Big note:** a Big note", "Big note:", "- **Big note:** a note"),
        ("**Big** - a Big note", "Big", "**Big** - a note"),
        ("**Big** dogs bark", "Big", "dogs bark"),
        ("In 1999. Then", "In", r"1999\. Then"),
        ("See [x](u) now", "See", "[x](u) now"),
        ("- See [x] now", "See", r"- \[x] now"),
        ("Issue # 4", "Issue", r"\# 4"),
        ("It ended.\nSo - it goes", "So", "It ended. - it goes"),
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
        found = pieces("Say ~~~ now\n", "markdown", drop="Say")
    assert "".join(piece.text for piece in found) == "Say ~~~ now\n"
    assert found[0].compressions[0][1].text == "Say ~~~ now"


WORDS = st.sampled_from(
    [
        *["the", "old", "Bridge", "fell.", "é", "1.", "-", "#", ">", "*", "===", "|", "&lt;"],
        *["*a b*", "**a _b c_ d**", "**(a) b,**", "`a b`", "[a b](u)", "![a](i)", "<b>a b</b>"],
        *[r"\*", "~~a b~~", "x_y"],
    ]
)
GAPS = st.sampled_from([" "] * 12 + ["\nthe ", "  \nthe ", "\n\nA ", "\n\n> A ", "\n- A "])


@settings(max_examples=300)
@given(st.lists(st.tuples(GAPS, WORDS), max_size=25), st.integers(0, 99))
def test_random_cuts_keep_blocks_and_link_targets(output, parts, seed):
    text = "A" + "".join(gap + word for gap, word in parts) + "\n"
    with warnings.catch_warnings(action="ignore"):
        shorter = output(text, "markdown", share=0.4, seed=seed)
    assert structure(shorter) == structure(text)
