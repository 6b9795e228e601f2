import json
import sys

import pytest

from sentprune.benchmarks import llmlingua, speed


def test_the_table_has_a_row_a_model(cli, monkeypatch):
    monkeypatch.setattr(speed, "_COLD_STARTS", 1)
    options = ("--models", "gentle", "--no-peer", "--sentences", 5, "--format", "json")
    (table,) = json.loads(cli("bench", "speed", "sample", *options).out)["tables"]
    (row,) = table["rows"]
    assert row["system"] == "gentle"
    assert row["times_peer"] is None
    assert row["peak_megabytes"] > 10
    assert "sentences:5" in table["signature"]


def test_an_unknown_model_is_refused_before_any_timing(cli):
    cli("bench", "speed", "sample", "--models", "gentle,gentel").assert_refused("gentel")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_an_interpreter_that_fails_is_reported(cli, tmp_path):
    python = tmp_path / "python"
    python.write_text("#!/bin/sh\necho 'No module named sentprune' >&2\nexit 1\n")
    python.chmod(0o755)
    cli("bench", "speed", "sample", "--python", python).assert_refused("No module named sentprune")


def test_trimmed_padding_leaves_llmlingua_outputs_as_they_are():
    pytest.importorskip("llmlingua")
    hub = pytest.importorskip("huggingface_hub")
    if not hub.try_to_load_from_cache(llmlingua.MODEL, "config.json"):
        pytest.skip("the model is not downloaded")
    texts = ["Police in Leeds arrested two men on Tuesday, who did not resist.", "", "It rained."]
    outputs = llmlingua.llmlingua_outputs(texts, 0.6)
    peer = llmlingua._compressor()
    peer.max_seq_len = 512
    expected = [
        text and peer.compress_prompt(text, rate=0.6)["compressed_prompt"] for text in texts
    ]
    assert outputs == expected
    assert 0 < len(outputs[0]) < len(texts[0])
