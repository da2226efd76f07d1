import csv
import html
import io
import re
import shlex
import shutil
import subprocess
from base64 import b64decode
from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from markdown_it import MarkdownIt

import citewalk
from citewalk.api.http.server import create_app
from citewalk.api.present.diagram import layout
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.formats import FORMATS
from citewalk.graph.answers.evidence import PathEdge, PathNode
from tests import landscape
from tests.graph.questions.test_traversals import edges
from tests.landscape import BOARD
from tests.support import CONVAI2, OPT, cells, table, unavailable

HOSTILE = '=cmd|"a"] --> <script>x</script> [l](javascript:y) `z` }{ \\input{e} & 5% \\'
COMMANDS = ("path p q", "results-citing q", "origins D", "lineage D", "map p", "impact q")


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
    graph.direction("D", HOSTILE, "higher")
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
        assert re.fullmatch(r' *(graph|n\d( -> n\d)?) \[label="(?:[^"\\]|\\.)*", \w+=\w+\];', line)
    fields = [cell for row in csv.reader(io.StringIO(text["csv"])) for cell in row]
    assert any(cell.startswith("'=cmd") for cell in fields)
    assert not any(cell.startswith("=") for cell in fields)


@pytest.mark.parametrize("command", COMMANDS)
def test_graphviz_draws_every_node_and_arrow_with_its_text(hostile, cli, command):
    if not shutil.which("dot"):
        unavailable("there is no Graphviz on the PATH")
    source = cli(*command.split(), "--format", "dot").stdout
    done = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    groups = list(ElementTree.fromstring(done.stdout).iterfind(".//{*}g"))
    drawn = Counter(group.get("class") for group in groups)
    assert drawn["node"] == len(re.findall(r"(?m)^ *n\d+ \[", source)) > 0
    assert drawn["edge"] == len(re.findall(r"(?m)^ *n\d+ -> ", source))
    labels = [
        "".join(line.text for line in group.iterfind("{*}text"))
        for group in groups
        if group.get("class") == "node"
    ]
    # A label is wrapped, so it is compared without its spaces.
    assert any("".join(HOSTILE.split()) in "".join(label.split()) for label in labels)


def test_the_html_report_is_one_file_with_finding_picture_hops_and_gaps(pages, cli, tmp_path):
    assert cli("results-citing", "ConvAI2", "-o", "report.html").exit_code == 0
    page = (tmp_path / "report.html").read_text()
    for part in (
        "3 results cite",
        "<svg",
        'class="arrow guess"',
        "The evidence for the first",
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


@pytest.fixture
def field(graph, tmp_path):
    graph.load(*landscape.write(tmp_path))
    return graph


def finding(cli, command):
    text = cli(*shlex.split(command), "--format", "markdown").stdout
    return text.splitlines()[2].removeprefix("**Finding:** ")


def test_a_table_holds_everything_unless_limited_and_a_picture_says_what_it_lacks(field, cli):
    total = field.results_citing("Keystone").total
    http = TestClient(create_app(field))
    for limit, rows in (((), total), (("--limit", 50), 50)):
        assert (
            cli("results-citing", "Keystone", "--format", "csv", *limit).stdout.count("\n")
            == rows + 1
        )
    assert (
        http.get("/reports/results-citing?paper=Keystone&format=csv").text.count("\n") == total + 1
    )
    for name in ("svg", "mermaid", "dot", "html"):
        text = cli("results-citing", "Keystone", "--format", name).stdout.replace("\\n", " ")
        assert f"It shows 12 of {total} results" in text
        assert "2015" in text
    assert "It shows 5 of 36" in cli("origins", BOARD, "--format", "svg", "--limit", 5).stdout
    assert "It shows 0 of 36" in cli("origins", BOARD, "--format", "svg", "--offset", 100).stdout


def test_findings_fit_the_case(graph, load, cli):
    rows = "T,D,F1,1,,a,2020\nT,D,F1,0,,,2021\nT,D,Extra,Yes,,a,2020\nU,E,F1,1,M,a,\n"
    load(
        citations="citing,cited\nthird,a\nthird,b\na,c\n",
        results=f"task,dataset,metric,value,method,paper,date\n{rows}",
    )
    assert {
        command: finding(cli, command)
        for command in ("path a b --undirected", "path c a --undirected", "path a a", "path a b")
    } == {
        "path a b --undirected": "id:a and id:b are linked by a third paper, "
        "which cites both: id:third. A shorter one may exist, as some references are not loaded.",
        "path c a --undirected": "It goes the other way: id:a leads to id:c through 1 citation.",
        "path a a": "Both ends are the same paper, id:a.",
        "path a b": "No path from id:a to id:b is known.",
    }
    assert "directly, with no citation between" in finding(cli, "path benchmark:D a")
    assert finding(cli, "origins D").endswith(
        "no origin is known. 1 of the board's 2 results comes from 1 paper."
    )
    assert finding(cli, "lineage D").startswith(
        "The earliest dated result, of 2020, is still the record"
    )
    assert "Extra are not numbers" in finding(cli, "lineage D --metric Extra")
    assert finding(cli, "results-citing c --task U --via reporting --no-inferred") == (
        "1 result on U cites id:c, by their reporting paper alone, without guesses."
    )
    for name in ("svg", "mermaid", "dot"):
        assert "No path from" in cli("path", "a", "b", "--format", name).stdout


def test_a_report_is_dated_explains_its_terms_and_holds_its_other_formats(pages, cli):
    page = cli("results-citing", "ConvAI2", "--format", "html").stdout
    assert re.search(r"citewalk report · \d{4}-\d\d-\d\d", page)
    assert {"Origin", "Inferred", "Rank"} <= set(re.findall("<dt>(.*?)</dt>", page))
    assert "sota2:68fa" not in re.sub('"[^"]*"', "", page)
    inside = {
        name: b64decode(text) for text, name in re.findall(r'base64,([^"]+)"[^>]*>(\w+)', page)
    }
    assert inside.keys() == FORMATS.keys() - {"html"} | {"bibtex"}
    assert inside["csv"].decode() == cli("results-citing", "ConvAI2", "--format", "csv").stdout


def test_a_count_that_has_lost_its_millions_gets_them_and_noise_is_not_shown(graph, load, cli):
    values = ("7.8", "1.2M", "25M", "2B")
    load(
        results=table(
            "task,dataset,metric,value,method",
            [
                *(("T", "D", "Params", v, v) for v in values),
                ("T", "E", "F1", 77.28999999999999, "M"),
            ],
        )
    )
    assert [text for [(_, text)] in cells(graph.leaderboard("D"))] == ["1.2M", "7.8M", "25M", "2B"]
    assert "F1 77.29 " in cli("method", "M").stdout


def test_no_file_of_an_impact_report_is_cut_in_silence(cli, load, tmp_path):
    rows = [("T", f"D{n}", "F1", 1, f"M{n}", f"x:{n}") for n in range(1, 61)]
    load(
        results=table("task,dataset,metric,value,method,paper", rows),
        cites=table("citing,cited", [(row[-1], "x:0") for row in rows]),
    )

    def files(*options):
        page = cli("impact", "x:0", "--format", "html", *options).stdout
        links = re.findall(r'base64,([^"]+)" download="([^"]+)"', page)
        return page, {name: b64decode(content).decode() for content, name in links}

    page, whole = files()
    assert ("(50 of 60)" in page, "(10 of 60)" in page) == (True, True)
    assert len(whole["impact-of-x-0.csv"].splitlines()) == 61
    for ending in ("svg", "mmd", "dot"):
        assert "10 of 60 results" in re.sub(
            r"<[^>]+>|\\n|\s+", " ", whole[f"impact-of-x-0.{ending}"]
        )
    assert len(files("--limit", 7)[1]["impact-of-x-0-7-of-60.csv"].splitlines()) == 8
    for name in ("results-citing", "impact"):
        assert " of 60" in cli(name, "x:0", "--limit", 7, "--format", "markdown").stdout
    assert "7 of 60" in cli("results-citing", "x:0", "--limit", 7, "--format", "latex").stdout
