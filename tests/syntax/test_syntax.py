import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.benchmarks.parsing import attachment_scores, phrase_type_agreement
from sentprune.datasets.propbank import read_propbank
from sentprune.errors import SentpruneError
from sentprune.features import PAPER_FEATURES
from sentprune.features.registry import get_feature
from sentprune.syntax.candidates import candidates
from sentprune.syntax.conllu import read_conllu
from sentprune.syntax.normalise import normalise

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


@pytest.mark.parametrize(
    ("text", "arcs"),
    [
        ("The soup is cold.", "soup<nsubj<cold is<cop<cold"),
        ("She sat on the wall of the garden.", "on<case<wall wall<obl<sat garden<nmod<wall"),
        ("We bought apples, pears and plums.", "pears<conj<apples plums<conj<apples and<cc<plums"),
        ("He left after eating lunch.", "after<mark<eating eating<advcl<left"),
        ("They want to leave.", "to<mark<leave leave<xcomp<want"),
        ("There is a problem.", "There<expl<is problem<nsubj<is"),
        ("It closed, according to police.", "according<case<police to<fixed<according"),
        ("The cat is in the box.", "is<cop<box in<case<box cat<nsubj<box"),
    ],
)
def test_english_trees_become_universal_dependencies(parser, text, arcs):
    (sentence,) = parser.parse([text])
    assert set(arcs.split()) <= {f"{t.text}<{t.relation}<{sentence[t.head].text}" for t in sentence}


def test_conversion_scores_on_gold_treebanks(parser, corpora):
    gold = list(read_conllu(corpora / "ud" / "en_pud-ud-test.conllu"))[:200]
    assert attachment_scores(gold, parser)["LAS"] > 0.8
    records = read_propbank(corpora / "propbank-ewt" / "dev.jsonl.gz")
    assert phrase_type_agreement(record.sentence for record in records) > 0.75


@given(st.text("ab A.,'’“”`-\n\t\u00a0\u0301\u200b(5$", max_size=30))
def test_any_text_is_one_tree_with_offsets_in_order(parser, text):
    (sentence,) = parser.parse([text])
    assert len(sentence.top_down) == len(sentence)
    assert all(0 <= token.start < token.end <= len(text) for token in sentence)
    assert [t.start for t in sentence] == sorted(t.start for t in sentence)


def test_treebank_spelling_is_normalised_for_the_parser_only(parser):
    source = "`` We do n't know , '' she said ."
    assert normalise(source).text == '"We don\'t know," she said.'
    (sentence,) = parser.parse([source])
    assert [source[t.start : t.end] for t in sentence] == source.split()


def test_paragraphs_split_into_sentences(parser):
    sentences = [
        "Mr. Lee flew to the U.S. on Monday.",
        '"It was\nfine," he said (see Fig. 2).',
        "Is it?",
    ]
    text = "  ".join(sentences)
    assert [text[start:end] for start, end in parser.split(text)] == sentences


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


def test_the_parser_splits_and_tags_as_plain_spacy_does():
    import spacy

    from sentprune.datasets.corpora import load_pairs
    from sentprune.syntax.normalise import normalise
    from sentprune.syntax.parser import load_parser
    from sentprune.syntax.spacy_models import locate

    nlp = spacy.load(locate("en_core_web_sm"))
    texts = [normalise(pair.text).text for pair in load_pairs("sample", "all")]
    texts += ["Dr. Lee can't see www.example.org/a-b (e.g. at 5 p.m.) :)", ""] * 40
    trees = load_parser().parse(texts)
    found = [[(token.text, token.xpos) for token in tree] for tree in trees]
    assert found == [[(token.text, token.tag_) for token in doc] for doc in nlp.pipe(texts)]


def test_indexed_rules_annotate_as_spacy_does():
    import spacy

    from sentprune.datasets.corpora import load_pairs
    from sentprune.syntax.spacy_models import locate
    from sentprune.syntax.spacy_rules import index_rules

    nlp = spacy.load(locate("en_core_web_sm"), exclude=["ner"])
    texts = [pair.text for pair in load_pairs("sample", "all")]
    texts += ["There's no way y'all are gonna go,  so let's not.", "It ain't hers.", "Hi", ""]

    def annotations():
        return [doc.to_array(["TAG", "POS", "MORPH", "LEMMA"]).tolist() for doc in nlp.pipe(texts)]

    expected = annotations()
    index_rules(nlp)
    assert annotations() == expected
