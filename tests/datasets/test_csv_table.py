import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentprune import read_table
from sentprune.datasets.load import load_table
from sentprune.datasets.read import read_batches
from sentprune.datasets.table import Attribute
from sentprune.errors import SentpruneError, SentpruneWarning

pytestmark = pytest.mark.filterwarnings("error::sentprune.SentpruneWarning")
DAY = 86_400_000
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


def one_column(cells, separator=","):
    rows = (f"{cell}{separator}{'ab'[row % 2]}\n" for row, cell in enumerate(cells))
    return f"x{separator}c\n" + "".join(rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,c\n1,a\n2\n3,b\n", "line 3: the row has 1 cells"),
        ("x,c\n1,a\n2,b,9\n", "line 3: the row has 3 cells"),
        ("x,y,c\n1,2,a\n2,3,b\n3\n", "line 4: the row has 1 cells"),
        ("x,y,c\n1,a\n2,3,b\n3,4,a\n4,5,b\n", "line 2: the row has 2 cells"),
        ('x,y,c\n1,"p,a\n2,"q,b\n3,r,a\n', "line 2 has a stray quotation mark"),
        ("x,c\n1,0.5\n2,1.5\n", "the class 'c' is numeric"),
        ("1,a\n2,b\n3,a\n", "line 1 looks like data"),
        ("7,teal,maybe\n2,red,no\n3,red,no\n", "--no-header"),
        ("teal,big,no\nred,big,no\nred,small,yes\n", "--no-header"),
        ("x,c\n", "no rows follow the header"),
        ("", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(SentpruneError, match=r"t\.csv") as caught:
        read(text)
    assert message in str(caught.value)


def test_another_encoding_must_be_named(write):
    path = write("town,c\nŁódź,a\nPlzeň,b\n", encoding="cp1250")
    with pytest.raises(SentpruneError, match="--encoding"):
        read_table(path)
    assert read_table(path, encoding="cp1250")["town"].tolist() == ["Łódź", "Plzeň"]


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("angle_header.csv", 20, ["<OPEN>", "<CLOSE>"]),
        ("bracket_header.csv", 20, ["[Age]", "[Income]"]),
        ("spaces.data", 12, ["a", "b"]),
        ("units.csv", 60, ["weight", "z"]),
    ],
)
def test_tables_of_numbers_open(files, name, rows, columns):
    table = load_table(files / name)
    assert (len(table), table.attributes) == (rows, tuple(map(Attribute, columns)))


@pytest.mark.parametrize("name", ["no_header.csv", "no_header_rare_word.csv"])
def test_a_row_never_becomes_the_header(files, name):
    with pytest.raises(SentpruneError, match="--no-header"):
        load_table(files / name)
    table = load_table(files / name, header=False)
    assert (len(table), table.target, table.classes) == (12, "column 3", ("no", "yes"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",,x,c\nr0,5,1.5,a\nr1,9,2.5,b\n", ["column 1", "column 2", "x", "c"]),
        ("Report,,today\nx,y,c\n1,2,a\n3,4,b\n", ["x", "y", "c"]),
        ("Printed on,3 May\n\nx,c\n1,a\n3,b\n", ["x", "c"]),
        ("town,2019,2020,c\nBath,1,2,a\nYork,3,4,b\n", ["town", "2019", "2020", "c"]),
        ("0,1,2,3\n.5,.1,.2,0\n.7,.3,.4,1\n", ["0", "1", "2", "3"]),
        ('"x" "c"\n"1" 0.5 "a b"\n"2" 0.7 "b"\n', ["column 1", "x", "c"]),
        ("x\ty\tc\n1.5\t\t2\ta\n2.5\t3\tb\n".replace("\t\t", "\t\t\t"), ["x", "y", "c"]),
        ("# x y c\n  1.5   2  a  \n 12.5  13  b\n", ["x", "y", "c"]),
        ("colour\ndark red\nlight blue\n", ["colour"]),
        (",x,c\n0,1,a\n,x,c\n0,2,b\n", ["column 1", "x", "c"]),
        ("x,c\n1,a\nx,c\n2,b\n", ["x", "c"]),
    ],
)
def test_the_header_is_found(write, text, names):
    frame = read_table(write(text))
    assert (list(frame.columns), len(frame)) == (names, 2)


def test_a_doubtful_header_and_a_repeated_name_are_pointed_out(write):
    with pytest.warns(SentpruneWarning, match="If it is data, pass --no-header"):
        read_table(write("colour,ripe\nred,ripe\ngreen,hard\n"))
    with pytest.warns(SentpruneWarning, match="read as 'x.1'"):
        assert list(read_table(write("x,x,c\n1,2,a\n"))) == ["x", "x.1", "c"]


@pytest.mark.parametrize(
    "footer",
    [
        "Total,12,2",
        "TOTAL:,,2",
        "Yhteensä,12,2",
        ",12,2",
        "Source: a census",
        "Sum,12,2\nMean,3,0.5",
    ],
)
def test_totals_and_notes_are_left_out_and_named(write, footer):
    text = f"town,spend,left\nBath,1,0\nYork,2,1\nBath,4,1\nYork,5,0\n{footer}\n"
    with pytest.warns(SentpruneWarning, match="line [67]"):
        frame = read_table(write(text))
    assert frame["spend"].tolist() == [1, 2, 4, 5]
    assert frame["town"].cat.categories.tolist() == ["Bath", "York"]


def test_a_company_named_total_stays(write):
    assert len(read_table(write("firm,x,c\nTotal,1,0\nShell,5,1\nTotal,2,1\n"))) == 3


def test_the_totals_are_no_class(files):
    with pytest.warns(SentpruneWarning) as caught:
        table = load_table(files / "total_row.csv")
    assert "left out line 32, a row of totals" in str(caught[0].message)
    assert (len(table), table.classes) == (30, ("0", "1"))


def test_na_is_a_gap_and_none_is_a_value(files, write):
    with pytest.warns(SentpruneWarning, match="4 rows with no 'sex'"):
        table = load_table(files / "na_class.csv")
    assert (table.classes, table.rows[:2].tolist()) == (("f", "m"), [1, 2])
    column = read_table(write(one_column(["None", "Mild", "NA", "?", ""])))["x"]
    assert (column.cat.categories.tolist(), column.isna().sum()) == (["Mild", "None"], 3)
    with pytest.warns(SentpruneWarning, match="read as a code"):
        assert read_table(write(one_column(["EU", "NA", "AS"])))["x"][1] == "NA"


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["75 kg", "80.5kg", "-", "90"], [75, 80.5, np.nan, 90]),
        (["-3 °C", "12 °C"], [-3, 12]),
        (["50 km/h", "1 200 km/h"], [50, 1200]),
        (["３１．５", "−2"], [31.5, -2]),
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["-$5", "$1,200.5", "($2)"], [-5, 1200.5, -2]),
        (["1,5", "2,25", "3.5"], [1.5, 2.25, 3.5]),
        (["1.234", "2,5"], [1234, 2.5]),
    ],
)
def test_numbers_as_people_type_them(write, cells, numbers):
    np.testing.assert_array_equal(read_table(write(one_column(cells, ";")))["x"], numbers)


@pytest.mark.parametrize("cells", [["1st", "2nd", "3rd"], ["1A", "2A"], ["true", "false"]])
def test_codes_are_not_numbers(write, cells):
    assert read_table(write(one_column(cells)))["x"].tolist() == cells


@pytest.mark.parametrize("stray", ["#DIV/0!", "inf", "12O", "160 lb", "10k"])
@pytest.mark.parametrize("before", [3, 1200])
def test_a_slip_among_numbers_is_missing_and_named(write, stray, before):
    cells = [f"{row}.5{' kg' * ('lb' in stray)}" for row in range(before)]
    with pytest.warns(SentpruneWarning, match=f"line {before + 2}: '{stray}' in the column 'x'"):
        column = read_table(write(one_column([*cells, stray, cells[1]])))["x"]
    np.testing.assert_array_equal(column[-3:], [before - 0.5, np.nan, 1.5])


def test_infinity_is_missing_and_named(files):
    with pytest.warns(SentpruneWarning, match="line 6: 'inf' in the column 'ratio'"):
        assert np.isnan(load_table(files / "infinity.csv").values).sum() == 1


def test_a_scale_with_a_word_in_it_is_nominal(read):
    with pytest.warns(SentpruneWarning, match="read as nominal"):
        table = read("doors,c\n2,a\n3,b\nmore,a\nmore,b\n")
    assert table.attributes == (Attribute("doors", ("2", "3", "more")),)


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        (["1,234", "5"], "could be a decimal or thousands"),
        (["1.234", "5"], "could be a decimal or thousands"),
        (["01/02/2024", "03/04/2024"], "could be swapped"),
    ],
)
def test_an_ambiguous_column_is_not_guessed(read, cells, doubt):
    with pytest.warns(SentpruneWarning) as caught:
        table = read(f"x;y;c\n{cells[0]};7;a\n{cells[1]};9;b\n")
    assert f"line 2: '{cells[0]}'" in str(caught[0].message)
    assert doubt in str(caught[0].message)
    assert table.attributes == (Attribute("y"),)


@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz"])
def test_too_many_cells_are_refused_before_parsing(tmp_path, monkeypatch, name):
    monkeypatch.setattr("sentprune.datasets.table.MAX_CELLS", 5000)
    monkeypatch.setattr("sentprune.datasets.read.MAX_CELLS", 5000)
    monkeypatch.setattr(pd, "read_csv", None)
    content = b"x,y,c\n" + b"1,2,a\n" * 4000
    (tmp_path / name).write_bytes(gzip.compress(content) if "gz" in name else content)
    with pytest.raises(SentpruneError, match="over 5,000 cells"):
        read_table(tmp_path / name)


@settings(max_examples=30)
@given(
    rows=st.lists(
        st.tuples(
            st.integers(-(10**7), 10**7).map(lambda n: n / 1e4 + 0.00005) | st.none(),
            st.sampled_from(["red", 'a "b"', "c, d", "e;f", "None", None]),
        ),
        min_size=1,
    ),
    separator=st.sampled_from(",;\t|"),
    point=st.sampled_from(".,"),
)
def test_what_pandas_writes_is_read_back_whole_and_in_batches(
    tmp_path_factory, rows, separator, point
):
    frame = pd.DataFrame([(0.5, "red"), *rows], columns=["x", "word"]).round(5).assign(c="a")
    path = tmp_path_factory.getbasetemp() / "written.csv"
    frame.to_csv(path, sep=separator, decimal=point, index=False)
    found = read_table(path)
    np.testing.assert_allclose(found["x"], frame["x"], rtol=1e-12)
    assert found["word"].astype(object).fillna("").tolist() == frame["word"].fillna("").tolist()

    attributes = [Attribute("word", tuple(found["word"].cat.categories)), Attribute("x")]
    (batch,) = read_batches(path, attributes)
    np.testing.assert_array_equal(batch.values[:, 1], found["x"])
    np.testing.assert_array_equal(
        np.nan_to_num(batch.values[:, 0], nan=-1), found["word"].cat.codes
    )


def test_a_column_of_words_may_be_empty_for_longer_than_pandas_reads_at_once(write):
    row = "1," * 200
    header = ",".join(f"x{column}" for column in range(200))
    path = write(f"{header},word,c\n" + f"{row}red,a\n" * 9 + f"{row},b\n" * 9000)
    assert read_table(path)["word"].value_counts().to_dict() == {"red": 9}
