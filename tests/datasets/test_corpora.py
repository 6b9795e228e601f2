import gzip
import hashlib
import http.server
import json
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.datasets import corpora as known
from sentprune.datasets.alignment import kept_characters
from sentprune.datasets.bundled_tables import BUNDLED_TABLES
from sentprune.datasets.examples import make_examples
from sentprune.datasets.labelled import LabelledSet, label_by_majority
from sentprune.datasets.load import kind_of, load_table
from sentprune.datasets.pair_files import read_pairs
from sentprune.datasets.pairs import Pair
from sentprune.errors import SentpruneError, SentpruneWarning
from sentprune.storage.files import open_output, read_text

LONG, SHORT = 'The café, "sadly", shut in May.', "The café shut."
QUOTED = LONG.replace('"', '""')
GOOGLE = json.dumps({"graph": {"sentence": LONG}, "compression": {"text": SHORT}}, indent=2)
CLARKE = f"<original id=A.1>{LONG}</original>\n<compressed id=A.1>{SHORT}</compressed>"
PAIR_FILES = {
    "plain.tsv": f"original\tcompressed\n{LONG}\t{SHORT}\n".encode(),
    "bare.tsv": f"{LONG}\t{SHORT}\n".encode(),
    "excel.csv": f'My pairs;\r\n;\r\nOriginal;Compressed\r\n"{QUOTED}";{SHORT}\r\n'.encode(
        "cp1252"
    ),
    "swapped.csv": f'compression,sentence\n{SHORT},"{QUOTED}"\n'.encode("utf-16"),
    "lines.jsonl": json.dumps({"text": LONG, "summaries": [SHORT]}).encode("utf-8-sig"),
    "google.json.gz": gzip.compress(f"{GOOGLE}\n\n".encode()),
    "clarke.txt": CLARKE.encode(),
}


def kept_text(text, compression):
    return "".join(
        c if k else "_" for c, k in zip(text, kept_characters(text, compression), strict=True)
    )


@pytest.mark.parametrize(
    ("text", "compression", "kept"),
    [
        ("the cat saw the dog", "the dog", "____________the_dog"),
        ("Presidents' Day is near.", "Presidents ' Day.", "Presidents'_Day________."),
        ("But we don't go", "We do n't go .", "____we_don't_go"),
    ],
)
def test_alignment_survives_repeats_and_spacing(text, compression, kept):
    assert kept_text(text, compression) == kept


def test_a_reordering_is_no_deletion():
    assert kept_characters("dogs chase cats", "cats chase") is None


@given(
    st.lists(st.tuples(st.sampled_from(["a", "an", "the", ",", "a1"]), st.booleans()), min_size=1)
)
def test_alignment_recovers_any_deletion(marked):
    text, short = " ".join(w for w, _ in marked), [w for w, keep in marked if keep]
    words = kept_text(text, " ".join(short)).replace("_", " ").replace(",", " ").split()
    assert words == [word for word in short if word != ","]


@pytest.mark.parametrize("name", PAIR_FILES)
def test_pairs_as_people_save_them(tmp_path, name):
    (tmp_path / name).write_bytes(PAIR_FILES[name])
    encoding = "cp1252" if name == "excel.csv" else None
    pairs = read_pairs(tmp_path / name, encoding=encoding)
    assert [(pair.text, pair.references) for pair in pairs] == [(LONG, (SHORT,))]
    assert kind_of(str(tmp_path / name), encoding=encoding) == "pairs"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no pairs"),
        ("original,compressed\nOne, two, three.,One.\n", "line 2 has 4 fields"),
        ("original\tcompressed\nOne two.\tOne.\nThree four.\t\n", "line 3 lacks"),
        ('{"text": "a b", "summary": "a"}\n{"text": \n', "not JSON"),
    ],
)
def test_faulty_pairs_are_located(tmp_path, content, cause):
    (tmp_path / "pairs.csv").write_text(content)
    with pytest.raises(SentpruneError, match=cause):
        read_pairs(tmp_path / "pairs.csv")


def test_labels_follow_the_majority_and_a_tie_is_kept(example, tmp_path):
    short = "A woman was injured by a tree"
    references = (short, "A woman was injured", f"{short} in the neighborhood", "Trees fell")
    with pytest.warns(SentpruneWarning, match="Skipped 1 "):
        examples = make_examples(
            [Pair("three", example.text, references), Pair("two", example.text, references[1:3])],
            "spacy:en_core_web_sm",
        )
    LabelledSet("spacy:x", [*map(label_by_majority, examples)]).write(tmp_path / "labels.json")
    three, two = (
        {candidate.text for candidate, label in each.labelled_candidates() if label}
        for each in LabelledSet.read(tmp_path / "labels.json").sentences
    )
    assert three == {"falling", "Gresham", "in the Gresham neighborhood"}
    assert two == {"falling", "Gresham"}


def test_the_default_table_has_the_papers_shape():
    table = load_table(None)
    assert table.values.shape == (1494, 25)
    assert np.bincount(table.labels).tolist() == [804, 690]


def test_the_default_table_rebuilds(corpora):
    bundled, rebuilt = load_table(None), BUNDLED_TABLES["default"].build()
    assert bundled.candidates == rebuilt.candidates
    np.testing.assert_array_equal(bundled.values, rebuilt.values)


@pytest.mark.parametrize(
    ("name", "sizes"), [("written", [1106, 184, 339]), ("google", [7000, 1000, 1000])]
)
def test_split_sizes(corpora, name, sizes):
    assert [len(known.load_pairs(name, split)) for split in known.SPLITS] == sizes


def test_a_failed_write_loses_nothing(tmp_path):
    (folder := tmp_path / "written").mkdir()
    (file := folder / "out.txt").write_text("before")

    def fail():
        with open_output(file) as out:
            out.write("after")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [(path.name, read_text(path)) for path in folder.iterdir()] == [("out.txt", "before")]


class Origin(http.server.BaseHTTPRequestHandler):
    body = PAIR_FILES["plain.tsv"]

    def do_GET(self):
        self.send_response(404 if "missing" in self.path else 200)
        self.send_header("Content-Length", str(len(self.body)))
        self.end_headers()
        sent = {"/cut.tsv": self.body[:9], "/altered.tsv": self.body.upper()}
        self.wfile.write(sent.get(self.path, self.body))

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch, tmp_path):
    server = http.server.HTTPServer(("127.0.0.1", 0), Origin)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("SENTPRUNE_CACHE", str(tmp_path))

    def offer(name):
        url, digest = f"http://127.0.0.1:{server.server_port}/{name}", hashlib.sha256(Origin.body)
        corpus = known.Corpus(
            "tiny", "", "", known.CORPORA["sample"].split, url, digest.hexdigest()
        )
        monkeypatch.setitem(known.CORPORA, "tiny", corpus)

    yield offer
    server.shutdown()
    server.server_close()


def test_fetch_downloads_to_the_cache(cli, serve, tmp_path):
    serve("good.tsv")
    assert "tiny,to fetch" in cli("data", "list", "--format", "csv").out
    assert cli("data", "fetch", "tiny").out.strip() == str(tmp_path / "corpora/tiny/good.tsv")
    assert "tiny,at hand" in cli("data", "list", "--format", "csv").out
    assert [pair.text for pair in known.load_pairs("tiny", "all")] == [LONG]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("altered.tsv", "checksum"),
        ("cut.tsv", "Could not download"),
        ("missing.tsv", "Could not download"),
    ],
)
def test_a_bad_download_leaves_nothing(cli, serve, tmp_path, name, cause):
    serve(name)
    cli("data", "fetch", "tiny").assert_refused(cause)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "content", ["Sales report, by city\nPrinted on, 3 May\na,b\n1,x\n2,y\n", "text,target\nx,1\n"]
)
def test_a_table_is_not_mistaken_for_pairs(tmp_path, content):
    (tmp_path / "table.csv").write_text(content)
    assert kind_of(str(tmp_path / "table.csv")) == "table"
