import io
import itertools

import pytest

from sentprune.compressors.passage import Compression
from sentprune.documents import Document, compress_document, guess_format
from sentprune.documents.block import MAX_WHOLE_CHARS
from sentprune.documents.formats import read_blocks
from sentprune.documents.language import is_foreign
from sentprune.errors import SentpruneError, SentpruneWarning

GERMAN = "Die alte Brücke wurde am Dienstag gesperrt, weil sie nicht mehr sicher ist."


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        GERMAN.upper(),
        "Le vieux pont a été fermé mardi parce qu'il n'est plus sûr pour les camions.",
        "El viejo puente fue cerrado el martes porque ya no es seguro para los camiones.",
        "A velha ponte foi fechada na terça-feira porque já não é segura para os camiões.",
        "Старый мост закрыли во вторник.",
        "旧桥于星期二关闭，因为它已经不安全了。",
    ],
)
def test_other_languages_are_recognised(text):
    assert is_foreign(text, "en")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Stop!",
        "José de la Cruz y Ortega met Ana van der Berg, Luc du Pont and Rui dos Santos.",
        "José de la Cruz, Ana van der Berg, Rui dos Santos, Eva von dem Bach",
        "Men die, war came, man won",
        "The sign read 旧桥关闭 in red paint.",
        'She sang "non, je ne regrette rien" as the train left.',
        "cp de/la/el.txt en/es/por.txt",
    ],
)
def test_short_and_name_heavy_english_passes(text):
    assert not is_foreign(text, "en")


def test_the_model_s_language_decides():
    assert not is_foreign(GERMAN, "de")
    assert is_foreign("The old bridge was closed because it is not safe for the lorries.", "pt")
    assert not is_foreign(GERMAN, "xx")


def test_a_foreign_document_is_left_alone_with_one_warning(output):
    text = f"{GERMAN}\n\n" * 300
    with pytest.warns(SentpruneWarning, match="model's language") as caught:
        assert output(text, "text", drop="alte") == text
    assert len(caught) == 1


TREE = "1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n\n"


@pytest.mark.parametrize(
    ("input_format", "head", "line"),
    [
        ("text", "", "The bridge is closed.\n"),
        ("text", "", "and on it goes without end\n"),
        ("text", "", "\n"),
        ("lines", "", "The bridge is closed.\n"),
        ("jsonl", "", '{"text": "The bridge is closed."}\n'),
        ("jsonl", '{"text": "Go."}\n', '{"other": 1}\n'),
        ("json", "", '{"text": "The bridge is closed."}\n'),
        ("csv", "id,text\n", "1,The bridge is closed.\n"),
        ("conllu", "", TREE),
    ],
)
def test_long_inputs_are_read_a_bounded_way_ahead(input_format, head, line):
    def compress(passages):
        while batch := list(itertools.islice(passages, 5)):
            yield from (Compression(p.text, p.text, range(len(p.text))) for p in batch)

    # Read-ahead is 5 passages of at most 20,000 characters.
    file = io.StringIO(head + line * (min(2_000_000 // len(line), 100_000)))
    field = "text" if input_format in ("json", "jsonl", "csv") else None
    blocks = read_blocks(file, "input", input_format, language="en", field=field)
    pieces = compress_document(Document("input", input_format, blocks), compress, "en")
    assert len(list(itertools.islice(pieces, 3))) == 3
    assert file.tell() < len(file.getvalue()) / 2


@pytest.mark.parametrize("input_format", ["markdown", "html", "srt"])
def test_formats_read_whole_have_a_size_limit(output, input_format):
    with pytest.raises(SentpruneError, match="5,000,000 characters"):
        output("a" * (MAX_WHOLE_CHARS + 1), input_format)


@pytest.mark.parametrize(
    "input_format", ["text", "lines", "markdown", "srt", "vtt", "csv", "jsonl", "json", "html"]
)
@pytest.mark.parametrize("text", ["", "\n \n"])
def test_empty_documents_pass(output, input_format, text):
    assert output(text, input_format) == text


def test_the_suffix_names_the_format():
    names = ["README.MD", "a.b.srt", "logs.jsonl.gz", "notes.txt", "-", "csv"]
    assert list(map(guess_format, names)) == ["markdown", "srt", "jsonl", "text", "text", "text"]
