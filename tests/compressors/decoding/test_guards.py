"""Each guard refuses one wish and grants another, so that deleting nothing cannot pass."""

from dataclasses import replace

import numpy as np
import pytest

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.method import Choice
from sentprune.encoder.costs import costs_of
from sentprune.text.words import Words


def granted(sentence, unwanted, costs, *, guards=True):
    """The result for a method that is sure that these words should go, and the others stay."""
    keep = np.array([token.text not in unwanted.split() for token in sentence])
    choice = Choice(keep, np.where(keep, 9.0, -5.0))
    return Decoder(Words(sentence), choice, costs, guards=guards).best_cut().text


@pytest.mark.parametrize(
    ("text", "needed", "spare"),
    [
        ("The old bank bought the farm.", "the farm", "old"),
        ("The outcome really depends on the weather.", "on the weather", "really"),
        ("The small firm is based in Leeds.", "in Leeds", "small"),
        ("Luckily, it harms both the soil and its worms.", "and its worms", "Luckily"),
        ("However, the injury ruled him out.", "out", "However"),
        ("Basically, the pump no longer works.", "no longer", "Basically"),
        ("The annual fair opens if it is dry.", "if it is dry", "annual"),
        ("Sadly, up to 300 jobs will go.", "up to", "Sadly"),
        ("The little lake froze at 5 degrees.", "degrees", "little"),
        ("Of course, tenants with a permit may park here.", "with a permit", "Of course"),
        ("Please send the form before Friday.", "before Friday", "Please"),
        ("Interestingly, the former mayor was fined.", "former", "Interestingly"),
        ("Yesterday police denied the road was closed.", "police denied", "Yesterday"),
    ],
)
def test_english_keeps_what_is_needed_and_loses_what_is_spare(parser, text, needed, spare):
    (sentence,) = parser.parse([text])
    costs = costs_of(sentence)
    assert needed.split()[-1] in granted(sentence, needed, costs)
    assert needed not in granted(sentence, needed, costs, guards=False)
    assert spare not in granted(sentence, spare, costs)


def test_a_list_loses_its_end_only_with_its_middle(parser):
    (sentence,) = parser.parse(["They sold apples, pears and plums."])
    assert granted(sentence, "and plums", costs_of(sentence)) in (
        sentence.text,
        "They sold apples.",
    )
    assert granted(sentence, "pears", costs_of(sentence)) == "They sold apples and plums."


def test_a_plain_source_and_a_false_start_can_go_though_neither_is_a_subtree(parser):
    texts = ["Police said that the road was closed.", "We we could meet on Monday."]
    source, start = parser.parse(texts)
    assert granted(source, "Police said that", costs_of(source)) == "The road was closed."
    assert granted(start, "We", costs_of(start)) == "We could meet on Monday."


@pytest.mark.parametrize(
    "unwanted", ["novo", "o novo plano", "O novo", "não novo", "novo se chover"]
)
def test_another_language_is_guarded_by_its_tree_and_its_word_lists(tree, unwanted):
    rows = """
        O DET _ 2 det
        ministro NOUN _ 4 nsubj
        não ADV _ 4 advmod
        aprovou VERB _ 0 root
        o DET _ 7 det
        novo ADJ _ 7 amod
        plano NOUN _ 4 obj
        se SCONJ _ 9 mark
        chover VERB _ 4 advcl
        """
    sentence = tree("O ministro não aprovou o novo plano se chover", rows, "pt")
    assert costs_of(sentence) is None
    assert granted(sentence, unwanted, None) == "O ministro não aprovou o plano se chover"


@pytest.mark.parametrize(("verb", "stands_alone"), [("disse", True), ("negou", False)])
def test_in_another_language_only_a_plain_source_may_go(tree, verb, stands_alone):
    rows = f"""
        Ana PROPN _ 2 nsubj
        {verb} VERB _ 0 root
        que SCONJ _ 5 mark
        ele PRON _ 5 nsubj
        saiu VERB _ 2 ccomp
        """
    sentence = tree(f"Ana {verb} que ele saiu", rows, "pt")
    lemmas = {"disse": "dizer"}
    tokens = [replace(t, lemma=lemmas.get(t.text, t.lemma), feats="Mood=Ind") for t in sentence]
    result = granted(replace(sentence, tokens=tuple(tokens)), f"Ana {verb} que", None)
    assert result == ("Ele saiu" if stands_alone else sentence.text)
