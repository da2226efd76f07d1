"""A file with other line ends, marks or encoding loads the same, or the error names the cause."""

import json

import pytest

import citewalk
from citewalk.graph import limits
from citewalk.graph.model import ids
from tests.support import PAGES, table

SAMPLES = {
    "cited-by-page": PAGES[0].read_text(),
    "leaderboard-page": PAGES[2].read_text(),
    "papers": 'id,title,year\n1810.04810,Über Nets,2018\n10.1000/A,"Talk, More",2019\n',
    "citations": "citing,cited\n1902.00098,1810.04810\n10.1000/A,1902.00098\n",
    "edge-list": "# Citations\n1001\t9304045\n1001\t9308122\n",
    "results": "task,dataset,metric,value,method\nQA,Quiz,F1,88.25,Réseau\nQA,Quiz,F1,7,B\n",
    "bibtex": "@article{a,\n title = {Über Nets},\n doi = {10.1000/a},\n year = 2018\n}\n",
    "ris": "TY  - JOUR\nTI  - Über Nets\nDO  - 10.1000/a\nER  - \n",
    "csl-json": json.dumps([{"id": "a", "type": "article", "title": "Über"}], ensure_ascii=False),
    "wos-text": "PT J\nTI Über Nets\nDI 10.1000/a\nCR Ade O, 2010, DOI 10.1000/b\nER\n",
    "pubmed": "PMID- 7\nTI  - Über Nets.\n\nPMID- 8\nTI  - Talk.\n",
    "scopus-csv": "Title,Source title,EID\nÜber Nets,J,2-s2.0-1\n",
    "s2-papers": '{"corpusid": 1, "title": "Über Nets"}\n{"corpusid": 2}\n',
    "model-card": "---\nmodel-index:\n- name: Réseau\n  results:\n  - task: {name: QA}\n"
    "    dataset: {name: Quiz}\n    metrics: [{name: F1, value: 1.5}]\n---\n",
    "model-index": "Models:\n- Name: Réseau\n  Results:\n"
    "  - {Task: QA, Dataset: Quiz, Metrics: {F1: 1.5}}\n",
    "inspect": '{"status": "success",\n"eval": {"run_id": "a", "created": "2025-01-02", "task": '
    '"quiz", "model": "lab/Réseau", "dataset": {}, "config": {}},\n"results": {"scores": '
    '[{"name": "match", "metrics": {"f1": {"value": 0.5}}}]}}\n',
    "every-eval-ever": '{"source_metadata": {},\n"model_info": {"name": "Réseau"},\n'
    '"evaluation_results": [{"evaluation_name": "Quiz", "metric_config": {}, '
    '"score_details": {"score": 0.5}}]}\n',
}
SAVED = {
    "with CRLF": lambda text: text.replace("\n", "\r\n"),
    "with CR": lambda text: text.replace("\n", "\r"),
    "with a BOM": lambda text: "\ufeff" + text,
    "between empty lines": lambda text: f"\n\n{text}\n\n",
}


def contents(graph, path, **options):
    [source] = graph.load(path, **options).sources
    network = graph.to_networkx()
    return source.format, source.problems, dict(network.nodes(data=True)), list(network.edges)


@pytest.mark.parametrize("name", SAMPLES)
def test_line_ends_and_marks_change_nothing_and_other_encodings_are_named(graph, save, name):
    clean = contents(graph, save("file", SAMPLES[name]))
    assert clean[:2] == (name, [])
    for how, change in SAVED.items():
        assert contents(graph, save("file", change(SAMPLES[name]))) == clean, how
    with pytest.raises(citewalk.InvalidInputError, match="--encoding"):
        graph.load(wide := save("file", SAMPLES[name].encode("utf-16")))
    assert contents(graph, wide, encoding="utf-16") == clean


@pytest.mark.parametrize("encoding", ["klingon", "rot13", "ascii"])
def test_a_wrong_encoding_is_named(graph, save, encoding):
    with pytest.raises(citewalk.InvalidInputError, match=encoding):
        graph.load(save("file", SAMPLES["bibtex"].encode("latin-1")), encoding=encoding)


def test_a_page_copied_with_no_break_spaces(graph, save):
    text = SAMPLES["cited-by-page"].replace("## Built on by", "##\xa0Built\xa0on\xa0by")
    assert graph.load(save("page.md", text)).stats.citations == 30


@pytest.mark.parametrize("title", ["My citations", "Table 1"])
def test_a_title_above_an_edge_list_is_no_citation(load, title):
    loaded = load(edges=f"# Saved today\n{title}\n1\t2\n1\t3\n2\t3\n")
    assert loaded.stats.citations == 3
    assert "looks like a title" in loaded.sources[0].problems[0].reason


def test_whole_numbers_as_pandas_writes_them(graph, load):
    load(papers="id,pmid,corpus id\n7.0,123.0,45.0\n", citations="citing,cited\n7,8\n")
    assert graph.paper("7").ids == ["corpusid:45", "pmid:123", "id:7"]


def test_a_title_without_spaces_is_kept(graph, load):
    row = {"paper_title": "深度残差学习", "paper_url": "https://arxiv.org/abs/2001.00001"}
    load(
        tables=json.dumps([{"task": "T", "datasets": [{"dataset": "D", "sota": {"rows": [row]}}]}])
    )
    assert graph.paper("2001.00001").title == row["paper_title"]


def test_a_file_in_a_code_fence_is_told_how_it_begins(load):
    with pytest.raises(citewalk.InvalidInputError, match="begins with “```json”"):
        load(fenced=f"```json\n{SAMPLES['s2-papers']}```\n")


@pytest.mark.parametrize("passage", [7, 60, 10**6])
def test_where_a_table_is_cut_into_passages_changes_nothing(graph, save, monkeypatch, passage):
    rows = [(f"p{n}", f"Title {n}", 2000 + n) for n in range(20)]
    rows[5], rows[9], rows[14] = ("p5", 'Two\n"lines"', 2005), ("p9", "Nine", "soon"), ("", "", "")
    monkeypatch.setattr(limits, "PASSAGE_SIZE", passage)
    text = "My papers\n" + table("id,title,year", rows) + "a,b\nc,d,2020,more\nlast,Last,2020"
    [source] = graph.load(save("papers.csv", text)).sources
    assert [problem.place for problem in source.problems] == ["line 13", "line 25"]
    assert (source.loaded, graph.paper("p5").title) == (21, 'Two "lines"')
    assert (graph.paper("a").title, graph.paper("last").year) == ("b", 2020)


def test_an_address_with_a_space_for_a_host_keeps_its_form():
    normal = ids.normalise("https://\0a.org/b")
    assert ids.normalise(normal) == normal
