"""The stanza back end, on real stanza objects and a real Pipeline over models trained here."""

import json

import pytest

from sentprune.compressors.method import load_method
from sentprune.compressors.passage import Passage, Settings
from sentprune.compressors.pipeline import Pipeline
from sentprune.features.registry import get_feature
from sentprune.syntax.candidates import candidates
from sentprune.syntax.normalise import normalise
from sentprune.syntax.stanza_parser import StanzaParser, from_stanza

stanza = pytest.importorskip("stanza")

TEXT = "Ann left the old mill ."
ROWS = [
    ("Ann", "PROPN", "NNP", 2, "nsubj"),
    ("left", "VERB", "VBD", 0, "root"),
    ("the", "DET", "DT", 5, "det"),
    ("old", "ADJ", "JJ", 5, "amod"),
    ("mill", "NOUN", "NN", 2, "obj"),
    (".", "PUNCT", ".", 2, "punct"),
]
PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
RESOURCES = {name: {"tiny": {}} for name in PROCESSORS}
RESOURCES["packages"] = {"default": dict.fromkeys(PROCESSORS, "tiny")}


def test_entities_brackets_and_multiword_tokens_carry_over():
    from stanza.models.constituency.tree_reader import read_trees

    def word(number, text, upos, head, deprel, span=None, ner="O"):
        place = {"start_char": span[0], "end_char": span[1], "ner": ner} if span else {}
        return {"id": number, "text": text, "upos": upos, "head": head, "deprel": deprel} | place

    source = "Ann  Lee geht zum Markt"
    words = [
        word(1, "Ann", "PROPN", 3, "nsubj", (0, 3), "B-PER"),
        word(2, "Lee", "PROPN", 1, "flat", (4, 7), "E-PER"),
        word(3, "geht", "VERB", 0, "root", (8, 12)),
        {"id": (4, 5), "text": "zum", "start_char": 13, "end_char": 16},
        word(4, "zu", "ADP", 6, "case"),
        word(5, "dem", "DET", 6, "det"),
        word(6, "Markt", "NOUN", 3, "obl", (17, 22)),
    ]
    document = stanza.Document([words], text=normalise(source).text)
    (document.sentences[0].constituency,) = read_trees(
        "(ROOT (S (MPN (N Ann) (N Lee)) (V geht) (PP (P zu) (NP (D dem) (N Markt)))))"
    )
    sentence = from_stanza(source, normalise(source), document.sentences, "de")
    spelt = [source[token.start : token.end] for token in sentence]
    assert spelt == ["Ann", "Lee", "geht", "zum", "zum", "Markt"]
    subtrees = [each for each in candidates(sentence) if each.kind == "subtree"]
    assert get_feature("phrase_type").values(subtrees) == ["MPN", "PP"]
    assert get_feature("ner_type").values(subtrees) == ["PER", "null"]


@pytest.fixture(scope="module")
def tiny_parser(tmp_path_factory):
    from stanza.models import parser, tagger, tokenizer

    folder = tmp_path_factory.mktemp("stanza")
    tree = "".join(
        f"{n}\t{form}\t{form.lower()}\t{upos}\t{xpos}\t_\t{head}\t{deprel}\t_\t_\n"
        for n, (form, upos, xpos, head, deprel) in enumerate(ROWS, 1)
    )
    labels = "".join("0" * (len(row[0]) - 1) + "10" for row in ROWS)[:-2] + "2"
    files = {
        "gold.conllu": f"# text = {TEXT}\n{tree}\n" * 20,
        "text.txt": f"{TEXT} {TEXT}\n\n" * 10,
        "labels.txt": f"{labels}0{labels}\n\n" * 10,
        "mwt.json": "[]",
        "resources.json": json.dumps({"en": RESOURCES}),
    }
    for name, content in files.items():
        (folder / name).write_text(content)

    def train(module, name, options):
        shared = f"--lang en --shorthand en_test --save_dir {folder} --save_name {name}.pt --cpu"
        module.main(f"{shared} {options}".replace("@", f"{folder}/").split())
        return {f"{name}_model_path": str(folder / f"{name}.pt")}

    trees = (
        "--train_file @gold.conllu --eval_file @gold.conllu --output_file @out.conllu "
        "--no_pretrain --no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 --num_layers 1 "
        "--dropout 0 --word_dropout 0 --lr 0.03 --max_steps 40 --eval_interval 40"
    )
    splitting = train(
        tokenizer,
        "tokenize",
        "--txt_file @text.txt --label_file @labels.txt --dev_txt_file @text.txt "
        "--dev_label_file @labels.txt --dev_conll_gold @gold.conllu --mwt_json_file @mwt.json "
        "--conll_file @out.conllu --steps 80 --eval_steps 80 --batch_size 4 --max_seqlen 60 "
        "--hidden_dim 16 --lr0 0.02 --no_use_mwt",
    )
    parsing = train(tagger, "pos", trees) | train(parser, "depparse", trees)
    options = {"dir": str(folder), "download_method": None, "use_gpu": False, **splitting}
    pipeline = stanza.Pipeline(
        "en",
        processors=",".join(PROCESSORS),
        lemma_use_identity=True,
        tokenize_no_ssplit=True,
        **options,
        **parsing,
    )
    return StanzaParser("en", pipeline, stanza.Pipeline("en", processors="tokenize", **options))


def test_a_real_pipeline_parses_in_bulk_and_compresses(tiny_parser):
    first, empty, double = tiny_parser.parse([f" {TEXT}", "", f"{TEXT} {TEXT}"])
    assert [(t.text, t.upos, t.xpos) for t in first] == [row[:3] for row in ROWS]
    own_arcs = [(w.head, w.deprel) for w in tiny_parser._pipeline(TEXT).sentences[0].words]
    assert [(t.head + 1, t.deprel) for t in first] == own_arcs
    assert (first[0].start, len(empty), len(double.top_down)) == (1, 0, 12)
    assert tiny_parser.split(f"{TEXT} {TEXT}") == [(0, 23), (24, 47)]
    compressor = Pipeline(load_method("paper"))
    compressor.parser = tiny_parser
    (result,) = compressor.compress_passages([Passage(TEXT)], Settings(keep=["mill"]))
    assert "mill" in result.text
    assert set(result.text.lower().split()) <= set(TEXT.lower().split())
