"""One question has one JSON body on the command line, over HTTP and in Python."""

import json
import shlex

import pytest
from fastapi.testclient import TestClient

from citewalk.api.http.server import create_app
from tests.support import CONVAI2

QUESTIONS = {
    "stats": ("stats", lambda g: g.stats()),
    "sources --limit 2": ("sources?limit=2", lambda g: g.sources(limit=2)),
    "search dialogue": ("search?q=dialogue", lambda g: g.search("dialogue")),
    "matches": ("matches", lambda g: g.matches()),
    "lineage aggregate": ("benchmarks/aggregate/lineage", lambda g: g.lineage("aggregate")),
    "impact ConvAI2": ("papers/ConvAI2/impact", lambda g: g.impact("ConvAI2")),
    "similar OPT LaMDA": ("papers/OPT/similar?also=LaMDA", lambda g: g.similar("OPT", "LaMDA")),
    "influential --since 2020": ("influential?since=2020", lambda g: g.influential(since=2020)),
    "method OPT": ("methods/OPT", lambda g: g.method("OPT")),
    "show OPT": ("papers/OPT", lambda g: g.paper("OPT")),
    "citers ConvAI2 --offset 5": (
        "papers/ConvAI2/citers?offset=5",
        lambda g: g.citers("ConvAI2", offset=5),
    ),
    "references OPT": ("papers/OPT/references", lambda g: g.references("OPT")),
    "results-citing ConvAI2 --depth 2 --via origin": (
        "papers/ConvAI2/citing-results?depth=2&via=origin",
        lambda g: g.results_citing("ConvAI2", depth=2, via="origin"),
    ),
    "results-citing ConvAI2 --no-inferred": (
        "papers/ConvAI2/citing-results?inferred=false",
        lambda g: g.results_citing("ConvAI2", inferred=False),
    ),
    "benchmarks --task dialogue": (
        "benchmarks?task=dialogue",
        lambda g: g.benchmarks(task="dialogue"),
    ),
    "leaderboard aggregate --where Params=2.7B": (
        "benchmarks/aggregate?where=Params=2.7B",
        lambda g: g.leaderboard("aggregate", where="Params=2.7B"),
    ),
    "origins Cornell": ("benchmarks/Cornell/origins", lambda g: g.origins("Cornell")),
    "path OPT LaMDA --undirected": (
        "paths?from=OPT&to=LaMDA&undirected=true",
        lambda g: g.path("OPT", "LaMDA", undirected=True),
    ),
}


@pytest.fixture
def http(graph):
    return TestClient(create_app(graph))


@pytest.mark.parametrize("command", QUESTIONS)
def test_the_faces_agree(pages, cli, http, command):
    route, ask = QUESTIONS[command]
    body = ask(pages).model_dump(mode="json")
    assert http.get(f"/api/v1/{route}").json() == body
    assert json.loads(cli(*shlex.split(command), "--json").stdout) == body
    assert cli(*shlex.split(command)).stdout.strip()


@pytest.mark.parametrize(
    ("command", "route", "exit_code", "status"),
    [
        ("show nothing", "papers/nothing", 3, 404),
        ("origins generation", "benchmarks/generation/origins", 3, 409),
        ("results-citing OPT --depth 0", "papers/OPT/citing-results?depth=0", 2, 422),
        ("results-citing OPT --via luck", "papers/OPT/citing-results?via=luck", 2, 422),
        ("citers OPT --limit -1", "papers/OPT/citers?limit=-1", 2, 422),
    ],
)
def test_failures_follow_the_contract(pages, cli, http, command, route, exit_code, status):
    result, response = cli(*command.split()), http.get(f"/api/v1/{route}")
    assert (result.exit_code, result.stdout, response.status_code) == (exit_code, "", status)
    assert result.stderr.startswith("Error: ")
    for candidate in response.json()["candidates"]:
        assert candidate["id"] in result.stderr


def test_without_a_store(cli, http):
    assert (cli("stats").exit_code, http.get("/api/v1/stats").status_code) == (4, 503)


@pytest.mark.parametrize(
    "name",
    [
        "10.48550/arXiv.1902.00098",
        "https://arxiv.org/abs/1902.00098v2",
        "10.48550%2Farxiv.1902.00098",
    ],
)
def test_a_name_in_a_route_may_hold_slashes(pages, http, name):
    assert http.get(f"/api/v1/papers/{name}").json()["id"] == CONVAI2
    assert http.get(f"/api/v1/papers/{name}/citers").json()["total"] == 30


def test_the_api_only_reads_and_types_every_answer(http):
    for route in http.get("/openapi.json").json()["paths"].values():
        assert list(route) == ["get"]
        assert "$ref" in route["get"]["responses"]["200"]["content"]["application/json"]["schema"]
