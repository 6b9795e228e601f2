from sentprune.benchmarks.parsing import attachment_scores, phrase_type_agreement
from sentprune.datasets.propbank import read_propbank
from sentprune.syntax.conllu import read_conllu


def test_conversion_scores_on_gold_treebanks(parser, corpora):
    gold = list(read_conllu(corpora / "ud" / "en_pud-ud-test.conllu"))[:200]
    assert attachment_scores(gold, parser)["LAS"] > 0.8
    records = read_propbank(corpora / "propbank-ewt" / "dev.jsonl.gz")
    assert phrase_type_agreement(record.sentence for record in records) > 0.75


def test_the_command_scores_heads_and_relations(cli, tmp_path):
    rows = [("Zoë", 2, "nsubj"), ("ate", 0, "root"), ("the", 2, "det"), ("soup", 2, "obl")]
    treebank = tmp_path / "gold.conllu"
    lines = (f"{n}\t{w}\t_\tX\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, h, r) in enumerate(rows, 1))
    treebank.write_text("".join(lines), "cp1252")
    outcome = cli("bench", "parser", treebank, "--encoding", "cp1252", "--format", "csv")
    assert [float(cell) for cell in outcome.out.splitlines()[1].split(",")[:2]] == [0.75, 0.5]
