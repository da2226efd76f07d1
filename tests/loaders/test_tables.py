import bz2
import gzip
import lzma

import pytest

from citewalk import InvalidInputError, NotFoundError
from citewalk.loaders.fields import read_date
from tests.support import finding

CLEAN = """\
task,dataset,metric,value,method,paper,date
QA,Quiz,NLL,8.247,Net,1902.00098,2019-01-31
QA,Quiz,NLL,11.5,Other,10.1000/x,2020-02-28
"""
HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace("8.2", "8,2").replace("11.5", "11,5"),
    "quoted decimal commas": CLEAN.replace("8.247", '"8,247"').replace("11.5", '"11,5"'),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,,,,\n\n"),
    "title": "Results by task, dataset\nExported 2024,,\n\n" + CLEAN,
    "synonyms": "Task,DATASET,Metric Name,Score,Model,Paper_ID,Date\n" + BODY,
    "padding": CLEAN.replace(",", " , "),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "header twice": CLEAN + HEADER + "\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "full-width digits": CLEAN.replace("1902", "\uff11\uff19\uff10\uff12"),
    "dates": CLEAN.replace("2019-01-31", "31.01.2019").replace("2020-02-28", "2/28/2020"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it_gives_the_clean_result(graph, load, content):
    assert load(results=content).sources[0].problems == []
    assert [(r.method, r.value, r.paper.id, r.date) for r in graph.leaderboard("Quiz").items] == [
        ("Net", 8.247, "arxiv:1902.00098", "2019-01-31"),
        ("Other", 11.5, "doi:10.1000/x", "2020-02-28"),
    ]


REFUSED = {
    "not in a known format": "Dear diary,\nnothing happened.\n",
    "it is empty": "",
    "lacks the column value": "task,dataset,metric\nQA,Quiz,F1\n",
    "lacks the column cited": "citing,year\na,2020\n",
    "two columns are called": "citing,cited,cited\na,b,c\n",
    "never closed": 'id,title\na,"Open\nb,Next\n',
    "cut short": gzip.compress(CLEAN.encode())[:-12],
    "not UTF-8": CLEAN.replace("Net", "Réseau").encode("cp1252"),
    "UTF-8": CLEAN.encode("utf-16"),
    "damaged or cut short": b"PK\x03\x04....",
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_a_bad_file_is_refused_by_name_and_cause_and_changes_nothing(pages, load, cause, content):
    before = pages.stats()
    with pytest.raises(InvalidInputError, match=rf"bad\.txt.*{cause}"):
        load(good=CLEAN, bad=content)
    assert pages.stats() == before


def test_a_shortened_arxiv_id_is_reported_and_makes_no_paper(graph, load):
    [source] = load(citations="citing,cited\n1902.00098,1810.04810\n1705.11001,1810.0481\n").sources
    assert (source.loaded, source.skipped, source.problems[0].place) == (1, 1, "line 3")
    assert "spreadsheet" in source.problems[0].reason
    assert graph.stats().papers == 2


def test_strict_refuses_a_file_with_one_bad_record(graph, save):
    with pytest.raises(InvalidInputError, match="line 3"):
        graph.load(save("c.csv", "citing,cited\na,b\nc,\n"), strict=True)


def test_an_unreadable_optional_field_is_dropped_and_its_record_stays(graph, load):
    [source] = load(papers="id,title,year,doi\np,A Paper,soon,nonsense\n").sources
    assert (source.loaded, source.dropped_fields) == (1, 2)
    assert (graph.paper("p").title, graph.paper("p").year) == ("A Paper", None)


def test_a_row_with_too_many_cells_is_not_misread(load):
    [source] = load(results="task,dataset,metric,value\nT,D,F1,82,5\nT,D,F1,80\n").sources
    assert (source.loaded, source.skipped) == (1, 1)


def test_a_comma_that_could_mean_either_is_not_guessed(graph, load):
    [source] = load(results="task\tdataset\tmetric\tvalue\nT\tD\tF1\t1,514\n").sources
    assert graph.leaderboard("D").items[0].value is None
    assert "decimals or thousands" in source.problems[0].reason


def test_repeats_and_self_citations_are_counted(load):
    [source] = load(edges="# citing cited\n1 2\n1\t2\n2001.00001v1 2001.00001v2\n").sources
    assert (source.records, source.loaded, source.repeats, source.self_citations) == (3, 1, 1, 1)


def test_rows_with_one_id_are_one_result_only_within_a_file(graph, load):
    header = "id,task,dataset,metric,value,method\n"
    load(one=header + "r,T,D,F1,1,A\nr,T,D,EM,2,\n", two=header + "r,T,D,F1,3,B\n")
    assert [len(item.scores) for item in graph.leaderboard("D").items] == [1, 2]


def test_a_home_page_or_repository_is_a_link_and_no_paper(graph, load):
    rows = "T,D,F1,2,https://github.com/a/b\nT,D,F1,1,https://company.example\n"
    assert load(results="task,dataset,metric,value,paper\n" + rows).stats.papers == 0
    assert graph.leaderboard("D").items[0].links == ["https://github.com/a/b"]


def test_a_title_without_an_id_is_a_paper(graph, load):
    load(papers="title,authors,year\nMy Draft,Ada; Grace,2026\n")
    assert graph.paper("my draft").authors == ["Ada", "Grace"]


def test_format_overrides_the_content(graph, save):
    assert graph.load(save("e", "alpha beta\n"), format="edge-list").stats.citations == 1


def test_a_wrong_format_is_refused(graph, save):
    with pytest.raises(InvalidInputError, match="none of its records"):
        graph.load(save("e", "three words here\n"), format="edge-list")


def test_a_folders_other_files_are_passed_over_with_a_note(graph, save):
    save("in/README.md", "# Notes\n\nSome words.\n")
    folder = save("in/deep/r.csv", CLEAN).parent.parent
    assert "README.md" in finding(graph.load(folder), "passed-over")
    assert graph.unload(folder).stats.results == 0
    with pytest.raises(NotFoundError):
        graph.unload(folder)


@pytest.mark.parametrize("date", ["01/02/2024", "2024-13-01", "31/01/24"])
def test_a_doubtful_date_is_not_guessed(date):
    with pytest.raises(ValueError, match="write it as"):
        read_date(date)


@pytest.mark.parametrize(
    "text",
    [
        "paper_id,cited_paper_id\na1,b1\n",
        "paper,cites\na1,b1\n",
        "node1,node2\na1,b1\n",
        "# cited citing\nb1 a1\n",
    ],
)
def test_other_headers_of_citations(graph, load, text):
    assert load(citations=text).stats.papers == 2
    assert graph.path("a1", "b1").paths[0].hops == 1


@pytest.mark.parametrize("cell", ["1706.03762; 1409.0473", "10.1145/3065386;10.1038/nature14539"])
def test_several_ids_in_one_cell_make_no_paper(load, cell):
    loaded = load(citations=f"citing,cited\na,{cell}\n")
    assert (loaded.stats.papers, loaded.sources[0].skipped) == (0, 1)


def test_a_list_that_lost_a_row_is_not_complete(graph, save):
    graph.load(save("c.csv", "citing,cited\na,b\na,1409.473\nc,b\n"), complete=True)
    assert [graph.paper(name).reference_list for name in "ac"] == ["partial", "complete"]


def test_a_results_paper_is_found_in_any_of_its_columns(graph, load):
    rows = "T,D,F1,3,Devlin 2019,https://arxiv.org/abs/1810.04805,,,\nT,D,F1,2,,,10.1000/x,,\nT,D,F1,1,,,,Mine,5\n"
    loaded = load(results="task,dataset,metric,value,paper,paper url,doi,paper title,gpu\n" + rows)
    papers = [item.paper.name for item in graph.leaderboard("D").items]
    assert papers == ["arxiv:1810.04805", "doi:10.1000/x", "Mine"]
    assert "gpu" in finding(loaded, "about-file")


def test_one_row_number_for_two_papers_is_refused(graph, load):
    load(one="id,title\n2,Second paper on dogs\n")
    with pytest.raises(InvalidInputError, match="number their own rows"):
        load(two="id,title\n2,Protein folding atlas\n")
    assert (graph.paper("2").title, graph.stats().sources) == ("Second paper on dogs", 1)


def test_mixed_units_are_converted(graph, load):
    load(results="task,dataset,metric,value\nT,D,Latency,1.5 s\nT,D,Latency,20 ms\n")
    assert [row.scores[0].value for row in graph.leaderboard("D").items] == [20, 1500]
