import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from sentprune.datasets.corpora import load_pairs
from sentprune.syntax.normalise import normalise
from sentprune.syntax.spacy_models import locate
from sentprune.syntax.spacy_rules import index_rules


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


@pytest.fixture(scope="module")
def plain_spacy():
    return spacy.load(locate("en_core_web_sm"))


def test_the_parser_splits_and_tags_as_plain_spacy_does(parser, plain_spacy):

    texts = [normalise(pair.text).text for pair in load_pairs("sample", "all")]
    texts += ["Dr. Lee can't see www.example.org/a-b (e.g. at 5 p.m.) :)", ""] * 40
    trees = parser.parse(texts, entities=False)
    docs = plain_spacy.pipe(texts, disable=["ner"])
    found = [[(token.text, token.xpos) for token in tree] for tree in trees]
    assert found == [[(token.text, token.tag_) for token in doc] for doc in docs]


def test_indexed_rules_annotate_as_spacy_does():

    nlp = spacy.load(locate("en_core_web_sm"), exclude=["ner"])
    texts = [pair.text for pair in load_pairs("sample", "all")]
    texts += ["There's no way y'all are gonna go,  so let's not.", "It ain't hers.", "Hi", ""]

    def annotations():
        return [doc.to_array(["TAG", "POS", "MORPH", "LEMMA"]).tolist() for doc in nlp.pipe(texts)]

    expected = annotations()
    index_rules(nlp)
    assert annotations() == expected


def test_entities_load_only_when_asked_for_and_are_those_of_plain_spacy(
    parser, plain_spacy, sample
):
    fresh = pickle.loads(pickle.dumps(parser))
    texts = [normalise(pair.text).text for pair in sample[:30]]
    fresh.split(" ".join(texts[:2]))
    bare = fresh.parse(texts, entities=False)
    assert "ner" not in fresh._nlp.component_names
    assert not any(token.entity for tree in bare for token in tree)

    found = [token.entity for tree in fresh.parse(texts) for token in tree]
    tokens = [token for doc in plain_spacy.pipe(texts) for token in doc]
    assert found == [t.ent_type_ and f"{t.ent_iob_}-{t.ent_type_}" for t in tokens]
    assert any(found)
    assert fresh.parse(texts, entities=False) == bare
