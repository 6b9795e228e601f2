import numpy as np
import pytest

from sentprune.datasets.alignment import kept_tokens
from sentprune.datasets.corpora import load_pairs
from sentprune.syntax.sentence import Sentence, Token


@pytest.fixture(scope="session")
def tree():
    """Build a sentence from rows of `form upos xpos head relation [entity]`, heads from 1."""

    def build(text, rows, language="en"):
        tokens, end = [], 0
        for index, row in enumerate(rows.strip().splitlines()):
            form, upos, xpos, head, deprel, *entity = row.split()
            start = text.index(form, end)
            end = start + len(form)
            lemma = "be" if form in ("was", "is") else form.lower()
            rest = (upos, xpos.strip("_"), lemma, "", "".join(entity))
            tokens.append(Token(index, form, start, end, int(head) - 1, deprel, *rest))
        return Sentence(text, tuple(tokens), language)

    return build


@pytest.fixture(scope="session")
def example(tree):
    """The subtree paper's Figure 2."""
    return tree(
        "A woman was injured by a falling tree in the Gresham neighborhood",
        """
        A DET DT 2 det
        woman NOUN NN 4 nsubj:pass
        was AUX VBD 4 aux:pass
        injured VERB VBN 0 root
        by ADP IN 8 case
        a DET DT 8 det
        falling VERB VBG 8 amod
        tree NOUN NN 4 obl
        in ADP IN 12 case
        the DET DT 12 det
        Gresham PROPN NNP 12 compound B-GPE
        neighborhood NOUN NN 8 nmod
        """,
    )


@pytest.fixture(scope="session")
def sample():
    return load_pairs("sample", "all")


@pytest.fixture(scope="session")
def sample_trees(parser, sample):
    return parser.parse([pair.text for pair in sample])


@pytest.fixture(scope="session")
def keeping(parser):
    """Parse a text, and mark the tokens that a wanted compression of it keeps."""

    def mark(text, wanted):
        (sentence,) = parser.parse([text])
        return sentence, np.asarray(kept_tokens(sentence, wanted))

    return mark
