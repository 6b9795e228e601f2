import numpy as np
import pytest

from sentprune.datasets.alignment import kept_tokens
from sentprune.syntax.lines import parse_lines
from sentprune.text.lexicon import load_lexicon
from sentprune.text.mending import mend


@pytest.mark.parametrize(
    "marked",
    [
        "Monday, March 3, 2014 - |Acme has bought a mill.",
        "Leeds, England - |Three mills have closed.",
        "|Lee, Chan - Both lawyers - said no.",
        "LEEDS (AP) - |The mill closed.",
        "New Delhi, Aug 4 |A mill closed.",
        "Pune, |In a bid to save money, the mill closed.",
        "WICHITA, Kan. |Two mills closed.",
        "Nov. 8, 2013 - |Ann Lee resigned.",
        "|On April 14, Ann Lee resigned.",
        "|Monday, May 5 Ann Lee will speak.",
        "|ACME, Inc. Europe closed a mill.",
        "|NASA Langley closed.",
    ],
)
def test_a_dateline_is_told_from_the_start_of_a_sentence(marked):
    assert load_lexicon("en").dateline_end(marked.replace("|", "")) == marked.index("|")


def test_each_sentence_of_a_line_gets_the_tree_it_has_alone(parser):
    parts = ["LEEDS - ", "The old mill closed on Friday. ", "Workers wept."]
    (joined,) = parse_lines(parser, ["".join(parts)], [len(parts[0])], entities=False)
    alone = [token for tree in parser.parse(parts, entities=False) for token in tree]
    assert [joined.text[t.start : t.end] for t in joined] == [t.text for t in alone]
    assert joined[joined.root].text == "closed"
    changed = {t.text: t.deprel for t, a in zip(joined, alone, strict=True) if t.deprel != a.deprel}
    assert changed == {"LEEDS": "parataxis", "wept": "parataxis"}


@pytest.mark.parametrize(
    ("text", "wished", "result"),
    [
        ("It closed. Later the men left.", "It closed the men left", "It closed. The men left."),
        ("Lee, who made 'Red Hills', resigned.", "Lee resigned", "Lee resigned."),
        ("She liked the 'best teams' there.", "She liked the teams", "She liked the 'teams'."),
        ("The old workers' hall closed.", "The workers' hall closed", "The workers' hall closed."),
    ],
)
def test_mending_heeds_inner_stops_and_single_quotes(parser, text, wished, result):
    (sentence,) = parse_lines(parser, [text], [0], entities=False)
    assert mend(sentence, np.asarray(kept_tokens(sentence, wished))).text == result


def test_a_dateline_is_not_cut(cli):
    line = "New Delhi, Aug 4 A very old mill closed on Friday after a long strike.\n"
    for words in (4, 7, 9):
        out = cli("compress", "--lines", "--max-words", str(words), stdin=line).out
        assert out.startswith(("A", "New Delhi, Aug 4 A"))
