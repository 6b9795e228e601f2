import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.encoder.marks import Grade, looks_like_marks, parse_marks, read_marks
from sentprune.errors import SentpruneError

MARKED = "{1 So,} staff {! who work {2 very} late} eat{3 , because it helps}."
PHRASES = st.recursive(
    st.sampled_from(["a", "mill", "é,"]),
    lambda inner: st.builds("{{{} {} {}}}".format, st.sampled_from("123!"), inner, inner),
    max_leaves=6,
)


def test_marks_give_the_text_and_its_nested_phrases():
    marked = parse_marks(MARKED)
    assert marked.text == "So, staff who work very late eat, because it helps."
    assert [(marked.text[p.start : p.end], p.grade) for p in marked.phrases] == [
        ("So,", Grade.PADDING),
        ("who work very late", Grade.ESSENTIAL),
        ("very", Grade.DETAIL),
        (", because it helps", Grade.CONTENT),
    ]


@given(st.lists(PHRASES, max_size=4).map(" ".join))
def test_the_phrases_spell_the_marks_again(source):
    marked = parse_marks(source)
    pieces = list(marked.text)
    for start, end, grade in reversed(marked.phrases):
        pieces[start] = "{" + "123!"[grade] + " " + pieces[start]
        pieces[end - 1] += "}"
    assert "".join(pieces) == source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line", [MARKED, MARKED.replace("2 ", "2\xa0"), json.dumps({"marked": MARKED})]
)
def test_a_file_as_people_save_it_is_read(tmp_path, encoding, line):
    (path := tmp_path / "marks").write_bytes(f"{line}\r\n\r\n {line} ".encode(encoding))
    assert read_marks(path) == [parse_marks(MARKED)] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("It closed {2 today.", "never closed"),
        ("It closed today}.", "closes nothing"),
        ("It closed {4 today}.", "1, 2, 3 or !"),
    ],
)
def test_a_faulty_line_is_named(tmp_path, line, cause):
    (path := tmp_path / "marks.txt").write_text(f"{MARKED}\n{line}\n")
    with pytest.raises(SentpruneError, match=f"line 2: .*{cause}"):
        read_marks(path)


@pytest.mark.parametrize(("line", "cause"), [("// saved", "not JSON"), ('{"a": 1}', "no 'marked'")])
def test_a_stray_line_among_json_lines_is_named(tmp_path, line, cause):
    (path := tmp_path / "marks.jsonl").write_text(f"{line}\n{json.dumps({'marked': MARKED})}\n")
    with pytest.raises(SentpruneError, match=f"line 1.*{cause}"):
        read_marks(path)


def test_sparse_arff_rows_are_not_taken_for_marks():
    assert looks_like_marks(f"{MARKED}\nIt closed.\n")
    assert not looks_like_marks("@relation r\n@data\n" + "{1 yes, 3 no}\n" * 20)
