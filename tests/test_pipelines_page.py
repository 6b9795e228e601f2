"""The Python examples of docs/pipelines.md."""

import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[1] / "docs" / "pipelines.md"


@pytest.mark.filterwarnings("ignore::sentprune.SentpruneWarning")
def test_the_examples_run_in_order(capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)), {})
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) == 4
    assert "metadata={'page': 0}" in printed[-1]
