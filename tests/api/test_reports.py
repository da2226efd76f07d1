import csv
import html
import io
import re
from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given
from markdown_it import MarkdownIt

import citewalk
from citewalk.api.present.diagram import layout
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.formats import FORMATS
from citewalk.graph.questions.shared.evidence import PathEdge, PathNode
from tests.graph.questions.test_traversals import edges
from tests.support import CONVAI2, OPT, table

HOSTILE = '=cmd|"a"] --> <script>x</script> [l](javascript:y) `z` }{ \\input{e} & 5% \\'
COMMANDS = ("path p q", "results-citing q", "origins D", "lineage D")


@pytest.fixture
def hostile(graph, load):
    load(
        papers=table("id,title,authors", [("p", HOSTILE, HOSTILE)]),
        citations="citing,cited\np,q\n",
        results=table(
            "task,dataset,metric,value,method,paper,date",
            [(HOSTILE, "D", HOSTILE, 1, HOSTILE, "p", 2020)],
        ),
    )
    return graph


@pytest.mark.parametrize("command", COMMANDS)
def test_hostile_titles_stay_text_in_every_format(hostile, cli, command):
    text = {name: cli(*command.split(), "--format", name).stdout for name in FORMATS}
    assert HOSTILE in html.unescape(text["html"])
    assert "<script" not in text["html"]
    drawn = list(ElementTree.fromstring(text["svg"]).iter())
    assert HOSTILE in [element.text for element in drawn]
    assert not any(element.tag.endswith("script") for element in drawn)
    rendered = MarkdownIt().enable("table").render(text["markdown"])
    assert HOSTILE in html.unescape(rendered)
    assert not re.search("<script|<a |<code>", rendered)
    for label in re.findall(r'"(.*)"', text["mermaid"]):
        assert re.fullmatch(r"(?:[\w ,.-]|#\d+;)+", label)
    for line in text["dot"].splitlines()[2:-1]:
        assert re.fullmatch(r' *n\d( -> n\d)? \[label="(?:[^"\\]|\\.)*", \w+=\w+\];', line)
    cells = [cell for row in csv.reader(io.StringIO(text["csv"])) for cell in row]
    assert any(cell.startswith("'=cmd") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_the_html_report_is_one_file_with_finding_picture_hops_and_gaps(pages, cli, tmp_path):
    assert cli("results-citing", "ConvAI2", "-o", "report.html").exit_code == 0
    page = (tmp_path / "report.html").read_text()
    for part in (
        "3 results cite",
        "<svg",
        'class="arrow guess"',
        "Each hop",
        "Guesses",
        "30 of 179",
    ):
        assert part in page
    assert 'href="https://mlsanity.com/paper/1902.00098/"' in page
    assert not re.search(r"\bsrc=|<script|stylesheet", page)


def test_a_report_cannot_overwrite_the_store(pages, cli, store):
    assert cli("origins", "Cornell", "--format", "csv", "-o", store).exit_code == 2
    assert pages.stats().papers == 37


@given(edges)
def test_nodes_never_overlap_and_stand_in_order_of_time(citations):
    picture = Picture()
    for ends in citations:
        nodes = (PathNode(kind="paper", id=n, name=n, year=2000 + ord(n) % 3) for n in ends)
        picture.join(*nodes, PathEdge(type="CITES", sources=[]))
    placed = layout.lay_out(picture)
    by_year = sorted(picture.nodes.values(), key=lambda node: node.year)
    for early, late in combinations(by_year, 2):
        one, other = placed.centres[early.id], placed.centres[late.id]
        assert abs(one[0] - other[0]) >= layout.WIDTH or abs(one[1] - other[1]) >= layout.HEIGHT
        assert early.year == late.year or one[placed.is_vertical] < other[placed.is_vertical]


def assert_tables_load_back(graph, tmp_path):
    graph.export(tmp_path / "out", format="tables")
    copy = citewalk.open(tmp_path / "copy.db")
    assert not any(source.problems for source in copy.load(tmp_path / "out").sources)

    def contents(of):
        network = of.to_networkx()
        results = [
            sorted(data.items()) for _, data in network.nodes(data=True) if data["kind"] == "result"
        ]
        others = network.subgraph(
            key for key, kind in network.nodes(data="kind") if kind != "result"
        )
        return sorted(map(str, results)), dict(others.nodes(data=True)), set(others.edges)

    assert contents(copy) == contents(graph)
    return copy


def test_exported_tables_load_back(pages, hostile, tmp_path):
    copy = assert_tables_load_back(hostile, tmp_path)
    assert copy.results_citing("ConvAI2").total == 3
    assert ",=" not in (tmp_path / "out" / "papers.csv").read_text()


def test_networkx_reads_the_graphml(pages, hostile, cli):
    network = nx.parse_graphml(cli("export").stdout)
    assert network.nodes["id:p"]["label"] == HOSTILE
    assert network.edges[OPT, CONVAI2]["type"] == "CITES"
    assert Counter(kind for _, kind in network.nodes(data="kind"))["result"] == 24


def test_a_part_holds_what_is_around_its_paper_or_board(pages):
    assert {OPT, CONVAI2} < set(pages.to_networkx(paper="OPT"))
    kinds = Counter(kind for _, kind in pages.to_networkx(benchmark="Cornell").nodes(data="kind"))
    assert (kinds["paper"], kinds["result"], kinds["benchmark"]) == (2, 4, 1)


def test_bibtex_loads_back_with_its_titles(pages, hostile, tmp_path):
    hostile.export(tmp_path / "out.bib")
    assert "\\input" not in (tmp_path / "out.bib").read_text()
    copy = citewalk.open(tmp_path / "copy.db")
    copy.load(tmp_path / "out.bib")
    assert copy.paper(OPT).title == pages.paper(OPT).title
    assert copy.search("cmd script").total == 1


def test_a_citation_of_a_later_paper_is_marked_in_every_format(graph, load, cli):
    load(citations="citing,cited\n1501.00001,2101.00002\n")
    for options in (
        [],
        *(["--format", name] for name in ("markdown", "html", "svg", "mermaid", "dot", "csv")),
    ):
        assert "against time" in cli("path", "1501.00001", "2101.00002", *options).stdout.lower()
    assert "against time" in cli("references", "1501.00001").stdout


def test_a_picture_orders_papers_by_first_appearance(graph, load, cli):
    load(papers="id,year\n1810.00001,2019\n", citations="citing,cited\n1811.00001,1810.00001\n")
    picture = cli("path", "1811.00001", "1810.00001", "--format", "svg").stdout
    assert (">2018<" in picture, ">2019<" in picture) == (True, False)
