import csv
import gc
import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from sentprune import Compressor
from sentprune.benchmarks.classifiers import fold_cache
from sentprune.classifiers import registry
from sentprune.cli.main import run
from sentprune.datasets.alignment import kept_tokens
from sentprune.datasets.arff import write_arff
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.table import Attribute, Table
from sentprune.features import registry as feature_registry
from sentprune.metrics.words import words
from sentprune.storage import plugins
from sentprune.syntax.parser import load_parser
from sentprune.syntax.sentence import Sentence, Token

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # collecting takes a tenth of the time otherwise


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def assert_refused(self, *words):
        assert self.status == 2, self
        assert self.err.splitlines()[-1].startswith("error: "), self.err
        for word in words:
            assert word in self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a real command line in this process."""

    def invoke(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return invoke


@pytest.fixture(scope="session")
def parser():
    return load_parser()


@pytest.fixture(scope="session")
def corpora():
    """The folder of corpora; tests that need it are skipped where there is none."""
    folder = os.environ.get("SENTPRUNE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SENTPRUNE_DATA names no folder of corpora")
    return Path(folder)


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


@pytest.fixture(autouse=True)
def fold_folder(tmp_path, monkeypatch):
    """Each test has a fold cache and plugins of its own."""
    folder = tmp_path / "folds"
    folder.mkdir()
    monkeypatch.setattr(fold_cache, "cache_dir", lambda _: folder)
    monkeypatch.setattr(registry, "_plugins", {})
    monkeypatch.setattr(plugins, "_loaded", {})
    monkeypatch.setattr(feature_registry, "_features", dict(feature_registry._features))
    return folder


@pytest.fixture(scope="session")
def mixed():
    """Three classes that follow from `size` and `colour`, with noise columns and missing values."""
    random = np.random.default_rng(0)
    size, colour = random.normal(size=150), random.integers(4, size=150)
    values = np.column_stack([size, colour, random.normal(size=150), random.integers(2, size=150)])
    values[random.random(values.shape) < 0.03] = np.nan
    attributes = (
        Attribute("size"),
        Attribute("colour", ("red", "green", "blue", "grey", "never seen")),
        Attribute("noise"),
        Attribute("coin", ("heads", "tails")),
    )
    labels = np.where(colour == 2, 2, size > 0)
    return Table("mixed", attributes, values, ("small", "large", "blue"), labels)


@pytest.fixture
def save(tmp_path):
    def as_arff(table):
        path = tmp_path / f"{table.name}.arff"
        with path.open("w", encoding="utf-8") as file:
            write_arff(table, file)
        return path

    return as_arff


@pytest.fixture
def bench(cli):
    """The rows that a benchmark prints as CSV, without their times."""

    def rows(command, *arguments, jobs=1):
        outcome = cli("bench", command, *arguments, "--format", "csv", "--jobs", jobs)
        assert outcome.status == 0, outcome.err
        return [row | {"seconds": ""} for row in csv.DictReader(io.StringIO(outcome.out))]

    return rows


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a small BERT with random weights and the sample corpus's words."""
    torch, transformers, _ = map(pytest.importorskip, ("torch", "transformers", "onnx"))
    from tokenizers.pre_tokenizers import BertPreTokenizer

    text = " ".join(pair.text.lower() for pair in load_pairs("sample", "all"))
    words = sorted({word for word, _ in BertPreTokenizer().pre_tokenize_str(text)})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    folder = tmp_path_factory.mktemp("encoder")
    numbers = {word: index for index, word in enumerate(vocabulary)}
    transformers.BertTokenizer(numbers).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.1,
    )
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(autouse=True)
def checkpoints(request, tmp_path, monkeypatch):
    """Where training keeps its checkpoints during a test."""
    if not request.node.get_closest_marker("torch"):
        return None
    fitting = pytest.importorskip("sentprune.encoder.training.fitting")
    folder = tmp_path / "checkpoints"
    folder.mkdir()
    monkeypatch.setattr(fitting, "cache_dir", lambda _: folder)
    return folder


@pytest.fixture(scope="session")
def overlap():
    """A ranker without a model: the more of the query's longer words a text has, the better."""

    def rank(query, texts):
        wanted = {word for word in words(query) if len(word) > 3}
        return [6.0 * len(wanted.intersection(words(text))) - 9 for text in texts]

    return rank


@pytest.fixture(scope="session")
def compressor(overlap):
    return Compressor.load(ranker=overlap)


@pytest.fixture(scope="session")
def retrieved():
    """Three passages, of which the second says when the mill closed."""
    return [
        "The river rises in the northern hills. It floods the meadows almost every spring.",
        "The town grew around its weavers. The mill closed in 1987 after a long strike.",
        "A new school opened near the station last year. Its library holds many rare maps.",
    ]
