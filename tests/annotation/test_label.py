import csv
import json
import re

import pytest

from sentprune.annotation import label_page
from sentprune.annotation.label_page import is_fair
from sentprune.annotation.page import Item
from sentprune.datasets.labelled import LabelledSet

PAPER_EXAMPLE = "A woman was injured by a falling tree in the Gresham neighborhood."


@pytest.fixture
def new(cli, tmp_path):
    def make(text=PAPER_EXAMPLE, name="page.html", *options):
        (tmp_path / "in.txt").write_text(text, "utf-8")
        assert cli("label", "new", tmp_path / "in.txt", "-o", tmp_path / name, *options).status == 0
        return tmp_path / name

    return make


@pytest.fixture
def merge(cli, tmp_path):
    return lambda *files: cli(
        "label", "merge", *files, "-o", tmp_path / "labels.json", "--format", "json"
    )


def labels(tmp_path):
    sentences = LabelledSet.read(tmp_path / "labels.json").sentences
    return ["NY"[label] for each in sentences for _, label in each.labelled_candidates()]


def saying(letters):
    return lambda index, _: letters[index].strip()


def test_each_candidate_is_struck_out_beside_what_is_left(new, page_data):
    items = page_data(new())["items"]
    assert len(items) == 8
    assert all("".join(item["parts"]) == PAPER_EXAMPLE for item in items)
    shown = {tuple(item["parts"][1::2]): item["shorter"] for item in items}
    assert shown["in the Gresham neighborhood",] == "A woman was injured by a falling tree."


def test_a_sample_is_seeded_and_has_no_repeats(new, page_data, sample):
    text = "\n".join(pair.text for pair in sample[:12] * 2)

    def drawn(name, *options):
        items = page_data(new(text, name, "--lines", "--sentences", *options))["items"]
        return list(dict.fromkeys("".join(item["parts"]) for item in items))

    assert len(drawn("a.html", 5)) == 5
    assert drawn("a.html", 5) != drawn("b.html", 5, "--seed", 1)
    assert len(drawn("c.html", 50)) == 12


def test_conllu_trees_are_labelled_as_given(cli, tmp_path, page_data):
    (tmp_path / "in.conllu").write_text(
        "1\tDogs\tdog\tNOUN\tNNS\t_\t3\tadvmod\t_\t_\n"
        "2\tall\tall\tADV\tRB\t_\t1\tadvmod\t_\t_\n"
        "3\tbark\tbark\tVERB\tVB\t_\t0\troot\t_\t_\n"
    )
    assert cli("label", "new", tmp_path / "in.conllu", "-o", tmp_path / "p.html").status == 0
    struck = [item["parts"][1] for item in page_data(tmp_path / "p.html")["items"]]
    assert struck == ["Dogs all", "bark", "all"]


def test_the_majority_wins_and_a_tie_is_no(new, save, merge, tmp_path):
    page = new()
    votes = ["YYYYNNYY", "YYYNNNYN", "YYNNNNYN", "YNNNNNYY"]
    outcome = merge(*(save(page, f"P{i}", saying(each)) for i, each in enumerate(votes)))
    assert labels(tmp_path) == list("YYNNNNYN")
    row = json.loads(outcome.out)["tables"][0]["rows"][0]
    assert (row["annotators"], row["Y"], row["N"], row["ties"]) == (4, 3, 5, 2)
    # Y votes are 4 3 2 1 0 0 4 2: observed agreement 17/24, chance agreement 1/2.
    assert row["kappa"] == pytest.approx(5 / 12)
    assert "warning" not in outcome.err


@pytest.mark.parametrize("votes", [["YYYYNNYY"], ["YYYYYYYY", "YYYYYYYY"]])
def test_kappa_is_absent_where_it_is_undefined(new, save, merge, votes):
    page = new()
    outcome = merge(page, *(save(page, f"P{i}", saying(each)) for i, each in enumerate(votes)))
    assert json.loads(outcome.out)["tables"][0]["rows"][0]["kappa"] is None
    assert "warning" not in outcome.err


def test_a_file_that_a_spreadsheet_saved_again_merges(new, save, merge, tmp_path):
    path = save(new(), "Zoë", saying("YNYNYNNN"))
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    rows = [[*row[:4], f"{row[4]},00", row[5].lower(), *row[6:], ""] for row in reversed(rows)]
    with path.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Answers"], header, *rows, [""] * 9])
    assert merge(path).status == 0
    assert labels(tmp_path) == list("YNYNYNNN")


def test_an_unfinished_file_is_named_and_used(new, save, merge, tmp_path):
    page = new()
    outcome = merge(save(page, "Ann", saying("YYN     ")), save(page, "Bo", saying("YNNYN   ")))
    assert "Ann.csv is unfinished: Ann answered 3 of 8" in outcome.err
    assert "Nobody answered 3 of the 8" in outcome.err
    assert labels(tmp_path) == list("YNNYN")


def test_a_duplicate_is_refused(new, save, merge, tmp_path):
    page = new()
    first = save(page, "Ann", saying("Y" * 8))
    merge(first, save(page, "ann ", saying("N" * 8), tmp_path / "copy.csv")).assert_refused(
        "copy.csv", "duplicate of", "Ann.csv"
    )
    merge(first, first).assert_refused("duplicate of")
    assert not (tmp_path / "labels.json").exists()


def test_another_batch_is_refused_unless_its_page_is_named(new, save, merge, tmp_path):
    page, other = new(), new("Old dogs bark loudly.", "other.html")
    files = [save(page, "Ann", saying("Y" * 8)), save(other, "Bo", saying("N" * 8))]
    merge(page, *files).assert_refused("another batch", "Bo.csv")
    merge(*files).assert_refused("another batch", "Bo.csv")
    assert merge(page, other, *files).status == 0
    assert len({each.id for each in LabelledSet.read(tmp_path / "labels.json").sentences}) == 2


@pytest.mark.parametrize(
    ("old", "new_text", "message"),
    [
        ('"Y"', '"maybe"', "line 2 has 'maybe' under answer"),
        ('\n"1",', '\n"2",', "Upgrade sentprune"),
        ('"Ann","2"', '"Ann","1"', "line 3 answers item 1 again"),
        ('"Ann","2"', '"Ann","99"', "has an item 99"),
        ('"Ann","2"', '"Ann","two"', "'two' under item"),
        ('"Ann","2"', '"Bo","2"', "line 3 has another batch, page or name"),
        ('"answer"', '"reply"', "holds no answers"),
    ],
)
def test_a_damaged_file_is_refused(new, save, merge, old, new_text, message):
    path = save(new(), "Ann", saying("Y" * 8))
    path.write_text(path.read_text("utf-8").replace(old, new_text, 1), "utf-8")
    merge(path).assert_refused("Ann.csv", message)


def test_nothing_that_answers_depend_on_is_overwritten(new, save, cli, tmp_path):
    page = new()
    answers = save(page, "Ann", saying("Y" * 8))
    (tmp_path / "in.txt").write_text("Old dogs bark loudly.")
    cli("label", "new", tmp_path / "in.txt", "-o", page).assert_refused("not of this batch")
    for target in (page, answers):
        cli("label", "merge", answers, "-o", target).assert_refused("one of the inputs")


def test_a_missing_page_and_an_empty_text_are_explained(new, save, merge, cli, tmp_path):
    page = new()
    answers = save(page, "Ann", saying("Y" * 8))
    page.unlink()
    merge(answers).assert_refused("PAGE.html")
    cli("label", "new", "-", "-o", page, stdin="\n").assert_refused("no sentence")


@pytest.mark.parametrize(
    ("struck", "shorter", "expected"),
    [
        ("The [well-known] mayor left.", "The mayor left.", True),
        ("[Sadly], a [very] old man left.", "An old man left.", True),
        ("It rose [5%] today.", "It rose today.", True),
        ("我[昨天]走了。", "我走了。", True),
        ("He did[n't] go.", "He didn't go.", False),
        ("He did[n't] go.", "He did go.", False),
        ("The [well]-known mayor left.", "The known mayor left.", False),
        ("It cost [$]5 [today].", "It cost $5.", False),
        ("[He left] and she wept.", "She wept.", False),
        ("The [very] very old dog.", "The very very old dog.", False),
    ],
)
def test_a_fair_question_strikes_out_the_whole_words_that_its_result_lacks(
    struck, shorter, expected
):
    assert is_fair(Item(re.split(r"[][]", struck), shorter)) == expected


def test_answers_to_an_older_pages_false_questions_are_left_out(
    new, save, merge, page_data, tmp_path, monkeypatch
):
    text = "The well-known mayor didn't attend Monday's $5 million fund-raiser."
    fair = len(page_data(new(text, "fair.html"))["items"])
    with monkeypatch.context() as unfiltered:
        unfiltered.setattr(label_page, "is_fair", lambda _: True)
        page = new(text)
    false = len(page_data(page)["items"]) - fair
    outcome = merge(*(save(page, name, saying("Y" * 99)) for name in ("Ann", "Bo")))
    assert f"Left out {2 * false} answers to {false} questions" in outcome.err
    (merged,) = LabelledSet.read(tmp_path / "labels.json").sentences
    removable = [candidate.text for candidate, _ in merged.labelled_candidates()]
    assert len(removable) == fair
    assert "well-known" in removable
    assert not {"n't", "did", "well", "$"} & set(removable)


def test_names_in_an_unknown_encoding_are_told_apart(new, save, merge):
    def saved(name, encoding):
        path = save(page, name, saying("Y" * 8), page.with_name(f"{name}-{encoding}.csv"))
        path.write_text(path.read_text("utf-8-sig"), encoding)
        return path

    page = new()
    files = [saved("Иван", "cp1251"), saved("Олег", "cp1251"), saved("山田", "shift_jis")]
    assert json.loads(merge(*files).out)["tables"][0]["rows"][0]["annotators"] == 3
    merge(saved("Zoë", "cp1252"), saved("Zoë", "utf-8")).assert_refused("duplicate")


def test_text_in_another_encoding_needs_the_option(cli, page_data, tmp_path):
    (tmp_path / "in.txt").write_text("The old café closed on Friday.", "cp1252")
    command = ("label", "new", tmp_path / "in.txt", "-o", tmp_path / "page.html")
    cli(*command).assert_refused("--encoding")
    assert cli(*command, "--encoding", "cp1252").status == 0
    assert "café" in "".join(page_data(tmp_path / "page.html")["items"][0]["parts"])
