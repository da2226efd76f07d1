"""The shipped queries, `--cypher`, and the real Browser."""

import json
import shlex
from urllib.parse import parse_qs, urlsplit

import pytest

from citewalk.api.demo import load_examples
from citewalk.graph.stores.neo4j.browser import links
from tests import citers
from tests.support import FULL, OPT, table

UNLEARNING, PALM, RANKGAN = "arxiv:2210.01504", "arxiv:2004.07159", "arxiv:1705.11001"
FIRST_COLUMNS = [
    [f"OPT: Dialogue Avg F1 {score}" for score in (12.9, 12.4, 10.2)],
    [PALM, "arxiv:1905.02450"],
    [1],
    [OPT] * 3,
    ["RankGAN: NLL 8.247", "SeqGAN: NLL 8.736", "PG-BLEU: NLL 8.946", "MLE: NLL 9.038"],
    30,
    [],
    [],
    ["OPT"],
    ["MASS", "OPT", "SeqGAN"],
    [RANKGAN],
    ["github.com/pytorch/fairseq", "github.com/microsoft/MASS"],
    [UNLEARNING, RANKGAN, PALM],
    ["arxiv:2202.03629"],
    ["Jun Wang", "Lantao Yu", "Weinan Zhang", "Yong Yu"],
]
HOSTILE = 'it\'s "a" `b` \\u0027 \\ & #c +d AND (e* ;'


@pytest.fixture
def examples(neo4j, store):
    load_examples(store)
    neo4j.open(store).sync()
    return neo4j


def test_every_shipped_query_gives_its_rows(examples):
    for example, expected in zip(links.examples(), FIRST_COLUMNS, strict=True):
        column = [row[0] for row in examples.rows(example.query)]
        assert (len(column) if isinstance(expected, int) else column) == expected, example.title
        assert not set(example.query) & set("&#")


def assert_finds_the_same(neo4j, cli, command):
    body = json.loads(cli(*command, "--json").stdout)
    printed = cli(*command, "--cypher", **neo4j.environment)
    [linked] = parse_qs(urlsplit(printed.stderr.split()[-1]).query)["arg"]
    assert linked == printed.stdout.strip()
    assert not set(linked) & set("&#")
    rows = neo4j.rows(printed.stdout)
    if command[0] == "path":
        chains = [[n["id"] for n in p["nodes"] if n["kind"] == "paper"] for p in body["paths"]]
        assert [row["papers"] for row in rows] == chains, command
    else:
        expected = [
            item["paper"]["id"] if command[0] == "origins" else item["id"] for item in body["items"]
        ]
        assert sorted(row["id"] for row in rows) == sorted(expected), command


def test_printed_cypher_finds_what_its_command_finds(examples, cli):
    for command in (
        "results-citing ConvAI2",
        "results-citing ConvAI2 --no-inferred --depth 2",
        "results-citing SeqGAN --via uses,dataset --task 'language generation'",
        "results-citing SeqGAN --via origin",
        "origins aggregate",
        "origins aggregate --no-inferred",
        "leaderboard aggregate --where Params=2.7B",
        "path OPT LaMDA --undirected",
        "path ConvAI2 OPT",
        "path benchmark:Synthetic SeqGAN",
        "path method:OPT ConvAI2",
        "path result:699020e03a6c314849fe4e48 ConvAI2 --no-inferred",
    ):
        assert_finds_the_same(examples, cli, shlex.split(command))


def test_queries_on_purposes(neo4j, store, save, cli):
    neo4j.open(store).load(*citers.files(save))
    rows = {example.title: neo4j.rows(example.query) for example in links.examples()[6:8]}
    assert [row["reason"][:14] for row in rows["Who builds on a paper?"]] == ["In Experiments"] * 2
    [row] = rows["Who beats a baseline that they compare with?"]
    assert (row["paper"][:5], row["rank"], row["baseline_rank"]) == ("Tidal", 3, 5)
    for command in (
        "results-citing BoatNet --depth 2 --purpose uses",
        "results-citing BoatNet --purpose compares --purpose mentions",
        "path Buoy BoatNet",
        "path Buoy BoatNet --purpose mentions",
    ):
        assert_finds_the_same(neo4j, cli, shlex.split(command))


def test_hostile_text_stays_text(neo4j, store, save, cli):
    row = ("T", HOSTILE, HOSTILE, 1, HOSTILE, "p", json.dumps({"a": HOSTILE}))
    graph = neo4j.open(store)
    graph.load(
        save("p.csv", table("id,title", [(HOSTILE, HOSTILE)])),
        save("c.csv", table("citing,cited", [("p", HOSTILE)])),
        save("r.csv", table("task,dataset,metric,value,method,paper,config", [row])),
    )
    assert graph.search(HOSTILE, kind="paper").items[0].name == HOSTILE
    for command in (
        ["results-citing", HOSTILE],
        ["path", "p", HOSTILE],
        ["leaderboard", HOSTILE, "--where", f"a={HOSTILE}"],
    ):
        assert_finds_the_same(neo4j, cli, command)


def test_the_links_work_in_the_real_browser_which_calls_no_other_host(examples, browser):
    hosts = set()
    style = (links.style_command(), "text=rgb(76,120,190)", 1)
    drawing = (links.examples()[0].query, "svg g.node", 6)
    for query, outcome, times in (style, drawing) if FULL else (drawing,):
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.on("requestfinished", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.goto(links.link(examples.address, query))
        page.get_by_test_id("password").fill(examples.address.password)
        page.get_by_test_id("connect").click()
        page.get_by_text("You are connected").first.wait_for()
        page.get_by_test_id("editor-Run").first.click()
        page.locator(outcome).nth(times - 1).wait_for()
        page.close()
    assert hosts - {None} == {"127.0.0.1"}
