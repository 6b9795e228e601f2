"""Record Weka's answers for test_against_weka.py: python tests/classifiers/record_weka.py

Only tables that are new or have changed are run. All seven take about ten minutes.
"""

import json
from pathlib import Path

from sentprune.benchmarks.classifiers.against_weka import CLASSIFIERS, EXAMPLES
from sentprune.benchmarks.classifiers.design import table_digest
from sentprune.benchmarks.classifiers.weka import Weka
from sentprune.datasets.load import load_table
from sentprune.selection.folds import assign_folds
from sentprune.selection.search import RANKERS

RECORD = Path(__file__).with_name("weka_3.6.14.json")


def record(weka):
    figures = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    for name in ("default", *EXAMPLES):
        table = load_table(str(weka.example(name) or name))
        if figures.get(name, {}).get("table") == table_digest(table):
            continue
        folds = assign_folds(table, 10, seed=1)
        found = figures[name] = {"table": table_digest(table)}
        for classifier in CLASSIFIERS:
            run = weka.cross_validate(table, classifier, folds)
            found[classifier] = int((run.predicted == table.labels).sum())
        for method in RANKERS:
            found[method] = weka.attribute_scores(table, method).round(6).tolist()
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in figures.items())
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record(Weka())
