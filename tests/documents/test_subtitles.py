import pysubs2
import pytest
from hypothesis import given, settings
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
of two very old lines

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
        "very long",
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


@settings(derandomize=True)
@given(st.integers(0, 999), st.floats(0, 1))
def test_no_cue_is_lost_moved_or_emptied(output, seed, share):
    before = pysubs2.SSAFile.from_string(SRT, "srt")
    text = output(SRT, "srt", share=share, seed=seed)
    after = pysubs2.SSAFile.from_string(text, "srt")
    assert [(cue.start, cue.end) for cue in after] == [(cue.start, cue.end) for cue in before]
    assert all(cue.plaintext.strip() for cue in after)
    assert text.count("<i>") == text.count("</i>") == 1
    assert text.count("\n\n") == SRT.count("\n\n")


def test_reading_speed_becomes_a_limit_for_each_cue(passages):
    limits = [[r.max_chars for r in p.regions] for p in passages(SRT, "srt", max_cps=17)]
    # Two seconds give 34 characters, less "ANNA: " in the first cue. The third has 5 in
    # dashes, spaces and its line break, one of which the passage counts between its speakers.
    assert limits[:2] == [[28, None, 34], [30, None, None]]


def test_unpunctuated_captions_are_cut_into_bounded_passages(passages):
    cue = "00:{0:02}.000 --> 00:{1:02}.000\n \nand then we went down to the river {0} times\n\n"
    text = "WEBVTT\n\n" + "".join(cue.format(second, second + 1) for second in range(59))
    found = passages(text, "vtt")
    assert sum(len(p.regions) for p in found) == 59
    assert max(len(p.text) for p in found) < 500


def vtt(*cues):
    timed = (f"00:{at:02}.000 --> 00:{at + 1:02}.000\n{cue}\n\n" for at, cue in enumerate(cues))
    return "WEBVTT\n\n" + "".join(timed)


@pytest.mark.parametrize(
    "cue",
    ["<v Ann>It shut</v> <v.loud Bob>at last", "It shut >> at last", "- It shut. - At last."],
)
def test_a_new_voice_starts_a_sentence_in_mid_line(passages, cue):
    assert [p.text.lower().strip(".") for p in passages(vtt(cue), "vtt")] == ["it shut", "at last"]


def test_ruby_stays_with_its_base(passages, output):
    text = vtt("The old <ruby>mill<rt>old wheel</ruby> shut")
    assert passages(text, "vtt")[0].text == "The old mill shut"
    assert output(text, "vtt", drop="old mill") == text.replace("old <", "<")


@pytest.mark.parametrize(
    "lyric", ["# an old song #", "#an old song#", "♪ an old\nold song", "an old song ♪"]
)
def test_lyrics_are_copied(output, lyric):
    text = vtt(lyric, "My #1 old fan.")
    assert output(text, "vtt", drop="old") == text.replace("old fan", "fan")


def test_a_repeated_line_is_compressed_once(passages, output):
    one, two, three, four = (
        f"the very old {noun} shut." for noun in ("mill", "inn", "road", "pub")
    )
    text = vtt(one, f"{one}\n{two}", f"{one}\n{two}\n{three}", f"{two}\n{three}\n{four}")
    assert [passage.text for passage in passages(text, "vtt")] == [one, two, three, four]
    for seed in range(10):
        lines = output(text, "vtt", share=0.5, seed=seed).splitlines()
        became = set(zip(text.splitlines(), lines, strict=True))
        assert len(became) == len(set(text.splitlines()))
        assert lines != text.splitlines()


def test_captions_that_grow_word_by_word_are_copied(output):
    text = vtt("the old", "the old mill", "the old mill shut", "An old inn opened.")
    assert output(text, "vtt", drop="old") == text.replace("old inn", "inn")


@pytest.mark.parametrize(
    ("timing", "limit"),
    [
        ("99:59:59.000 --> 100:00:05.000", 60),
        ("0:00:20 --> 0:00:22", 20),
        ("00:00:01,5-->00:00:04,00 X1:10", 25),
    ],
)
def test_timings_as_people_write_them(passages, timing, limit):
    (passage,) = passages(f"1\n{timing}\nHello there.\n", "srt", max_cps=10)
    assert passage.regions[0].max_chars == limit


@pytest.mark.parametrize(
    ("input_format", "broken", "line"),
    [
        ("srt", "2\n00:00:03,000 -> 00:00:04,000\n", 6),
        ("srt", "2\n00:00:03,000 --> soon\n", 6),
        ("srt", "2\n", 5),
        ("vtt", "", 5),
        ("vtt", "00:03.000 --> 00:04.000\n\n", 7),
    ],
)
def test_a_cue_that_cannot_be_read_is_named(output, input_format, broken, line):
    text = f"1\n00:00:01.000 --> 00:00:02.000\nThe old mill.\n\n{broken}The old inn.\n"
    with pytest.warns(SentpruneWarning, match=f"line {line} ") as caught:
        assert output(text, input_format, drop="old") == text.replace("old mill", "mill")
    assert len(caught) == 1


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
