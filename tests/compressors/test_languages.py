import csv
import io

import pytest
import spacy

from sentprune.syntax.spacy_models import locate
from sentprune.text.lexicon import load_lexicon


def test_portuguese_is_learnt_and_guarded(cli, corpora, tmp_path):
    model = tmp_path / "pt.model"
    assert cli("train", "portuguese", "-o", model).status == 0
    arguments = ("portuguese", "--models", model, "--split", "dev", "--format", "csv", "--jobs", 1)
    scores = cli("bench", "compressors", *arguments).out.partition("\n\n")[0]
    *_, own, first_words = csv.DictReader(io.StringIO(scores))
    assert float(own["f1"]) > float(first_words["f1"]) + 0.04

    text = "O ministro, que chegou ontem a Lisboa, não aprovou o novo plano."
    outcome = cli("compress", "--model", model, "--max-words", 6, "--text", text)
    assert (outcome.out, outcome.err) == ("O ministro não aprovou o plano.\n", "")


def test_a_language_without_word_lists_works_with_warnings(cli, tmp_path):
    pipeline = spacy.load(locate("en_core_web_sm"))
    pipeline.to_disk(tmp_path)
    config = tmp_path / "config.cfg"
    config.write_text(config.read_text().replace('lang = "en"', 'lang = "xx"'))
    meta = tmp_path / "meta.json"
    meta.write_text(meta.read_text().replace('"lang":"en"', '"lang":"xx"'))
    options = ("--model", "paper", "--parser", f"spacy:{tmp_path}", "--max-words", 3)
    outcome = cli("compress", *options, "--text", "The old mill closed.")
    assert outcome.out == "The mill closed.\n"
    assert "no word lists for the language 'xx'" in outcome.err
    assert "was trained on trees from spacy:en_core_web_sm" in outcome.err


@pytest.mark.parametrize(("language", "has_lists"), [("en", True), ("pt", True), ("fi", False)])
def test_word_lists_load(language, has_lists):
    assert bool(load_lexicon(language).negations) is has_lists
