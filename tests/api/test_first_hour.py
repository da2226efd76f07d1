"""A new user's first hour, and `get` on a bad day, with a generated archive of the real shape."""

import itertools
import json
import random
import shutil
import subprocess
import sys
from collections import Counter

import pytest

import citewalk
from bench.archive import Field
from tests.services import HANG
from tests.support import FULL, all_answers, wait_until

PACE = 0.02
SHARE = 0.03 if FULL else 0.005  # Of the real archive's size.
# The command line, with every pause of the clients a fiftieth as long.
HURRIED = f"""
from citewalk.__main__ import main
from citewalk.loaders.input import http
from citewalk.loaders.services import service, semantic_scholar
semantic_scholar.SemanticScholar.seconds_between_requests = http.FIRST_PAUSE_SECONDS = {PACE}
service.BUSY_PAUSE_SECONDS *= {PACE} / 10
main()
"""


@pytest.fixture
def field(hub, services, monkeypatch):
    """Every paper cites the first one, and two others."""
    for name in ("S2", "OPENALEX"):
        monkeypatch.delenv(f"CITEWALK_{name}_KEY")
    field, chance = Field(SHARE), random.Random(3)
    field.write(hub.folder)
    papers = [arxiv for _, _, arxiv in field.papers]
    services.titles = {arxiv: title for _, title, arxiv in field.papers}
    services.references = {paper: [papers[0], *chance.sample(papers, 2)] for paper in papers[1:]}
    services.references[papers[0]] = papers[1:2]
    services.citers = lambda paper: [p for p in papers[:40] if paper in services.references[p]]
    return field


def start(*words, store):
    command = [sys.executable, "-c", HURRIED, "--store", store, *words]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def run(*words, store):
    with start(*words, store=store) as process:
        said = process.stdout.read()
    assert process.returncode == 0, said
    return said


def test_the_first_hour(field, hub, services, cli, store):
    rows = Counter()
    for task in Field(SHARE).evaluations():
        rows[task["task"]] = sum(len(board["sota"]["rows"]) for board in task["datasets"])
    [(task, _)] = rows.most_common(1)
    assert "CITEWALK_S2_KEY" in run("get", "--task", task.lower(), store=store)
    assert len(services.requests) + 2 * len(hub.downloads) <= 50

    graph, famous = citewalk.open(store), field.papers[0][2]
    board = graph.benchmarks(task=task).items[0]
    citing = graph.results_citing(famous, task=task)
    assert (citing.total > rows[task] / 2, citing.unchecked <= 9) == (True, True)
    assert graph.results_citing(famous).unchecked > 0  # Other tasks' papers were not asked for.
    assert graph.origins(board.id).origin_papers > 0
    assert "https://github.com/" in cli("leaderboard", board.id, "--has-code").stdout

    table = graph.leaderboard(board.id)
    leader = table.items[0]
    cli("watch", leader.paper.id, board.id)
    cli("update")
    cli("news", "--seen")
    assert "No news" in cli("news").stdout

    newcomer, better = "2612.00001", "99.9" if table.direction == "higher" else "19.9"
    services.references[newcomer] = [leader.paper.id.removeprefix("arxiv:")]
    services.titles[newcomer] = "Usurper: A Better Way"
    earlier = services.citers
    services.citers = lambda paper: earlier(paper) + [newcomer] * (paper in leader.paper.id)
    row = {"id": 1, "model_name": "Usurper", "metrics": {table.metric: better}}
    services.boards[task, board.dataset] = [row | {"paper_arxiv_id": newcomer}]
    assert cli("update").exit_code == 0
    record, citer = json.loads(cli("news", "--json").stdout)["items"]
    assert (record["kind"], record["result"]["method"]) == ("record", "Usurper")
    assert (record["rival"]["id"], record["subject"]["id"]) == (leader.id, leader.paper.id)
    assert (citer["kind"], citer["paper"]["id"]) == ("citer", f"arxiv:{newcomer}")
    assert "We follow them." in citer["purpose_reason"]
    assert graph.results_citing(leader.paper.id, since="2026").items[0].method == "Usurper"


def test_get_ends_on_a_bad_day_and_survives_being_killed(field, services, store, tmp_path):
    run("get", "--no-references", store=store)
    killed = shutil.copy(store, tmp_path / "killed.db")
    graph = citewalk.open(store)
    boards = [graph.leaderboard(board.id, limit=999) for board in graph.benchmarks(limit=999).items]
    papers = sorted({row.paper.id for board in boards for row in board.items})
    bad, turns = papers[5].upper(), itertools.cycle([True] * 5 + [False] * 5)
    services.failing = lambda ids: (
        429 if next(turns) else 504 if len(ids) > 30 else 500 * (bad in ids)
    )
    services.openalex = lambda query: {"results": []}

    said = run("get", store=store)
    assert all(words in said for words in ("is busy. Waiting", "CITEWALK_S2_KEY", papers[5]))
    assert [paper for paper in papers if not graph.paper(paper).references] == [papers[5]]
    asked = [
        t for t, (path, _) in zip(services.times, services.requests, strict=True) if "batch" in path
    ]
    assert min(later - first for first, later in itertools.pairwise(asked)) >= PACE
    assert not any("x-api-key" in headers for _, headers in services.requests)

    whole = len(asked)
    for share in (0.1, 0.8, 0.05):
        hang_at, answer = len(services.requests) + int(whole * share), services.failing
        services.failing = lambda ids, n=hang_at, usual=answer: (
            HANG if len(services.requests) > n else usual(ids)
        )
        with start("get", store=killed) as process:
            wait_until(lambda n=hang_at: len(services.requests) > n)
            assert citewalk.open(killed).stats().results == graph.stats().results
            process.kill()
        services.failing = answer
    run("get", store=killed)
    sample = papers[5:6], [boards[0].benchmark.id]
    assert all_answers(citewalk.open(killed), *sample) == all_answers(graph, *sample)


def test_get_does_not_end_well_while_a_service_is_out(hub, services, store):
    services.failing = lambda ids: 503
    with start("get", store=store) as process:
        said = process.stdout.read()
    assert (process.returncode, "goes on from there" in said) == (4, True)
    assert citewalk.open(store).leaderboard("ImageNet").total == 3
