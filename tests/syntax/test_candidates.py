import pytest

from sentprune.errors import SentpruneError
from sentprune.features import PAPER_FEATURES
from sentprune.features.registry import get_feature
from sentprune.syntax.candidates import candidates
from sentprune.syntax.conllu import read_conllu

PAPERS_CANDIDATES = {
    ("A woman", "subtree"),
    ("falling", "word"),
    ("by a falling tree in the Gresham neighborhood", "subtree"),
    ("Gresham", "word"),
    ("in the Gresham neighborhood", "subtree"),
    ("was injured by a falling tree in the Gresham neighborhood", "complement"),
    ("A woman was injured", "complement"),
    ("A woman was injured by a falling tree", "complement"),
}


GERMAN = """\
# text = Sie ging gestern zum alten Markt.
1\tSie\tsie\tPRON\tPPER\t_\t2\tnsubj\t_\t_
2\tging\tgehen\tVERB\tVVFIN\t_\t0\troot\t_\t_
3\tgestern\tgestern\tADV\tADV\t_\t2\tadvmod\t_\t_
4-5\tzum\t_\t_\t_\t_\t_\t_\t_\t_
4\tzu\tzu\tADP\tAPPR\t_\t7\tcase\t_\t_
5\tdem\tder\tDET\tART\t_\t7\tdet\t_\t_
6\talten\talt\tADJ\tADJA\t_\t7\tamod\t_\t_
7\tMarkt\tMarkt\tNOUN\tNN\t_\t2\tobl\t_\tSpaceAfter=No
8\t.\t.\tPUNCT\t$.\t_\t2\tpunct\t_\t_
"""


def test_the_papers_example_has_five_candidates_and_three_complements(example, parser):
    for sentence in (example, *parser.parse([example.text, f"{example.text}."])):
        found = [(each.text, each.kind) for each in candidates(sentence)]
        assert sorted(found) == sorted(PAPERS_CANDIDATES)


def test_candidates_differ_and_none_is_the_whole_sentence(sample_trees):
    for sentence in sample_trees:
        words = [frozenset(t.index for t in c if not t.is_punct) for c in candidates(sentence)]
        assert len(set(words)) == len(words)
        assert all(0 < len(each) < sum(not t.is_punct for t in sentence) for each in words)


@pytest.mark.parametrize("content", [GERMAN, GERMAN.partition("\n")[2]])
def test_multiword_tokens_keep_their_offsets(tmp_path, content):
    (tmp_path / "de.conllu").write_text(content)
    (sentence,) = read_conllu(tmp_path / "de.conllu", "de")
    assert sentence.text == "Sie ging gestern zum alten Markt."
    assert [(t.start, t.end) for t in sentence.tokens[3:6]] == [(17, 20), (17, 20), (21, 26)]
    found = {each.text: each for each in candidates(sentence)}
    assert set(found) == {"gestern", "alten", "zum alten Markt", "Sie ging gestern"}
    names = ("POS_first", "parent", "phrase_type", "length")
    values = [get_feature(name).values([found["zum alten Markt"]])[0] for name in names]
    assert values == ["ADP", "VERB", "PP", 4]


def test_the_german_treebank_has_sound_candidates(corpora):
    sentences = list(read_conllu(corpora / "ud" / "de_pud-ud-test.conllu", "de"))
    assert len(sentences) == 1000
    for sentence in (each for each in sentences if each.has_multiword_tokens):
        spans = dict.fromkeys((token.start, token.end) for token in sentence)
        assert "".join(sentence.text[a:b] for a, b in spans) == sentence.text.replace(" ", "")
        found = candidates(sentence)
        for each in found:
            outside = {t.start for t in sentence if t.index not in each.indices}
            assert outside.isdisjoint(t.start for t in each)
        assert all(None not in get_feature(name).values(found) for name in PAPER_FEATURES)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\t0\troot", "\t1\troot", "cycle"),
        ("\t2\tobl", "\t99\tobl", "no head"),
        ("\tADV\tADV", " ADV", "line 4"),
    ],
)
def test_faulty_conllu_is_named(tmp_path, old, new, cause):
    (tmp_path / "bad.conllu").write_text(GERMAN.replace(old, new))
    with pytest.raises(SentpruneError, match=cause):
        list(read_conllu(tmp_path / "bad.conllu"))
