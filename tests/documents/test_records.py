import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.errors import SentpruneError, SentpruneWarning


def test_json_lines_change_only_the_field(output):
    line = (
        '{"n":1.10, "big" : "big one","text":"A big caf\\u00e9.\\n\\nA big \\"x\\".",  "z":1e999}\n'
    )
    expected = line.replace("A big", "A")
    assert output(f"{line}\n{line}", "jsonl", "big", field="text") == f"{expected}\n{expected}"


def test_a_dotted_field_reaches_through_objects_and_lists(output):
    record = {"text": "big top", "turns": [{"text": "a big café"}, {"text": ["a big cat", 2]}]}
    line = json.dumps(record, ensure_ascii=False)
    assert output(line, "jsonl", "big", field="turns.text") == line.replace("a big", "a")


def test_records_without_the_field_stay_with_one_warning(output):
    text = '{"text": "a big dog"}\n{"text": null}\n{"other": "a big dog"}\n'
    with pytest.warns(SentpruneWarning, match="2 of its records, first on line 2") as caught:
        assert output(text, "jsonl", "big", field="text") == text.replace("big ", "", 1)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("input_format", "text"),
    [
        ("csv", 'id,text,note\n"007",a big dog,"big, old"\n\n8,"a ""big"", big\nold cat",\n9\n'),
        ("csv", 'sep=;\nReport;;\n\nid; Text ;note\n1,5;a big dog;big\n2;"a big cat";big'),
        ("csv", "text\na big dog; a cat\n"),
        ("tsv", "text\na big dog, at last\n"),
        ("tsv", 'id\ttext\n1\t"Go," said a big dog\n'),
    ],
)
def test_spreadsheets_change_only_the_column(output, input_format, text):
    expected = text.replace("a big", "a").replace(", big\nold cat", ", old\ncat")
    assert output(text, input_format, "big", field="text") == expected


def test_long_cells_of_many_lines_do_not_hide_the_separator(passages):
    text = "id;text\n" + ('1;"' + "Yes, the dog barks.\n" * 500 + '"\n') * 30
    assert len(passages(text, "csv", field="text")) == 15_000


def test_a_cut_does_not_make_a_formula_and_a_formula_is_not_cut(output):
    text = "id,text\n1,so =1+1 here\n2,=A1 & so\n"
    assert output(text, "csv", "so", field="text") == "id,text\n1,'=1+1 here\n2,=A1 & so\n"


CELLS = st.lists(st.text('ab ,"\n;', max_size=12), min_size=3, max_size=3)


@given(st.lists(CELLS, max_size=5), st.integers(0, 99))
def test_other_cells_read_back_the_same(output, rows, seed):
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([["id", "text", "note"], *rows])
    shorter = output(file.getvalue(), "csv", share=0.5, seed=seed, field="text")
    read = list(csv.reader(io.StringIO(shorter), strict=True))[1:]
    assert [row[::2] for row in read] == [row[::2] for row in rows]


@pytest.mark.parametrize(
    ("input_format", "text", "field", "message"),
    [
        ("jsonl", '{"id": 1, "body": "x"}\n', None, "with --field: body"),
        ("jsonl", '{"id": 1, "body": "x"}\n', "text", "no text field 'text'.*body"),
        ("jsonl", '{"text": "x"}\n{"text": \n', "text", "line 2 is not JSON"),
        ("jsonl", '["x"]\n', "text", "line 1 is not a JSON object"),
        ("jsonl", "[" * 100_000, "text", "nested too deeply"),
        ("csv", "id,body\n1,x\n", None, "with --field: id, body"),
        ("csv", "text,text\n1,x\n", "text", "2 columns named"),
        ("csv", "id,text\n1,x\n2,y\n3,y, z\n", "text", "line 4 has 3 fields"),
        ("csv", 'id,text\n1,x\n2,"y\n', "text", "line 3 has a stray quotation mark"),
        ("text", "x", "text", "--field does not apply"),
        ("word", "x", None, "Unknown input format"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_records_are_refused(output, input_format, text, field, message):
    with pytest.raises(SentpruneError, match=message):
        output(text, input_format, field=field)
