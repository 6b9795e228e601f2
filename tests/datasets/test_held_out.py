import numpy as np
import pytest

from sentprune.datasets.load import load_table, load_test_table
from sentprune.datasets.read import read_batches
from sentprune.errors import SentpruneError, SentpruneWarning

TRAIN = "weight,day,colour,c\n5 kg,13/01/1970,blue,a\n7 kg,14/01/1970,red,b\n"
DAY = 86_400_000


def test_a_test_file_takes_the_tables_columns_values_and_classes(read, write):
    like = read(TRAIN)
    path = write(
        "c,colour,note,day,Weight\nb,red,x,02/01/1970,6\nz,teal,y,,?\n,red,z,,1\n", "u.csv"
    )
    with pytest.warns(SentpruneWarning) as caught:
        table = load_test_table(path, like)
    assert "line 3: 'teal' in the column 'colour'" in str(caught[0].message)
    np.testing.assert_array_equal(table.values, [[6, DAY, 1], [np.nan] * 3])
    assert (table.classes, table.labels.tolist()) == (("a", "b", "z"), [1, 2])


def test_an_arff_test_file_may_declare_its_values_in_another_order(files, write):
    like = load_table(files / "train_colours.csv")
    header = "@relation r\n@attribute ripe {yes,no}\n@attribute colour {red,green}\n@data\n"
    table = load_test_table(write(header + "yes,red,{2}\nno,green\n", "t.arff"), like)
    assert (table.values.tolist(), table.labels.tolist()) == ([[2], [1]], [1, 0])
    assert table.weights.tolist() == [2, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("weight,day,c\n5,,a\n", "lacks the column 'colour'"),
        ("weight,day,colour\n5,,red\n", "lacks the column 'c'"),
        ("weight,day,colour,c\n11 lb,,red,a\n", "is in lb, and the model was fitted on kg"),
        (
            "weight,day,colour,c\n5,45593,red,a\n",
            "holds numbers, and the model was fitted on dates",
        ),
        ("weight,day,colour,c\n5,,red,?\n", "use sentprune predict"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(read, write, text, message):
    with pytest.raises(SentpruneError, match=message):
        load_test_table(write(text, "u.csv"), read(TRAIN))


def test_a_long_file_comes_in_batches_with_its_cells_as_written(files, write, monkeypatch):
    monkeypatch.setattr("sentprune.datasets.read._BATCH_ROWS", 100)
    path = write("id,colour\n" + "".join(f"{row:04},red\n" for row in range(250)))
    batches = list(read_batches(path, load_table(files / "train_colours.csv").attributes))
    assert [len(batch.rows) for batch in batches] == [100, 100, 50]
    assert (batches[1].rows[0], batches[1].values[0].tolist()) == (["0100", "red"], [2])
