import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.compressors.decoding.branching import best_with_needs
from sentprune.compressors.decoding.budgets import Fitter, share
from sentprune.compressors.decoding.constraints import MAX_PROMOTIONS, Constraints, Heir
from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.grammar import needs_of
from sentprune.compressors.decoding.lattice import Knapsack, Lattice
from sentprune.compressors.decoding.regions import region_length
from sentprune.compressors.method import Choice
from sentprune.compressors.passage import Region
from sentprune.metrics.words import size
from sentprune.text.mending import Cut
from sentprune.text.words import Words


def is_allowed(constraints, kept):
    """The definition in `Constraints`, checked top down on one given set."""
    heads = constraints.heads

    def children(word):
        return {child for child, head in enumerate(heads) if head == word}

    def is_gone(word):
        return word not in kept and all(map(is_gone, children(word)))

    def all_sound(words, depth):
        return all(
            fills(w, set(), False, depth) or (is_gone(w) and w not in constraints.required)
            for w in words
        )

    def fills(word, links, is_root, depth):
        if not all(map(is_gone, links)):
            return False
        if word in kept:
            return all_sound(children(word) - links, depth)
        return depth < MAX_PROMOTIONS and any(
            (is_root or not heir.only_as_root)
            and all(map(is_gone, children(word) - heir.inherited - {heir.word}))
            and all_sound(heir.inherited - links, depth + 1)
            and fills(heir.word, heir.links, is_root and not heir.inherited, depth + 1)
            for heir in constraints.heirs.get(word, ())
        )

    return constraints.pinned <= set(kept) and fills(heads.index(-1), set(), True, 0)


def subsets(count):
    return (list(s) for n in range(1, count + 1) for s in itertools.combinations(range(count), n))


def random_constraints(draw):
    count = draw.randint(1, 8)
    heads = [-1] + [draw.randrange(word) for word in range(1, count)]
    heirs = {}
    for word in (word for word in range(1, count) if draw.random() < 0.4):
        links = [w for w in range(count) if heads[w] == word and draw.random() < 0.3]
        kin = [
            w for w in range(count) if heads[w] == heads[word] and w != word and draw.random() < 0.4
        ]
        heir = Heir(word, frozenset(links), frozenset(kin), draw.random() < 0.3)
        heirs.setdefault(heads[word], []).append(heir)
    for options in heirs.values():  # a link is never itself an heir
        linked = {link for all_heirs in heirs.values() for h in all_heirs for link in h.links}
        options[:] = [heir for heir in options if heir.word not in linked]
    required, pinned = ({w for w in range(count) if draw.random() < p} for p in (0.3, 0.08))
    return Constraints(heads, required, heirs, pinned)


@pytest.mark.parametrize("seed", range(4))
def test_the_lattice_equals_brute_force(seed):
    draw = random.Random(seed)
    for _ in range(100):
        constraints = random_constraints(draw)
        count, limit = len(constraints.heads), draw.randint(0, 25)
        values = [draw.uniform(-1, 1) for _ in range(count)]
        costs = [draw.randint(0, 6) for _ in range(count)]
        allowed = [s for s in subsets(count) if is_allowed(constraints, s)]
        allowed.sort(key=lambda s, values=values: -sum(values[word] for word in s))
        lattice = Lattice(constraints)
        assert lattice.best(values) == allowed[0]
        ranked = dict.fromkeys(map(tuple, Knapsack(lattice, values, costs).ranked(limit)))
        assert list(map(list, ranked)) == [s for s in allowed if sum(costs[w] for w in s) <= limit]


@pytest.mark.parametrize("seed", range(3))
def test_branching_on_needs_equals_brute_force(seed):
    draw = random.Random(seed)
    for _ in range(100):
        constraints = random_constraints(draw)
        count = len(constraints.heads)
        values = [draw.uniform(-1, 1) for _ in range(count)]
        pairs = [(draw.randrange(count), draw.randrange(count)) for _ in range(5)]
        fines = {pair: draw.choice([0.3, 1.0, math.inf]) for pair in pairs}

        def worth(kept, values=values, fines=fines):
            broken = [fine for (a, b), fine in fines.items() if a in kept and b not in kept]
            return sum(values[word] for word in kept) - sum(broken)

        expected = max(worth(s) for s in subsets(count) if is_allowed(constraints, s))
        found = best_with_needs(Lattice(constraints).best, values, fines)
        assert is_allowed(constraints, found)
        assert worth(found) == pytest.approx(expected)


@given(st.randoms(use_true_random=False))
def test_a_bound_word_never_stays_without_the_other(draw):
    constraints = random_constraints(draw)
    count = len(constraints.heads)
    word, needed = draw.randrange(count), draw.randrange(count)
    constraints.bind(word, needed)
    everything = list(Knapsack(Lattice(constraints), [0.0] * count, [0] * count).ranked(0))
    assert list(range(count)) in everything
    assert all(needed in kept for kept in everything if word in kept)


def random_decoder(sentence, seed):
    scores = np.random.default_rng(seed).normal(0.5, 2, len(sentence))
    return Decoder(Words(sentence), Choice(scores > 0, scores), True, ())


def every_result(decoder, values):
    knapsack = Knapsack(decoder.lattice, values, [0] * len(values))
    return [
        (sum(values[w] for w in kept), decoder.mender.cut(kept).text) for kept in knapsack.ranked(0)
    ]


SHORT = [
    "However, an old bank (founded in 1900) closed quietly on Monday.",
    '"Big prices rose sharply," the angry mayor, Ann Lee, said.',
    "They sold a red apple—a big one—in the U.S. today .",
]


@pytest.mark.parametrize("measure", [len, size, lambda text: len(text.split())])
def test_a_ceiling_is_met_exactly_after_mending(parser, measure):
    for seed, sentence in enumerate(parser.parse(SHORT * 2)):
        decoder = random_decoder(sentence, seed)
        results, fitter = (
            every_result(decoder, decoder.values),
            Fitter(decoder, decoder.values, measure),
        )
        for limit in range(1, measure(sentence.text) + 1, 2):
            fitting = [text for _, text in results if measure(text) <= limit]
            found = fitter.within(limit).text
            if fitting:
                assert found == fitting[0]
            elif measure(found) > limit:
                assert measure(found) == min(measure(text) for _, text in results)


def test_a_tight_limit_finds_what_only_the_built_in_needs_rule_out(parser):
    (sentence,) = parser.parse(["The old mill closed on Friday."])
    decoder = random_decoder(sentence, 0)
    decoder.needs = {(4, 1): math.inf}  # built in, "on" needing "old" makes "old" stay for good
    assert all("old" in text for _, text in every_result(decoder, decoder.values))
    assert Fitter(decoder, decoder.values, len).within(16).text == "The mill closed."


@pytest.mark.parametrize("ratio", [0.6, 0.8, 1.0])
def test_a_shared_budget_is_filled_from_below(sample_trees, ratio):
    decoders = [random_decoder(sentence, 0) for sentence in sample_trees[:20]]
    whole = sum(size(sentence.text) for sentence in sample_trees[:20])
    kept = sum(size(cut.text) for cut in share(decoders, int(ratio * whole), size))
    assert ratio - 0.01 < kept / whole <= ratio


@pytest.mark.parametrize(
    ("text", "wished", "result"),
    [
        ("The bank sold the farm on Monday.", "bank sold", "The bank sold the farm."),
        ("Police said that the road was closed.", "the road was closed", "The road was closed."),
        ("Police denied that the road was closed.", "the road was closed", None),
        ("Police did not say the road was closed.", "the road was closed", None),
        ("He left the bank and opened a shop.", "He opened a shop", "He opened a shop."),
        ("They sold apples, pears and plums.", "They sold apples pears", None),
        ("It depends on the weather.", "It depends", None),
        ("She will return the next day.", "She will return the day", None),
        ("The pump no longer works.", "The pump works", None),
        ("Up to 300 jobs will go.", "300 jobs will go", None),
        ("The lake froze at -5 degrees.", "The lake froze at 5", None),
        (
            "The fair opens on Monday if it is dry.",
            "The fair opens",
            "The fair opens if it is dry.",
        ),
        ("The door opens only inwards.", "The door opens inwards", None),
        ("The fair opens, according to the mayor.", "The fair opens", "The fair opens."),
        ("She sold pens as well as paper.", "She sold pens as as paper", None),
        ("Less than half of them voted.", "Less half of them voted", None),
        ("He was not at all pleased.", "He was not all pleased", None),
        ("The council met Monday night.", "The council met night", None),
        ("They camped near Elm village.", "They camped near village", None),
        ("It is the 17th ship to sink.", "It is the ship to sink", None),
        ("We watched Love Actually.", "We watched Love", None),
        ("It grew so quickly that it fell.", "It grew that it fell", None),
        ("The injury ruled him out of the tour.", "The injury ruled him", None),
        ("The firm is based in Leeds.", "The firm is based", None),
        ("It harms both the soil and the water.", "It harms both the soil", None),
        ("He visited the city's oldest banks.", "He visited oldest banks", None),
        ("She thanked her aide Ann Lee.", "She thanked her Ann Lee", None),
        ("They crowned Edward IV.", "They crowned IV", None),
        ("She met one of Ann's friends.", "She met one of friends", None),
        ("He is in critical condition.", "He is in condition", None),
        ("The storm left thousands in the dark.", "The storm left thousands", None),
        ("She works for Transport for Wales.", "She works for Transport", None),
        ("He thanked those present.", "He thanked those", None),
        ("The song entered the top 10.", "The song entered the 10", None),
        ("It was the most visited museum.", "It was the museum", None),
        ("They hired two lawyers, Ann and Bo.", "They hired two lawyers Ann", None),
        ("He sued the oil and gas giant.", "He sued the oil", None),
        ("A day after the vote, she quit.", "A day she quit", None),
        ("Acme said it will close.", "it will close", None),
        ("eBay said that the shop closed.", "the shop closed", "The shop closed."),
        ("It closed 40 of its shops.", "It closed 40", None),
        ("Sales reached 500, up from 400.", "Sales reached 500 up", None),
        ("She finished at No. 8.", "She finished at No", None),
        ("It won in 50 percent of its games.", "It won in 50 percent", None),
        ("He left in hopes of a job.", "He left in hopes", None),
        ("She has yet to answer.", "She has to answer", None),
        ("A three-day old calf died.", "A old calf died", None),
        ("He stayed until well after noon.", "He stayed until well", None),
        ("They met Ann Lee, Chief of the Navy.", "They met Ann Lee Chief", None),
        ("Former Governor Ann Lee won.", "Former Ann Lee won", None),
        ("She sold her car and bicycle.", "She sold bicycle", "She sold her bicycle."),
        ("They trained for Monday night's opener.", "They trained for opener", None),
        ("The deal only failed due to the rain.", "The deal only failed", None),
        ("She quit on the day he arrived.", "She quit on the day", None),
        ("He fell just yards from home.", "He fell yards", None),
        ("It hired lawyers Lee and Chan.", "It hired lawyers Lee", None),
        ("She met the vice president.", "She met the president", None),
        ("He drove the wrong way.", "He drove the way", None),
        ("It treats such ills as flu.", "It treats ills as flu", None),
        ("It lets them download and print their tickets.", "It lets them download", None),
        ("He was found to be in possession of drugs.", "He was found to be in possession", None),
        ("They sent a player and cash.", "They sent cash", None),
        ("He bought a new one.", "He bought a one", None),
        ("Lee and Chan each scored.", "Lee each scored", None),
        ("They held a country wide strike.", "They held a wide strike", None),
        ("The wish--an old one--came true.", "The wish came true", "The wish came true."),
    ],
)
def test_a_wish_is_granted_only_as_far_as_grammar_and_meaning_allow(keeping, text, wished, result):
    sentence, keep = keeping(text, wished)
    decoder = Decoder(Words(sentence), Choice(keep, np.where(keep, 5.0, -0.2)), True, ())
    assert decoder.mender.cut(decoder.best()).text == (result or text)


@pytest.mark.parametrize(
    ("rows", "first", "needed"),
    [
        ("""Prices NOUN NNS 2 nsubj | fell VERB VBD 0 root | as ADP IN 4 case
            | demand NOUN NN 2 obl | fades VERB VBZ 2 advcl""", "as", "fades"),
        ("""Ann PROPN NNP 2 nsubj | announce VERB VBD 0 root | at ADP IN 4 case
            | court NOUN NN 2 obl | that PRON WDT 7 mark | she PRON PRP 7 nsubj
            | quits VERB VBZ 4 acl:relcl""", "announce", "that"),
        ("""Fans NOUN NNS 2 nsubj | fill VERB VBP 0 root | bars NOUN NNS 2 obj
            | and CCONJ CC 5 cc | beer NOUN NN 3 conj | is AUX VBZ 7 cop
            | dear ADJ JJ 2 conj""", "is", "beer"),
        ("""Ann PROPN NNP 2 nsubj | stars VERB VBZ 0 root | , PUNCT , 2 punct
            | died VERB VBD 2 advcl""", "Ann", "died"),
        ("""Here ADV RB 2 advmod | were AUX VBD 0 root | kings NOUN NNS 2 nsubj""", "were", "Here"),
        ("""Go VERB VB 0 root | unless SCONJ IN 5 mark | men NOUN NNS 5 compound
            | pay NOUN NN 5 compound | rent NOUN NN 1 advcl""", "rent", "pay"),
        ("""Ann PROPN NNP 2 nsubj | wrote VERB VBD 0 root | and CCONJ CC 5 cc
            | edited VERB VBN 5 amod | films NOUN NNS 2 conj""", "and", "edited"),
    ],
)  # fmt: skip
def test_a_misparsed_clause_keeps_the_word_that_it_needs(tree, rows, first, needed):
    forms = [row.split()[0] for row in rows.split("|")]
    lines = "\n".join(" ".join(row.split()) for row in rows.split("|"))
    needs = needs_of(Words(tree(" ".join(forms), lines)))
    words = [form for form in forms if form != ","]
    assert (words.index(first), words.index(needed)) in needs


def test_a_sure_method_does_not_free_a_clause_from_its_noun(keeping):
    text = "The actress has shot down the reports that she turned the leading part down."
    sentence, keep = keeping(text, "she turned the leading part down")
    decoder = Decoder(Words(sentence), Choice(keep, np.where(keep, 5.0, -5.0)), True, (), False)
    assert "shot down" in decoder.mender.cut(decoder.best()).text


def test_a_common_noun_tagged_as_a_name_may_lose_its_modifiers(tree):
    rows = """
        Shut VERB VB 0 root
        the DET DT 5 det
        old ADJ JJ 5 amod
        harbour PROPN NNP 5 compound
        bridge PROPN NNP 1 obj
        """
    keep = np.array([True, True, False, False, True])
    words = Words(tree("Shut the old harbour bridge", rows))
    assert Decoder(words, Choice(keep, np.where(keep, 5.0, -5.0)), True, ()).best() == [0, 1, 4]


def test_a_mark_counts_in_the_region_of_the_word_that_it_touches():
    cut = Cut("It formed, too", [*range(9), *range(20, 25)])
    assert [region_length(cut, Region(*span)) for span in ((0, 12), (13, 25))] == [10, 3]


@pytest.mark.parametrize(
    ("verb", "wished", "stands"),
    [
        ("said", "the road closed", True),
        ("doubt", "the road closed", False),
        ("said", "road closed", False),
    ],
)
def test_a_sure_method_overrules_a_misparse_but_no_guard(tree, verb, wished, stands):
    rows = f"""
        Local ADJ JJ 2 amod
        police NOUN NNS 3 nsubj
        {verb} VERB VBD 0 root
        the DET DT 5 det
        road NOUN NN 6 nsubj
        closed VERB VBD 3 xcomp
        """
    sentence = tree(f"Local police {verb} the road closed", rows)
    keep = np.array([token.text in wished.split() for token in sentence])
    decoder = Decoder(Words(sentence), Choice(keep, np.where(keep, 5.0, -5.0)), True, (), False)
    assert (decoder.best() == np.flatnonzero(keep).tolist()) is stands
