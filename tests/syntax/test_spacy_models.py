"""Fetching and loading spaCy models, from a channel that is served here."""

import asyncio
import functools
import hashlib
import http.server
import io
import json
import socket
import tarfile
import threading

import pytest
import spacy

from sentprune.errors import SentpruneError
from sentprune.syntax import spacy_models
from sentprune.syntax.parser import load_parser

MODEL = "xx_core_test_sm"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A conda channel that has MODEL, on a server where spaCy's releases are missing."""
    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    name = f"spacy-model-{MODEL}"
    package = folder / f"{name}-3.8.0-0.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        archive.addfile(tarfile.TarInfo(f"site-packages/{MODEL}/data/config.cfg"), io.BytesIO())
    record = {"name": name, "version": "3.8.0", "build": "0", "build_number": 0, "depends": []}
    record |= {"subdir": "noarch", "sha256": hashlib.sha256(package.read_bytes()).hexdigest()}
    (folder / "repodata.json").write_text(json.dumps({"packages": {package.name: record}}))

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(spacy_models, "_RELEASES", address)
        monkeypatch.setattr(spacy_models, "_CHANNEL", f"{address}/channel")
        monkeypatch.setenv("SENTPRUNE_CACHE", str(tmp_path / "cache"))
        yield package
        server.shutdown()


def test_a_download_works_inside_a_running_event_loop(channel, capsys):
    async def notebook_cell():
        return spacy_models.locate(MODEL)

    folder = asyncio.run(notebook_cell())
    assert [path.name for path in folder.parent.rglob("*")] == [folder.name, "config.cfg"]
    assert f"Downloading the parser {MODEL}" in capsys.readouterr().err


def test_a_damaged_download_is_discarded(channel, tmp_path):
    channel.write_bytes(b"damaged")
    with pytest.raises(SentpruneError, match="Could not download"):
        spacy_models.locate(MODEL)
    assert not any((tmp_path / "cache" / "spacy").iterdir())


def test_a_channel_that_never_answers_times_out(channel, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(spacy_models, "_CHANNEL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setattr(spacy_models, "_INDEX_SECONDS", 0.2)
        with pytest.raises(SentpruneError, match=f"python -m spacy download {MODEL}"):
            spacy_models.locate(MODEL)


def save_model(folder, *replacements, requirements=()):
    nlp = spacy.blank("xx")
    nlp.add_pipe("lemmatizer")
    nlp.meta["requirements"] = list(requirements)
    nlp.to_disk(folder)
    config = (folder / "config.cfg").read_text()
    for old, new in replacements:
        config = config.replace(old, new)
    (folder / "config.cfg").write_text(config)
    return f"spacy:{folder}"


RUSSIAN = [('"xx"', '"ru"'), ('"lookup"', '"pymorphy3"')]
JAPANESE = [('"xx"', '"ja"'), ("spacy.Tokenizer.v1", "spacy.ja.JapaneseTokenizer")]


@pytest.mark.parametrize(
    ("changes", "requirements", "message"),
    [
        (RUSSIAN, ["numpy", "pymorphy3>=1.0.0"], 'Run: pip install "pymorphy3>=1.0.0"$'),
        (RUSSIAN, [], "pip install pymorphy3"),
        (JAPANESE, [], "pip install sudachipy"),
    ],
)
def test_a_model_that_needs_another_package_names_it(tmp_path, changes, requirements, message):
    with pytest.raises(SentpruneError, match=message):
        load_parser(save_model(tmp_path / "model", *changes, requirements=requirements))


def test_a_model_without_a_parser_is_refused(tmp_path):
    spacy.blank("xx").to_disk(tmp_path / "model")
    with pytest.raises(SentpruneError, match="no dependency parser"):
        load_parser(f"spacy:{tmp_path / 'model'}")
