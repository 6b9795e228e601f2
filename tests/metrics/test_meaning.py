import pytest

from sentprune.encoder.marks import parse_marks
from sentprune.metrics.meaning import losses, rates

RULE = parse_marks(
    "{1 So,} staff {! on {! night} shifts} get an {2 extra} break"
    "{3 , as the {! unpaid} hours are {1 very} long}."
)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (RULE.text, (0, 0, 0, 0)),
        ("Staff on night shifts get a break.", (0, 0, 3, 6)),
        ("Staff on shifts get a break.", (1, 0, 3, 6)),
        ("So, staff get an extra break, as the unpaid hours are very long.", (1, 0, 0, 0)),
        ("Staff on night shifts get a break, as the hours are long.", (1, 0, 3, 1)),
        ("On night shifts get a break.", (0, 1, 3, 6)),
        ("", (1, 1, 3, 6)),
    ],
)
def test_losses_by_worked_example(output, expected):
    lost = losses(RULE, output)
    assert (lost.misleads, lost.cuts_core, lost.spare_cut, lost.content_cut) == expected
    assert (lost.spare, lost.content) == (3, 6)


def test_of_a_repeated_word_the_dearest_counts_as_kept():
    lost = losses(parse_marks("I {1 I} think {1 I} so."), "I think so.")
    assert (lost.cuts_core, lost.spare_cut) == (0, 2)


def test_rates_are_of_sentences_and_of_words():
    found = rates([losses(RULE, RULE.text), losses(RULE, "Staff on shifts get a break.")])
    assert found == {"misleading": 0.5, "core_cut": 0, "found": 0.5, "content_cut": 0.5}
