from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentprune import read_table
from sentprune.datasets.arff import write_arff
from sentprune.datasets.columns import make_table
from sentprune.datasets.load import load_table
from sentprune.datasets.table import Attribute, CandidateRow, Table
from sentprune.errors import SentpruneError, SentpruneWarning

DAY = 86_400_000
HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"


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


@settings(max_examples=25)
@given(
    names=st.lists(
        st.text(st.sampled_from("a1 ,'\"\\%{}?@\n\r\t\x01\x85é"), max_size=5),
        min_size=2,
        unique=True,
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
        (HEADER.replace("numeric", "date") + "2020-02-30T00:00:00,a\n", "line 5: '2020-02-30"),
        (HEADER.replace("numeric", "date 'H z'") + "'1 IST',a\n", "zone 'IST' is unknown or ambi"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(SentpruneError, match=r"t\.csv") as caught:
        read(text)
    assert message in str(caught.value)


def test_attribute_weights_are_no_values_and_escapes_are_octal(files):
    table = load_table(files / "weighted.arff")
    assert table.attributes == (Attribute("size"), Attribute("place", ("café", "bar")))
    assert table.values[:2].tolist() == [[1.5, 0], [4.5, 1]]


def test_zone_names_shift_the_time(files):
    moments = read_table(files / "zone.arff")["d"][:2]
    assert moments.tolist() == [datetime(2020, 1, 6, 9), datetime(2020, 7, 6, 14)]


@pytest.mark.parametrize(
    ("pattern", "text", "moment"),
    [
        ("yyyy-MM-dd HH:mm:ss.SSS", "2020-03-04 05:06:07.5", "2020-03-04 05:06:07.005"),
        ("yyyyMMddHHmm", "202003040506", "2020-03-04 05:06"),
        ("MMMM d, yyyy h:mm a", "March 4, 2020 12:30 AM", "2020-03-04 00:30"),
        ("yyyy-MM-dd HH:mm Z", "2020-03-04 05:06 -0330", "2020-03-04 08:36"),
        ("yyyy-MM-dd'T'HH:mmXXX", "2020-03-04T05:06Z", "2020-03-04 05:06"),
        ("yyyy-MM-dd HH z", "2020-03-04 05 GMT+02:00", "2020-03-04 03:00"),
        ("yyyy-MM-dd HH zzzz", "2020-03-04 05 Pacific Standard Time", "2020-03-04 13:00"),
        ("dd.MM.yy", "04.03.99", "1999-03-04"),
        ("yyyy D", "2020 64", "2020-03-04"),
    ],
)
def test_dates_are_read_as_java_reads_them(write, pattern, text, moment):
    path = write(f'@relation r\n@attribute d date "{pattern}"\n@data\n"{text}"\n', "t.arff")
    assert read_table(path)["d"].tolist() == [datetime.fromisoformat(moment)]


def test_weights_follow_the_rows_of_a_frame(write):
    frame = read_table(write(HEADER + "1,a,{2}\n2,b\n3,a,{0.5}\n", "t.arff"))
    assert make_table(frame.iloc[::-1]).weights.tolist() == [0.5, 1, 2]
