import re

import pytest


def test_help_lists_everyday_commands_first_and_rebuilding_last(cli):
    listed = re.findall(r"^│ ([a-z][\w-]*) ", cli("--help").out, re.MULTILINE)
    assert listed[:2] == ["compress", "bench"]
    assert listed[-1].startswith("train-")


@pytest.mark.parametrize("command", ["classifiers", "select", "features"])
def test_a_long_list_of_options_is_grouped_under_an_example(cli, command):
    text = cli("bench", command, "--help").out
    order = [f"Example: sentprune bench {command}", "─ Data ─", "--target", "─ Running ─", "--jobs"]
    assert sorted(order[1:], key=text.rindex) == order[1:]
    assert order[0] in text
