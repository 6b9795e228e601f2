"""The known corpora of compressions: where each comes from and how it is split."""

import json
import os
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from sentprune.datasets.pair_files import read_pairs
from sentprune.datasets.pairs import Pair
from sentprune.errors import unknown_name
from sentprune.storage.cache import cache_dir, download
from sentprune.storage.delimited import read_rows
from sentprune.storage.files import read_text
from sentprune.syntax.parser import DEFAULT_PARSER

BUNDLED = Path(__file__).parent / "bundled"
SPLITS = ("train", "dev", "test")
_GITHUB = "https://raw.githubusercontent.com"
_CLARKE_LAPATA = (
    f"{_GITHUB}/complementizer/rl-sentence-compression/"
    "c319cd03c26bc848426cc440438a7d18927d730b/data/test-data"
)
# Rows past 9,000 are reserved: nothing trains or tunes on them.
_GOOGLE_ROWS = {"test": slice(0, 1000), "dev": slice(1000, 2000), "train": slice(2000, 9000)}


@dataclass(frozen=True)
class Corpus:
    name: str
    description: str
    credit: str
    split: Callable[[Path, str], list[Pair]]
    url: str = ""
    sha256: str = ""
    parser: str = DEFAULT_PARSER

    def local_file(self) -> Path | None:
        """The corpus's file if it is at hand: bundled, under `SENTPRUNE_DATA`, or cached."""
        if not self.url:
            return BUNDLED / f"{self.name}.tsv"
        folder = os.environ.get("SENTPRUNE_DATA")
        places = [Path(folder, self.name, Path(self.url).name)] if folder else []
        return next((place for place in (*places, self._cached()) if place.is_file()), None)

    def fetch(self) -> Path:
        return self.local_file() or download(self.url, self.sha256, self._cached())

    def _cached(self) -> Path:
        return cache_dir("corpora") / self.name / Path(self.url).name


def _by_document(corpus: str, separator: str) -> Callable[[Path, str], list[Pair]]:
    def split(path: Path, name: str) -> list[Pair]:
        documents = set(json.loads(read_text(BUNDLED / "splits.json"))[corpus][name])
        return [pair for pair in read_pairs(path) if pair.id.rsplit(separator, 1)[0] in documents]

    return split


def _by_google_row(path: Path, name: str) -> list[Pair]:
    # By row, not through `read_pairs`: the standard test set has sentences that repeat.
    rows = list(read_rows(read_text(path), path))[1:]
    return [Pair(str(line - 1), cells[0], (cells[1],)) for line, cells in rows[_GOOGLE_ROWS[name]]]


def _by_draw(path: Path, name: str, encoding: str | None = None) -> list[Pair]:
    """A fixed draw of 70% for training and 15% each for dev and test, in the file's order."""
    pairs = read_pairs(path, encoding=encoding)
    texts = list(dict.fromkeys(pair.text for pair in pairs))
    random.Random(0).shuffle(texts)
    held = max(1, round(0.15 * len(texts))) if len(texts) >= len(SPLITS) else 0
    parts = {"test": texts[:held], "dev": texts[held : 2 * held], "train": texts[2 * held :]}
    chosen = set(parts[name])
    return [pair for pair in pairs if pair.text in chosen]


CORPORA = {
    corpus.name: corpus
    for corpus in (
        Corpus(
            "written",
            "1,629 newspaper sentences, one human compression each",
            "Clarke and Lapata (2008); no licence stated",
            _by_document("written", "."),
            f"{_CLARKE_LAPATA}/bnc.jsonl",
            "666a7327feff7a3bc9610af6ceb59264fe431bdd7bdc89ffa074520ae7c482be",
        ),
        Corpus(
            "broadcast",
            "1,370 spoken news sentences, three human compressions each",
            "Clarke and Lapata (2008); no licence stated",
            _by_document("broadcast", "."),
            f"{_CLARKE_LAPATA}/broadcast.jsonl",
            "595a59a49d41fda16b1a13c7e0b69f9ecc3f3e97b273a2dc2d1d43b6b2cf32e1",
        ),
        Corpus(
            "google",
            "9,000 news sentences, compressed automatically to match their headlines",
            'Filippova and Altun (2013), Google; provided "as is"',
            _by_google_row,
            f"{_GITHUB}/serge-sotnyk/seq2seq-compress/"
            "2b92a9d01334ec84df24a2ae95f1dea681817896/comp-data.eval.tsv",
            "57f2dd917aa49c07fb391e6312885dd220def1d8dac8378857bf9eae338317c6",
        ),
        Corpus(
            "portuguese",
            "866 human compressions of 620 Portuguese news sentences",
            "Priberam Compressive Summarization Corpus; no licence stated",
            _by_document("portuguese", "/"),
            f"{_GITHUB}/fernandoasevedo/Sentence-Compression-for-Portuguese-Language/"
            "1c263e15305d80333a9a3efe8eab45f1e0f41b3b/data/PCSC-Pares/pcsc_alignment_sentences.csv",
            "388fb6a29ea95876e105c82af9d14de318e8cd46f9d97bb68010029e314927f4",
            "spacy:pt_core_news_md",
        ),
        Corpus(
            "sample",
            "150 news-style sentences and compressions for tests and demos",
            "model-written; MIT",
            _by_draw,
        ),
    )
}


def load_pairs(data: str, split: str, *, encoding: str | None = None) -> list[Pair]:
    """One split (or `all`) of a known corpus or a file of pairs; `a+b` joins several."""
    if split == "all":
        return [pair for name in SPLITS for pair in load_pairs(data, name, encoding=encoding)]
    if split not in SPLITS:
        raise unknown_name("split", split, (*SPLITS, "all"))
    if data in CORPORA:
        return CORPORA[data].split(CORPORA[data].fetch(), split)
    path = Path(data)
    if "+" in data and not path.exists():
        return [
            replace(pair, id=f"{part}/{pair.id}")
            for part in data.split("+")
            for pair in load_pairs(part, split, encoding=encoding)
        ]
    if not path.exists() and not path.suffix:
        raise unknown_name("data", data, CORPORA, "give the path of a file")
    return _by_draw(path, split, encoding)


def parser_for(data: str) -> str:
    """The parser that suits the language of `data`, as far as that is known."""
    return CORPORA[data].parser if data in CORPORA else DEFAULT_PARSER
