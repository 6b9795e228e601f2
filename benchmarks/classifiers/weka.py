"""Running Weka as a black box, on our tables and our folds."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sentprune.classifiers.specs import weka_options
from sentprune.datasets.arff import write_arff
from sentprune.datasets.table import Table
from sentprune.errors import SentpruneError
from sentprune.workers import child_process

DEBIAN_JAR = Path("/usr/share/java/weka.jar")
DEBIAN_EXAMPLES = Path("/usr/share/doc/weka/examples")
_EVALUATORS = {"info-gain": "InfoGainAttributeEval", "gain-ratio": "GainRatioAttributeEval"}


@dataclass(frozen=True)
class WekaRun:
    predicted: NDArray[np.intp]
    """Each row's class, or -1 where its fold did not finish in time."""
    seconds: float
    """CPU time of the finished folds."""


class Weka:
    def __init__(self, jar: Path | None = None) -> None:
        self.jar = (jar or DEBIAN_JAR).resolve()
        if not self.jar.is_file() or not shutil.which("java"):
            raise SentpruneError(
                f"This needs a Java development kit and {self.jar}. "
                "Run `apt install weka default-jdk-headless`, or name Weka's jar with --jar."
            )

    def example(self, name: str) -> Path | None:
        """One of the tables that come with Weka, in its own release or in Debian's."""
        paths = (folder / f"{name}.arff" for folder in (self.jar.parent / "data", DEBIAN_EXAMPLES))
        return next((path for path in paths if path.is_file()), None)

    def cross_validate(
        self, table: Table, spec: str, folds: NDArray[np.intp], time_limit: float | None = None
    ) -> WekaRun:
        """`folds` gives the fold in which each row is tested, or -1 if it is only trained on."""
        scheme, *options = weka_options(spec)
        arguments = ["cv", "folds.txt", f"weka.classifiers.{scheme}", *options]
        predicted, seconds = np.full(len(table), -1), 0.0
        for fold, line in enumerate(self._run(table, folds, arguments, time_limit)):
            elapsed, *classes = line.split()
            predicted[folds == fold] = list(map(int, classes))
            seconds += float(elapsed)
        return WekaRun(predicted, seconds)

    def attribute_scores(self, table: Table, method: str) -> NDArray[np.float64]:
        arguments = ["rank", f"weka.attributeSelection.{_EVALUATORS[method]}"]
        return np.array(self._run(table, np.empty(0, np.intp), arguments, None), np.float64)

    def _run(
        self, table: Table, folds: NDArray[np.intp], arguments: list[str], time_limit: float | None
    ) -> list[str]:
        driver = Path(__file__).with_name("WekaDriver.java")
        command = ["java", "-XX:+UseSerialGC", "-cp", os.fspath(self.jar), os.fspath(driver)]
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "table.arff").open("w", encoding="utf-8") as file:
                write_arff(table, file)
            np.savetxt(Path(folder, "folds.txt"), folds, "%d")
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            with child_process([*command, "table.arff", *arguments], cwd=folder, **pipes) as java:
                try:
                    output, errors = java.communicate(timeout=time_limit)
                except subprocess.TimeoutExpired as stopped:
                    output, errors = stopped.stdout or b"", b""
                if java.returncode:
                    cause = errors.decode(errors="replace").strip().partition("\n")[0]
                    raise SentpruneError(
                        f"Weka failed on {table.name} ({cause}). "
                        "Check --jar, and that java is a JDK."
                    )
        return bytes(output).decode().split("\n")[:-1]
