import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PARAGRAPH = (
    "The council voted on Tuesday to close the old bridge after Dr. Vale and the Harbour Trust "
    "found cracks in two arches. Repairs will take a year. Buses will use the ring road."
)


@pytest.mark.parametrize("width", range(24, 101, 4))
def test_hard_wrapped_lines_are_one_passage(passages, width):
    assert [p.text for p in passages(textwrap.fill(PARAGRAPH, width), "text")] == [PARAGRAPH]


def test_a_wrapped_paragraph_is_wrapped_again(output):
    text = "  One two three four five\n  six seven eight nine ten\n  eleven twelve.\n\nNext one.\n"
    assert output(text, "text", drop="two three four") == (
        "  One five six seven eight\n  nine ten eleven twelve.\n\nNext one.\n"
    )


def test_a_sentence_a_line_keeps_its_lines(output, passages):
    text = "The old bridge is closed to all traffic.\nThe new tunnel is open to all traffic.\n"
    assert [p.where for p in passages(text, "text")] == ["input, line 1", "input, line 2"]
    assert output(text, "text", drop="old new") == text.replace("old ", "").replace("new ", "")


def test_a_line_that_hangs_runs_on(passages):
    assert len(passages("The boat was raised by\nHolt and Sons early on Monday morning.")) == 1


def test_unpunctuated_lines_in_a_row_are_copied(passages):
    assert not passages("An old boat sank in the harbour\nOur shop opens at nine on all holidays")


def test_each_speaker_of_a_chat_keeps_a_line_and_a_name(output):
    text = "User: can you fix the old bike\nAssistant: I can fix the old bike\n"
    assert output(text, "text", drop="User: Assistant: old") == text.replace("old ", "")


def test_tags_around_a_sentence_are_no_part_of_it(passages, output):
    text = "<note>The old mill <b>is very</b> near <place> now.</note>\n"
    assert passages(text)[0].text == "The old mill is very near <place> now."
    assert output(text, "text", share=1) == "<note><b>is</b> <place></note>\n"


def test_wrapping_breaks_no_markup(output):
    text = "Please do run the old command\n`ls  -l old new` on the server.\n"
    assert output(text, "text", drop="old command") == (
        "Please do run the\n`ls  -l old new` on the server.\n"
    )


def test_headings_lists_tables_and_code_are_not_run_together(passages, output):
    text = textwrap.dedent("""\
        Notes on the Very Old Bridge
        The very old bridge is closed.

        What the very old council must do
        ---------------------------------
        - inspect the very old arches and
          report back in May
        - tell the very old residents
        2) Hire a very old crane

        arch    very old    cracked

            repair --very old --now please

        > They said that the very old bridge
        > would last.
        """)
    assert [p.text for p in passages(text, "text")] == [
        "The very old bridge is closed.",
        "inspect the very old arches and report back in May",
        "tell the very old residents",
        "Hire a very old crane",
        "They said that the very old bridge would last.",
    ]
    shorter = output(text, "text", drop="very old")
    assert "- inspect the arches and report\n  back in May\n- tell the residents\n2) H" in shorter
    assert shorter.endswith("> They said that the bridge would\n> last.\n")


@pytest.mark.parametrize("text", ["Big dogs can bark", "Big Dogs Bark At The Moon\n"])
def test_a_lone_line_is_a_sentence_not_a_heading(output, text):
    assert output(text, "text", drop="Big") == text.removeprefix("Big ")


def test_lines_give_one_line_each(pieces):
    found = pieces("a big dog\n\n  \n\tthe big\u2028cat \nbig end", "lines", drop="big")
    assert [piece.text for piece in found] == ["a dog\n", "\n", "  \n", "\tthe cat \n", "end"]
    assert all(piece.compressions[0][0].one_sentence for piece in found)


def test_conllu_gives_a_line_for_each_tree(output, passages):
    tree = (
        "# text = Big dogs bark\n"
        "1\tBig\tbig\tADJ\tJJ\t_\t2\tamod\t_\t_\n"
        "2\tdogs\tdog\tNOUN\tNNS\t_\t3\tnsubj\t_\t_\n"
        "3\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n\n"
    )
    assert output(tree * 2, "conllu", drop="Big") == "dogs bark\n" * 2
    assert passages(tree, "conllu")[0].tree[0].deprel == "amod"


@pytest.mark.parametrize("comment", ["", "# text = Big  dogs bark\n"])
def test_white_space_that_conllu_lists_as_words_is_left_out(passages, comment):
    rows = [(" ", 5), ("Big", 3), ("  ", 4), ("dogs", 5), ("bark", 0)]
    lines = (
        f"{n}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, (form, head) in enumerate(rows, 1)
    )
    (passage,) = passages(comment + "".join(lines), "conllu")
    words = [(passage.text[token.start : token.end], token.head) for token in passage.tree]
    assert words == [("Big", 1), ("dogs", 2), ("bark", -1)]


@pytest.mark.filterwarnings("ignore:Nothing in")
@settings(derandomize=True)
@given(
    st.text(" \n\t-*>#1.)aB,\r\x0c\u00a0é"), st.sampled_from(["text", "lines", "markdown", "html"])
)
def test_deleting_nothing_gives_the_input(output, text, input_format):
    assert output(text, input_format) == text
