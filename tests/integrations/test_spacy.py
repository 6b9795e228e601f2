import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from sentprune import SentpruneError, SentpruneWarning


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentprune", config=config)
    return nlp


def test_spacy_finds_the_component_without_an_import_and_loads_nothing_for_it():
    script = (
        "import spacy, sys; nlp = spacy.blank('en');"
        "assert nlp.has_factory('sentprune'); assert 'sentprune.api' not in sys.modules;"
        "nlp.add_pipe('sentprune'); nlp('The old mill closed.')._.compressed.split();"
        "assert not {'sentence_transformers', 'langchain_core', 'torch'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.filterwarnings("ignore::sentprune.SentpruneWarning")
def test_a_stream_gives_what_the_compressor_does(compressor, sample):
    texts = [*(pair.text for pair in sample[:6]), ""]
    docs = list(pipeline(total_words=12).pipe(texts))
    for doc, short in zip(docs, compressor.compress_many(texts, total_words=12), strict=True):
        assert (doc.text, doc._.compressed) == (short.source, short.text)
        assert [(span.text, span.label_) for span in doc.spans["sentprune"]] == [
            (span.text, span.grade) for span in short.removed
        ]


def test_the_pipeline_and_its_docs_can_be_saved(tmp_path):
    pipeline(total_words=3).to_disk(tmp_path / "nlp")
    nlp = spacy.load(tmp_path / "nlp")
    saved = DocBin(docs=[nlp("Name three rivers. The roof leaks.")], store_user_data=True)
    (doc,) = DocBin().from_bytes(saved.to_bytes()).get_docs(nlp.vocab)
    assert doc._.compressed == "Name three rivers."
    assert [span.text for span in doc.spans["sentprune"]] == ["The roof leaks."]


def test_warnings_and_errors_reach_the_user():
    with pytest.warns(SentpruneWarning, match="no safe cut"):
        pipeline(max_words=1)("Nobody has ever repaired the mill.")
    with pytest.raises(SentpruneError, match="not a share"):
        pipeline(ratio=2.0)
