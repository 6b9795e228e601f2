import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentprune.errors import SentpruneError, SentpruneWarning


def test_json_lines_change_only_the_field(output):
    line = '{"n":1.10, "big" : "big",'
    line += '"text":"A big caf\\u00e9 shut.\\n\\nA big \\"x\\" fell.",  "z":1e999}\n'
    expected = line.replace("A big", "A")
    assert output(f"{line}\n{line}", "jsonl", "big", field="text") == f"{expected}\n{expected}"


def test_what_stays_keeps_its_escapes(output):
    line = r'{"text": "The big caf\u00E9 or café \/ bar/pub \ud83d\ude00 is \u0061 big \"inn\"."}'
    assert output(line, "jsonl", "big", field="text") == line.replace("big ", "")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_document_changes_only_the_field(output, passages, indent):
    rows = [
        {"text": "It is a big dog.", "note": "It is a big cat."},
        {"text": ["It is a big dog."]},
    ]
    for value, field in [(rows, "text"), ({"rows": rows}, "rows.text")]:
        text = 2 * f"\n{json.dumps(value, indent=indent)}"
        assert output(text, "json", "big", field=field) == text.replace("big dog", "dog")
    assert passages(text, "json", field=field)[0].where == f"input, line {5 if indent else 2}"


def test_a_dotted_field_reaches_through_objects_and_lists(output):
    record = {
        "text": "big top",
        "turns": [{"text": "a big café of it"}, {"text": ["a big cat of it", 2]}],
    }
    line = json.dumps(record, ensure_ascii=False)
    assert output(line, "jsonl", "big", field="turns.text") == line.replace("a big", "a")


def test_records_without_the_field_stay_with_one_warning(output):
    text = '{"text": "a big dog of it"}\n{"text": null}\n{"other": "a big dog of it"}\n'
    with pytest.warns(SentpruneWarning, match="2 of its records, first on line 2") as caught:
        assert output(text, "jsonl", "big", field="text") == text.replace("big ", "", 1)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("input_format", "text"),
    [
        (
            "csv",
            'id,text,note\n"007",a big dog of it,"big, old"\n\n'
            '8,"It is a ""big"" cat.\nIt is a big cat.",\n9\n',
        ),
        (
            "csv",
            'sep=;\nList;;\n\nid; Text ;note\n1,5;a big dog of it;b\n2;"a big cat of it";big',
        ),
        ("csv", "text\na big dog of it; a cat\n"),
        ("tsv", "text\na big dog of it, at last\n"),
        ("tsv", 'id\ttext\n1\t"Go," said a big dog of it\n'),
    ],
)
def test_spreadsheets_change_only_the_column(output, input_format, text):
    expected = text.replace("a big", "a")
    assert output(text, input_format, "big", field="text") == expected


def test_long_cells_of_many_lines_do_not_hide_the_separator(passages):
    text = "id;text\n" + ('1;"' + "Yes, the dog barks.\n" * 50 + '"\n') * 10
    assert len(passages(text, "csv", field="text")) == 500


def test_a_cut_does_not_make_a_formula_and_a_formula_is_not_cut(output):
    text = "id,text\n1,So -1 is the sum.\n2,=A1 & So it is.\n"
    assert output(text, "csv", "So", field="text") == text.replace("1,So ", "1,'")


PARTS = ["It is the end. ", "the ", ", ", '"', "\n", "\r\n", ";", "é/", "\\"]
CELLS = st.lists(st.lists(st.sampled_from(PARTS), max_size=6).map("".join), min_size=3, max_size=3)


@pytest.mark.filterwarnings("ignore:Nothing in")
@settings(derandomize=True)
@given(st.lists(CELLS, max_size=5), st.integers(0, 99))
def test_other_cells_read_back_the_same(output, rows, seed):
    file = io.StringIO()
    csv.writer(file).writerows([["id", "text", "note"], *rows])
    shorter = output(file.getvalue(), "csv", share=0.5, seed=seed, field="text")
    read = list(csv.reader(io.StringIO(shorter), strict=True))[1:]
    assert [row[::2] for row in read] == [row[::2] for row in rows]
    lines = "".join(json.dumps({"a": a, "text": b, "c": c}) + "\n" for a, b, c in rows)
    records = map(
        json.loads, output(lines, "jsonl", share=0.5, seed=seed, field="text").splitlines()
    )
    assert [[record["a"], record["c"]] for record in records] == [row[::2] for row in rows]


@pytest.mark.parametrize(
    ("input_format", "text", "field", "message"),
    [
        ("jsonl", '{"id": 1, "body": "x"}\n', None, "with --field: body"),
        ("jsonl", '{"id": 1, "body": "x"}\n', "text", "no text field 'text'.*body"),
        ("jsonl", '{"text": "x"}\n{"text": \n', "text", "line 2 is not JSON"),
        ("jsonl", '["x"]\n', "text", "no text field 'text'"),
        ("json", '{"a": [{"b": "x"}],\n"c": 1}', None, "with --field: a.b"),
        ("json", '[\n{"text": "x"},\n]', "text", "line [23] is not JSON"),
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
