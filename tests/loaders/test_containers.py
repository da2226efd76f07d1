"""A table means the same in every container, and one file may hold several."""

import pyarrow
import pytest
from pyarrow import parquet

import citewalk
from citewalk.graph.model.records import ResultRecord
from citewalk.loaders.discovery import read_sources
from tests.support import all_answers, codes, finding, table

TABLES = {
    "results": ("Task,Dataset,Metric,Score,Model,Paper", [("T", "D", "F1", "80.1", "Net", "p")]),
    "papers": ("id,title,year", [("p", "A Net", 2020), ("q", "Before Nets", 2019)]),
    "citations": ("citing,cited", [("p", "q"), ("", ""), ("Total", "")]),
}
DRAFT = """# Notes

## Scores

| Task | Dataset | Metric | Value | Method | Paper |
|:--|:--|:--|--:|:--|:--|
| QA | SQuAD | F1 | **93.2** | **BERT** | [Devlin et al.](https://arxiv.org/abs/1810.04805) |
| QA | SQuAD | F1 | 85.8 | ELMo* + BiDAF* | 1802.05365 |
| QA | SQuAD | | 1 | Broken | |

## Hardware

| GPU | Hours |
| --- | --- |
| A100 | 3 |

```bibtex
@article{elmo, title={Deep Contextualized Word Representations}, eprint={1802.05365}}
```
"""


def markdown(header, rows):
    columns = header.split(",")
    return "".join(f"| {' | '.join(map(str, r))} |\n" for r in (columns, "-" * len(columns), *rows))


def as_parquet(header, rows):
    sink, columns = pyarrow.BufferOutputStream(), zip(*rows, strict=True)
    parquet.write_table(pyarrow.table(list(map(list, columns)), header.split(",")), sink)
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize("container", [markdown, as_parquet])
@pytest.mark.parametrize("is_named", [False, True])
def test_each_kind_of_table_reads_as_it_does_in_csv(save, tmp_path, container, is_named):
    answers = []
    for write in (table, container):
        graph = citewalk.open(tmp_path / f"{write.__name__}.db")
        for kind, content in TABLES.items():
            graph.load(save(kind, write(*content)), format=kind if is_named else None)
        assert graph.results_citing("q").total == 1
        answers.append(all_answers(graph, ["p", "q"]))
        for source in answers[-1]["sources", "{}"]["items"]:
            del source["problems"]  # Their lines differ.
    assert answers[0] == answers[1]


def test_one_file_holds_tables_and_a_bibliography(graph, save):
    loaded = graph.load(save("draft.md", DRAFT), cited_by="My Draft")
    [source] = loaded.sources
    assert (source.format, source.loaded) == ("results, bibtex", 3)
    assert [problem.place for problem in source.problems] == ["line 9"]
    assert "“Hardware”" in finding(loaded, "about-file")
    assert [(i.method, i.value, i.paper.id) for i in graph.leaderboard("SQuAD").items] == [
        ("BERT", 93.2, "arxiv:1810.04805"),
        ("ELMo* + BiDAF*", 85.8, "arxiv:1802.05365"),
    ]
    assert [item.id for item in graph.references("My Draft").items] == ["arxiv:1802.05365"]


def test_a_file_with_no_known_table_is_refused_by_its_first(graph, save):
    with pytest.raises(citewalk.InvalidInputError, match="lacks the column metric and value"):
        graph.load(save("a.md", markdown("Task,Dataset,Method,F1", [("T", "D", "Net", "soon")])))


def test_a_folder_is_not_searched_for_parts(graph, save):
    save("in/README.md", DRAFT)
    loaded = graph.load(save("in/c.csv", "citing,cited\na,b\n").parent)
    assert (loaded.stats.results, "passed-over" in codes(loaded)) == (0, True)


def test_a_file_is_read_into_records_without_a_store(save, tmp_path):
    [source] = read_sources(draft := save("draft.md", DRAFT))
    methods = [record.method for record in source.records if isinstance(record, ResultRecord)]
    assert (len(methods), source.account.tally.skipped) == (2, 1)
    assert list(tmp_path.iterdir()) == [draft]


def test_two_kinds_of_list_are_not_both_taken_for_a_papers_references(graph, save):
    notes = save("notes.md", markdown(*TABLES["papers"]) + "\n" + DRAFT)
    with pytest.raises(citewalk.InvalidInputError, match="several lists of papers"):
        graph.load(notes, cited_by="p")
    assert graph.load(save("draft.md", DRAFT), cited_by="mine:draft").added.citations == 1
