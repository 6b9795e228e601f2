import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.errors import SentpruneError, SentpruneWarning

SRT = """\
1
00:00:01,000 --> 00:00:03,000
{\\an8}ANNA: The very old bridge,
which is <i>very long</i>,

2
00:00:03,100 --> 00:00:05,100 X1:10 X2:20
fell into the very cold river.

3
00:00:06,000 --> 00:00:08,000
- Was it very loud?
- [very loud crash] Yes, very loud.

4
00:00:09,000 --> 00:00:11,000
♪ a very old song ♪
"""
VTT = """\
WEBVTT - a very old film

STYLE
::cue { color: red }

NOTE a very old note
00:01.000 --> 00:02.000

very old id
00:01.000 --> 00:03.000 align:start line:10%
<v Anna>The very old bridge &amp; the road

00:03.000 --> 00:05.000
<v Anna>are <c.red>very</c> <00:04.000>shut

01:00:05.000 --> 01:00:06.000
<v Ben>and very old</v>
"""


def test_a_sentence_spans_cues_but_not_speakers(passages):
    found = passages(SRT, "srt")
    assert [p.text for p in found[:3]] == [
        "The very old bridge, which is very long, fell into the very cold river.",
        "Was it very loud?",
        "[very loud crash] Yes, very loud.",
    ]
    assert [found[0].text[r.start : r.end] for r in found[0].regions] == [
        "The very old bridge, which is very long,",
        "fell into the very cold river.",
    ]
    assert [p.text for p in passages(VTT, "vtt")] == [
        "The very old bridge & the road are very shut",
        "and very old",
    ]


def test_srt_keeps_timings_speakers_sounds_and_styles(output):
    expected = SRT.replace("very ", "").replace("[loud", "[very loud").replace("♪ a", "♪ a very")
    assert output(SRT, "srt", drop="very") == expected


def test_a_cue_that_fits_one_line_gets_one(output):
    assert "ANNA: The is <i>long</i>,\n" in output(SRT, "srt", drop="very old bridge, which")


def test_vtt_keeps_notes_settings_and_tags(output):
    head, cues = VTT.split("<v Anna>", 1)
    cues = cues.replace("<c.red>very</c> ", "").replace("very ", "")
    assert output(VTT, "vtt", drop="very") == f"{head}<v Anna>{cues}"


@given(st.integers(0, 999), st.floats(0, 1))
def test_no_cue_is_lost_moved_or_emptied(output, seed, share):
    before = pysubs2.SSAFile.from_string(SRT, "srt")
    text = output(SRT, "srt", share=share, seed=seed)
    after = pysubs2.SSAFile.from_string(text, "srt")
    assert [(cue.start, cue.end) for cue in after] == [(cue.start, cue.end) for cue in before]
    assert all(cue.plaintext.strip() for cue in after)
    assert text.count("<i>") == text.count("</i>")
    assert text.count("\n\n") == SRT.count("\n\n")


def test_reading_speed_becomes_a_limit_for_each_cue(passages):
    limits = [[r.max_chars for r in p.regions] for p in passages(SRT, "srt", max_cps=17)]
    # Two seconds give 34 characters, less "ANNA: " in the first cue. The third has 5 in
    # dashes, spaces and its line break, one of which the passage counts between its speakers.
    assert limits[:2] == [[28, 34], [30, None, None]]


def test_unpunctuated_captions_are_cut_into_bounded_passages(passages):
    cue = "00:{0:02}.000 --> 00:{1:02}.000\n \nand then we went down to the river again\n\n"
    text = "WEBVTT\n\n" + "".join(cue.format(second, second + 1) for second in range(59))
    found = passages(text, "vtt")
    assert sum(len(p.regions) for p in found) == 59
    assert max(len(p.text) for p in found) < 500


def test_an_enormous_cue_is_kept_with_a_warning(output):
    text = "1\n00:00:01,000 --> 00:00:02,000\n" + "- very old\n" * 5000
    with pytest.warns(SentpruneWarning, match="line 3: a cue of over 2000"):
        assert output(text, "srt", drop="very") == text


def test_cues_without_blank_lines_between_them_stay_apart(passages):
    assert passages(SRT.replace("\n\n", "\n"), "srt")[0].text == passages(SRT, "srt")[0].text


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Just some prose.\n", {}, "no subtitle timings"),
        ("1\n00:00:01,000 --> soon\nHello\n", {}, "line 2 is not a timing"),
        (SRT, {"max_cps": 0}, "above 0"),
        (SRT, {"max_cps": float("nan")}, "above 0"),
    ],
)
def test_bad_subtitles_are_refused(output, text, options, message):
    with pytest.raises(SentpruneError, match=message):
        output(text, "srt", **options)
