import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.datasets.arff import write_arff
from sentprune.datasets.load import load_table
from sentprune.datasets.table import Attribute, CandidateRow, Table
from sentprune.errors import SentpruneError, SentpruneWarning

DAY = 86_400_000
HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="t.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load_table(tmp_path / name, encoding=encoding, **options)

    return from_text


def test_all_of_arff(read):
    text = r"""% a comment
@RELATION 'all of it'
@attribute 'größe in cm' REAL % another
@attribute note string
@attribute seen date "dd/MM/yyyy 'at' HH:mm"
@attribute kind{ 'a, b' , "it's",
    'tab\t', '?' }
@attribute class	{ no , yes }
@data
1.5, 'some % text', '02/01/1970 at 00:00', 'a, b', yes
?, other, ?, '?', no, {2.5}  % weighted
{0 -3e2, 3 'it\'s', 4 yes}, {0.5}
{}
2 x ? "tab\t" ?
"""
    with pytest.warns(SentpruneWarning) as caught:
        table = read(text, "t.arff")
    assert "left out 'note' (free text)" in str(caught[0].message)
    assert "left out 1 row with no 'class'" in str(caught[1].message)
    kind = Attribute("kind", ("a, b", "it's", "tab\t", "?"))
    assert table.attributes == (Attribute("größe in cm"), Attribute("seen"), kind)
    expected = [[1.5, DAY, 0], [np.nan, np.nan, 3], [-300, 0, 1], [0, 0, 0]]
    np.testing.assert_array_equal(table.values, expected)
    assert table.labels.tolist() == [1, 0, 1, 0]
    assert table.weights.tolist() == [1, 2.5, 0.5, 1]


@given(
    names=st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=5), min_size=2, unique=True
    ),
    number=st.floats(allow_infinity=False),
)
def test_a_candidate_table_survives_arff(tmp_path_factory, names, number):
    table = Table(
        names[0],
        (Attribute(names[0], tuple(names)), Attribute(names[1])),
        np.array([[0, number], [1, 0.1], [np.nan, 3]]),
        ("N", "Y"),
        np.array([0, 1, 1]),
        candidates=tuple(CandidateRow(names[i], "word", (i, 7)) for i in (1, 0, 1)),
        parser=names[1],
    )
    path = tmp_path_factory.getbasetemp() / "exported.arff"
    with path.open("w", encoding="utf-8") as file:
        write_arff(table, file)
    again = load_table(path)
    np.testing.assert_array_equal(again.values, table.values)
    assert (again.attributes, again.candidates) == (table.attributes, table.candidates)
    assert (again.parser, again.groups.tolist()) == (table.parser, [0, 1, 0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a\n2\n", "line 6: the row has 1 values for 2"),
        (HEADER + "1,z\n", "line 5: z is not a value of 'c'"),
        (HEADER + "inf,a\n", "line 5: inf is not a finite number"),
        (HEADER + "1,'a\n", "line 5: a quotation mark"),
        (HEADER + "{7 1}\n", "line 5: 7 is no attribute's index"),
        (HEADER + "1,a,{-1}\n", "line 5: the weight -1"),
        (HEADER + "1,a\n2,a\n", "the class 'c' has one class only"),
        (HEADER, "no row"),
        (HEADER.replace("{a,b}", "real") + "1,2.5\n", "the class 'c' is numeric"),
        (HEADER.replace("{a,b}", "{a,b"), "line 3: the values of 'c' do not end"),
        (HEADER.replace("numeric", "relational"), "line 2: 'x' is relational"),
        (HEADER.replace(" c ", " x "), "line 3: 'x' is declared twice"),
        ('% sentprune-candidates {"version": 2}\n' + HEADER, "line 1: a newer sentprune"),
        ("x,c\n1,a\n2\n3,b\n", "line 3: the row has 1 cells"),
        ("x,c\n1,a\n2,b,9\n", "line 3: the row has 3 cells"),
        ("x,y,c\n1,2,a\n2,3,b\n3\n", "line 4: the row has 1 cells"),
        ("x,c\n1,0.5\n2,1.5\n", "the class 'c' is numeric"),
        ("1,a\n2,b\n3,a\n", "line 1 looks like data"),
        ("x,c\n", "no rows follow the header"),
        ("", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(SentpruneError, match=r"t\.csv") as caught:
        read(text)
    assert message in str(caught.value)


CLEAN = "price,city,day,sold\n1234.5,Zürich,1970-01-14,yes\n-0.25,Köln,1970-01-02,no\n,Köln,,no\n"
GERMAN = "price;city;day;sold\n1.234,5;Zürich;14.01.1970;yes\n-0,25;Köln;02.01.1970;no\n;Köln;;no\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (GERMAN, "cp1252"),
        ("sep=;\n" + GERMAN, "utf-8"),
        ("Sales;;;\n;;;\n\n" + GERMAN + ";;;\n", "utf-8"),
        ("Sales, by city\n\n" + CLEAN.replace("\n", ",,\n"), "utf-8"),
        (CLEAN.replace("1234.5", '"$1,234.50"').replace("-0.25", "(0.25)"), "utf-8"),
        (CLEAN.replace(",", " , ").replace("\n ,", "\nN/A ,").replace("-0.25", "0.25-"), "utf-8"),
        (CLEAN.replace("1970-01-14", "1/14/1970").replace("1970-01-02", "1/2/1970"), "utf-8"),
    ],
)
def test_csv_as_spreadsheets_save_it(read, text, encoding):
    table = read(text, encoding=encoding)
    city = Attribute("city", ("Köln", "Zürich"))
    assert table.attributes == (Attribute("price"), city, Attribute("day"))
    expected = [[1234.5, 1, 13 * DAY], [-0.25, 0, DAY], [np.nan, 0, np.nan]]
    np.testing.assert_array_equal(table.values, expected)
    assert (table.classes, table.labels.tolist()) == (("no", "yes"), [1, 0, 0])


def test_target_group_and_the_columns_left_out(read):
    rows = [f"{i},{i % 2}.0,row{i},{i // 10},0{i % 9 + 1}/01/2024,{i}.5" for i in range(30)]
    with pytest.warns(SentpruneWarning):
        table = read("\n".join([",Label,id,doc,day,x", *rows]), target="label", group="doc")
    assert (table.attributes, table.classes) == ((Attribute("x"),), ("0", "1"))
    assert list(table.left_out) == ["column 1", "id", "day"]
    assert table.groups.tolist() == [0] * 10 + [1] * 10 + [2] * 10
    with pytest.raises(SentpruneError, match="Did you mean 'sold'"):
        read(CLEAN, target="solde")


def test_a_scale_with_a_word_in_it_is_nominal(read):
    with pytest.warns(SentpruneWarning, match="read as nominal"):
        table = read("doors,c\n2,a\n3,b\nmore,a\nmore,b\n")
    assert table.attributes == (Attribute("doors", ("2", "3", "more")),)
