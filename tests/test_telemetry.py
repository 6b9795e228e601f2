import os
import subprocess
import sys

from sentprune.syntax.spacy_models import locate

SCRIPT = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)
    if event == "import" and arguments[0] == "onnxruntime":
        print("switch:", os.environ.get("ORT_DISABLE_TELEMETRY"))

sys.addaudithook(watch)
import sentprune
print(sentprune.compress("The old mill closed on Friday.", model="gentle"))
"""


def test_a_run_reports_to_nobody_and_leaves_only_our_cache_in_a_fresh_home(tmp_path):
    home, parser = tmp_path / "home", locate("en_core_web_sm")
    cache = home / ".cache" / "sentprune"
    (cache / "spacy").mkdir(parents=True)
    (cache / "spacy" / parser.name).symlink_to(parser)
    environment = {"HOME": str(home), "SENTPRUNE_CACHE": str(cache), "PATH": os.environ["PATH"]}
    result = subprocess.run(
        [sys.executable, "-P", "-c", SCRIPT], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("switch: 1\n")
    assert [*home.iterdir(), *cache.parent.iterdir()] == [cache.parent, cache]
