import re

import numpy as np
import pytest

from sentprune.text.lexicon import load_lexicon
from sentprune.text.mending import mend
from sentprune.text.words import Words


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("However, the bank, which is old, closed on Monday.", "The bank closed."),
        ("However, the bank, which is old, closed on Monday.", "The bank, which is old, closed."),
        ("However, the bank, which is old, closed on Monday.", "However, the bank closed."),
        ('"The bank closed," the owner said.', "The bank closed."),
        ("She called it “a very bad plan” on Monday.", "She called it “a plan”."),
        ("The bank (founded in 1900) closed on Monday!", "The bank closed!"),
        ("The bank—a very old one—closed on Monday.", "The bank closed."),
        ("They sold apples, pears, and plums.", "They sold apples and plums."),
        ("They sold a big, red car.", "They sold a big car."),
        ("They saw an old tree and a red apple.", "They saw a tree and an apple."),
        ("An old union paid a full hour.", "A union paid an hour."),
        ("They moved to the U.S. last year.", "They moved to the U.S."),
        ("They sold cars in the U.S.", "They sold cars."),
        ("On Monday, iPhones sold out.", "iPhones sold out."),
        ("on monday, prices rose", "prices rose"),
        ("However , the bank did n't close on Monday .", "The bank did n't close ."),
        ('"We will close on Monday.', '"We will close.'),
        ("The mayor, Ann Lee, resigned on Monday.", "Ann Lee resigned."),
        ("Ann Lee, a singer and fond of golf, resigned.", "Ann Lee, a singer, resigned."),
        ("He backed it, calling it ''very good'' too.", "He backed it."),
    ],
)
def test_seams_are_mended(keeping, text, mended):
    unmended = {"They saw a tree and an apple.": "They saw an tree and a apple."}
    unmended["A union paid an hour."] = "An union paid a hour."
    words_only = re.sub(r"[^\w\s'.]|\.$", " ", unmended.get(mended, mended))
    assert mend(*keeping(text, words_only)).text == mended


@pytest.mark.parametrize(
    ("text", "kept", "mended"),
    [
        ("They sold apples and pears.", "They sold apples and", "They sold apples."),
        ("They sold apples and pears.", "They sold and pears", "They sold pears."),
        ("Prices rose and shares fell.", "and shares fell", "Shares fell."),
        ("She said that prices rose.", "that prices rose", "Prices rose."),
    ],
)
def test_no_link_is_stranded(keeping, text, kept, mended):
    assert mend(*keeping(text, kept)).text == mended


def test_a_link_between_kept_neighbours_stays_whatever_the_tree(tree):
    rows = """when ADV WRB 5 advmod
        dogs NOUN NNS 3 nsubj
        barked VERB VBD 0 root
        and CCONJ CC 5 cc
        bit VERB VBD 3 conj
        hard ADV RB 5 advmod"""
    sentence = tree("when dogs barked and bit hard", rows)
    assert mend(sentence, np.arange(6) < 5).text == "when dogs barked and bit"


def test_the_comma_before_a_speaker_stays_whatever_the_tree(tree):
    rows = """Storms NOUN NNS 7 nsubj
        hit VERB VBD 1 acl
        Leeds PROPN NNP 2 obj
        today NOUN NN 2 obl
        , PUNCT , 7 punct
        police NOUN NNS 7 nsubj
        said VERB VBD 0 root"""
    sentence = tree("Storms hit Leeds today, police said", rows)
    assert mend(sentence, np.arange(7) != 3).text == "Storms hit Leeds, police said"


def test_articles_go_by_sound():
    article = load_lexicon("en").article
    for form, words in {
        "an": "apple hour honest FBI MP 8-year 11 18th $80 umbrella uninformed X-ray Olympic EU",
        "a": "union user one-off European U.S. UN house 100 110 NATO tree Ukrainian",
    }.items():
        assert [word for word in words.split() if article.form_before(word) != form] == []


def test_words_are_never_cut(parser):
    (sentence,) = parser.parse(["A 16-year-old won't pay -5% to `git add -A`, or {user name}."])
    words = Words(sentence)
    expected = [
        "A",
        "16-year-old",
        "won't",
        "pay",
        "-5%",
        "to",
        "`git add -A`",
        "or",
        "{user name}",
    ]
    assert [words.text(index) for index in range(len(words))] == expected


def test_any_choice_of_words_comes_out_tidy(sample_trees):
    generator = np.random.default_rng(0)
    for sentence in sample_trees * 3:
        cut = mend(sentence, generator.random(len(sentence)) < 0.6)
        assert list(cut.origins) == sorted(cut.origins)
        assert len(cut.origins) == len(cut.text)
        assert not re.search(r"^[,;: ]|[,;:] ?[,;:]|(?<!\.)[,;:]\.$|  | [,.)]|\(\)|\( ", cut.text)
        assert cut.text.count("(") == cut.text.count(")")
        assert cut.text.count('"') % 2 == 0
        assert cut.text.rstrip('"”)')[-1] == sentence.text.rstrip('"”)')[-1]
