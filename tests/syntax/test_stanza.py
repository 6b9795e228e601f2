"""The stanza back end, on real stanza objects and a real Pipeline over models trained here."""

import hashlib
import json
import pickle

import pytest

from sentprune.errors import SentpruneError
from sentprune.features.registry import get_feature
from sentprune.syntax.candidates import candidates
from sentprune.syntax.normalise import normalise
from sentprune.syntax.stanza_parser import StanzaParser, from_stanza

stanza = pytest.importorskip("stanza")
pytestmark = pytest.mark.torch

TEXT = "Ann left the old mill ."
ROWS = [
    ("Ann", "PROPN", "NNP", 2, "nsubj"),
    ("left", "VERB", "VBD", 0, "root"),
    ("the", "DET", "DT", 5, "det"),
    ("old", "ADJ", "JJ", 5, "amod"),
    ("mill", "NOUN", "NN", 2, "obj"),
    (".", "PUNCT", ".", 2, "punct"),
]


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
def stanza_folder(tmp_path_factory):
    """Models and their list, laid out as stanza's downloads are."""
    from stanza.models import ner_tagger, parser, tagger, tokenizer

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
        "ner.json": json.dumps(
            [[{"text": row[0], "ner": "S-PERSON" if row[0] == "Ann" else "O"} for row in ROWS]] * 20
        ),
    }
    for name, content in files.items():
        (folder / name).write_text(content)

    english = {"lemma": {}, "packages": {"default": {"lemma": "identity"}}}

    def train(module, name, options):
        shared = f"--shorthand en_test --save_dir @en/{name} --save_name tiny.pt --cpu"
        module.main(f"{shared} {options}".replace("@", f"{folder}/").split())
        digest = hashlib.md5((folder / "en" / name / "tiny.pt").read_bytes()).hexdigest()
        english[name] = {"tiny": {"md5": digest}}
        english["packages"]["default"][name] = "tiny"

    trees = (
        "--lang en --train_file @gold.conllu --eval_file @gold.conllu --output_file @out.conllu "
        "--no_pretrain --no_char --hidden_dim 16 --deep_biaff_hidden_dim 16 --num_layers 1 "
        "--dropout 0 --word_dropout 0 --lr 0.03 --max_steps 40 --eval_interval 40"
    )
    train(
        tokenizer,
        "tokenize",
        "--lang en --txt_file @text.txt --label_file @labels.txt --dev_txt_file @text.txt "
        "--dev_label_file @labels.txt --dev_conll_gold @gold.conllu --mwt_json_file @mwt.json "
        "--conll_file @out.conllu --steps 80 --eval_steps 80 --batch_size 4 --max_seqlen 60 "
        "--hidden_dim 16 --lr0 0.02 --no_use_mwt",
    )
    train(tagger, "pos", trees)
    train(parser, "depparse", trees)
    train(
        ner_tagger,
        "ner",
        "--train_file @ner.json --eval_file @ner.json --no_pretrain --no_char --hidden_dim 16 "
        "--word_emb_dim 8 --dropout 0 --word_dropout 0 --max_steps 40 --eval_interval 40",
    )
    resources = {
        "url": folder.as_uri(),
        "en": english,
        "english": {"alias": "en"},
        "my": {"packages": {"default": {"tokenize": "tiny"}}},
    }
    (folder / "resources.json").write_text(json.dumps(resources))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stanza.resources.common, "DEFAULT_MODEL_DIR", str(folder))
        yield folder


def test_a_real_pipeline_parses_in_bulk(stanza_folder):
    parser = pickle.loads(pickle.dumps(StanzaParser("en")))
    first, empty, double = parser.parse([f" {TEXT}", "", f"{TEXT} {TEXT}"], entities=False)
    assert [(t.text, t.upos, t.xpos) for t in first] == [row[:3] for row in ROWS]
    steps = "tokenize,pos,lemma,depparse"
    plain = stanza.Pipeline("en", str(stanza_folder), processors=steps, download_method=None)
    own_arcs = [(word.head, word.deprel) for word in plain(TEXT).sentences[0].words]
    assert [(t.head + 1, t.deprel) for t in first] == own_arcs
    assert (first[0].start, len(empty), len(double.top_down)) == (1, 0, 12)
    assert parser.split(f"{TEXT} {TEXT}") == [(0, 23), (24, 47)]


def test_the_entity_model_is_not_touched_until_it_is_asked_for(stanza_folder, monkeypatch):
    loaded, pipeline = [], stanza.Pipeline

    def record(*arguments, **options):
        made = pipeline(*arguments, **options)
        loaded.extend(made.processors)
        return made

    monkeypatch.setattr(stanza, "Pipeline", record)
    parser = StanzaParser("en")
    assert parser.parse([TEXT], entities=False)[0][0].entity == ""
    assert "ner" not in loaded
    assert [token.entity for token in parser.parse([TEXT])[0]] == ["B-PERSON", *[""] * 5]
    assert parser.parse([TEXT], entities=False)[0][0].entity == ""


@pytest.mark.parametrize("spelling", ["EN", "english", "English"])
def test_a_language_is_resolved_as_stanza_does(stanza_folder, spelling):
    parser = StanzaParser(spelling)
    assert (parser.name, parser.language) == ("stanza:en", "en")


@pytest.mark.parametrize(
    ("language", "cause"),
    [("my", "no dependency parser for 'my'"), ("klingon", "Unknown"), ("url", "Unknown")],
)
def test_a_language_without_a_parser_is_refused(stanza_folder, language, cause):
    with pytest.raises(SentpruneError, match=f"{cause}.*Choose from: en"):
        StanzaParser(language)


def test_compress_works_on_stanza_trees(stanza_folder, cli):
    options = ("--parser", "stanza:English", "--keep", "old", "--max-words", 4, "--no-guards")
    outcome = cli("compress", "--text", TEXT, "--model", "paper", *options)
    assert "old" in outcome.out
    assert set(outcome.out.lower().split()) < set(TEXT.lower().split())
