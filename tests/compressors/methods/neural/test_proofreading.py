import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.repair import wanted
from sentprune.compressors.method import Choice
from sentprune.compressors.methods.neural.labels import Labelled, label_pairs
from sentprune.compressors.proofreading.choice import best_proofread
from sentprune.compressors.proofreading.lessons import flawed
from sentprune.compressors.proofreading.reader import load_proofreader
from sentprune.datasets.alignment import kept_tokens
from sentprune.datasets.corpora import load_pairs
from sentprune.encoder.pieces import WORD
from sentprune.metrics.words import word_f1
from sentprune.text.words import Words


def wishing(parser, text, wished, odds=5.0):
    (sentence,) = parser.parse([text])
    keep = np.asarray(kept_tokens(sentence, wished))
    return Decoder(Words(sentence), Choice(keep, np.where(keep, odds, -odds)), True, (), False)


def flaws(parser, text, wished):
    decoder = wishing(parser, text, wished)
    kept = wanted(decoder.values)
    return load_proofreader("en").flaws(decoder.words, decoder.mender.cut(kept))


@pytest.mark.parametrize(
    "broken",
    [
        "The council has closed the bridge after engineers found",
        "The council has the bridge",
        "Has closed the bridge",
        "The council has closed the bridge engineers found cracks",
    ],
)
def test_a_cut_that_shows_scores_above_one_that_does_not(parser, broken):
    text = "The city council has closed the old bridge after engineers found cracks."
    assert max(flaws(parser, text, broken)) > max(
        flaws(parser, text, "The council has closed the bridge")
    )


def test_each_gap_gets_the_score_of_its_own_place(parser):
    text = "“The old mill”  was sold on Friday to a rich farmer"
    adjective, day, noun = flaws(parser, text, "The mill was sold to a")
    assert noun > max(adjective, day, 0)


@example("Go … ”")
@example('a "')
@given(st.text("ab A.,!?\"'“ \u00ad\u0301`", max_size=20))
def test_any_cut_of_any_text_gets_a_score_for_each_gap(parser, text):
    (sentence,) = parser.parse([f"Stop {text} now {text}"])
    words = Words(sentence)
    decoder = Decoder(words, Choice(np.ones(len(sentence), bool), np.ones(len(sentence))), True, ())
    for word in range(len(words)):
        found = load_proofreader("en").flaws(words, decoder.mender.cut([word]))
        assert len(found) == (word > 0) + (word < len(words) - 1)
        assert not np.isnan(found).any()


@pytest.mark.parametrize(
    ("text", "wished", "result"),
    [
        (
            "Acme announced that it has sold a mill.",
            "Acme has sold a mill",
            "Acme has sold a mill.",
        ),
        ("The firm has sold the mill to a rival.", "The firm has sold the mill to a", None),
        ("Police said a man has left the town.", "Police has left the town", None),
        ("The firm has not sold the mill.", "The firm has sold the mill", None),
    ],
)
def test_a_wish_off_the_tree_stands_if_it_is_sound_and_true(parser, text, wished, result):
    decoder = wishing(parser, text, wished, 3.0)
    found = decoder.mender.cut(best_proofread(decoder)).text
    assert found == (result or decoder.mender.cut(decoder.best_on_tree()).text)
    assert (found == f"{wished}.") is bool(result)


def test_a_language_without_a_proofreader_has_none():
    assert load_proofreader("de") is None
    assert load_proofreader("../models/gentle") is None


def test_guards_cost_headline_at_most_a_point_on_dev_data(cli, corpora):
    pairs = load_pairs("google", "dev")
    lines = "".join(f"{pair.text}\n" for pair in pairs)

    def f1(*flags):
        outputs = cli("compress", "--lines", "--model", "headline", *flags, stdin=lines).out
        scored = zip(outputs.splitlines(), pairs, strict=True)
        return np.mean([word_f1(output, pair.references[0]) for output, pair in scored])

    assert f1("--no-guards") - f1() <= 0.01


@pytest.mark.parametrize("seed", range(20))
def test_lessons_mark_exactly_the_words_that_follow_a_cut(seed):
    text = "ant bee cat dog eel fox gnu hen owl pig ."
    source = text.split()
    keep = np.ones(len(text), np.float32)
    (lesson,) = flawed([Labelled(text, keep)], seed)
    found = list(WORD.finditer(lesson.text))
    places = [source.index(word[0]) for word in found]
    assert [bool(lesson.keep[word.start()]) for word in found] == list(np.diff([-1, *places]) > 1)


def test_lessons_leave_no_stray_comma_to_give_a_cut_away():
    lessons = list(flawed(label_pairs(load_pairs("sample", "all")) * 5))
    assert sum(lesson.keep.any() for lesson in lessons) > len(lessons) / 2
    assert not [x.text for x in lessons if x.text[0] == "," or ", ," in x.text or ", ." in x.text]
