"""docs/project.md, run as it is written."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from sentprune import SentpruneWarning

DOCS = Path(__file__).parents[1] / "docs"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / "project.md").read_text(), re.DOTALL)


def test_the_commands_show_what_the_page_does_and_python_agrees(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))
    shown = ""
    for block in blocks("sh"):
        _, *arguments = shlex.split(block.replace("\\\n", ""))
        outcome = cli(*arguments, *["--jobs", 1] * (arguments[0] == "bench"))
        assert outcome.status == 0, outcome.err
        shown += outcome.out
    shown += Path("predicted.csv").read_text()
    for excerpt in blocks("text"):
        assert excerpt in shown

    names = {}
    with pytest.warns(SentpruneWarning, match="customer_id"):
        exec("".join(blocks("python")), names)
    assert (
        names["new"]["prediction"].tolist() == pd.read_csv("predicted.csv")["prediction"].tolist()
    )
